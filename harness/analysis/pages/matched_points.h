#pragma once

/* One experiment's points in all the runs, matched on their keys. */

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/core/store/dictionary.h"
#include "harness/core/store/runs.h"

#define NO_ROW SIZE_MAX

struct matched_point {
    /* One for each of the key columns. */
    const char **keys;
    /* For each run, the point's row in its table, or NO_ROW. */
    size_t *rows;
};

struct matched_points {
    struct runs runs;
    const char *experiment;
    /* For each run. A table is NULL where the run lacks the experiment. */
    const struct table **tables;
    struct dictionary *dictionaries;
    /* The key columns of any run, and their units. */
    struct words keys, key_units;
    struct matched_point *points;
    size_t count;
    struct pool pool;
};

struct matched_points matched_points_of(struct runs runs, const char *experiment);
void matched_points_free(struct matched_points *matched);

/* Empty where the run lacks the point or the column. */
const char *matched_cell(const struct matched_points *matched, size_t point, size_t run,
                         const char *column);
doubt_set matched_doubts(const struct matched_points *matched, size_t point, size_t run);
/* A cell of the column's row in columns.csv, from the first run that has the column. */
const char *matched_about(const struct matched_points *matched, const char *column,
                          const char *what);

/* As people read it: a size has its unit. The caller frees these. */
char *matched_key_text(const struct matched_points *matched, size_t point, size_t key);
/* Such as "load, footprint 4 MiB, stride 2". */
char *matched_point_name(const struct matched_points *matched, size_t point);
