#pragma once

/* The four files that describe a run. Each function fills its table of the run from `path`. */

#include "harness/core/reader/csv_read.h"
#include "harness/core/store/run.h"

enum {
    METADATA_LIMIT = 2000,
    EXPERIMENT_LIMIT = 500,
    CONSTANT_LIMIT = 5000,
    DICTIONARY_LIMIT = 20000
};

/* For any file of the run that was read, and whose rows are sorted. */
void warn_of_abrupt_end(const struct csv *csv, struct run *run);
void warn_of_lost_columns(const struct csv *csv, struct words optional, struct run *run);

bool read_metadata(const char *path, struct run *run, struct error *error);
bool read_experiments(const char *path, struct run *run, struct error *error);
bool read_summary(const char *path, struct run *run, struct error *error);
bool read_columns(const char *path, struct run *run, struct error *error);
