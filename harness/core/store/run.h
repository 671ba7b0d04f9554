#pragma once

/* A run as its files hold it: see docs/files.md. */

#include "harness/core/model/constants.h"
#include "harness/core/store/table.h"

enum { FORMAT_VERSION = 1 };

/* `run --repeat` writes its runs into the folders repeat-1, repeat-2 and so on. */
#define REPEAT_PREFIX "repeat-"
enum { REPEAT_LIMIT = 100 };

#define METADATA_HEADER "key,value"
#define COLUMNS_HEADER "experiment,column,role,unit,better,description,metric"
#define EXPERIMENTS_HEADER "experiment,bottleneck,question,how_to_read"
#define SUMMARY_HEADER "experiment,name,value,low,high,unit,better,kind,timer,description"
/* Readers do without these. */
#define SUMMARY_EXTRAS                                                                             \
    "pct_of_peak,headline,bottleneck,doubts,subject,control,control_unit,spread_pct"

/* One <experiment>.csv. */
struct points {
    char *experiment;
    struct table table;
};

struct point_count {
    char *experiment;
    size_t count;
};

struct run {
    char *folder;
    /* For legends and headings: distinct among the runs of one command. */
    char *name;
    /* The one experiment that was asked for, by naming its file; else NULL. */
    char *only;
    struct table metadata, columns, experiments, summary;
    struct points *points;
    size_t points_count;
    /* The experiments' files were not asked for. */
    bool without_points;
    /* What the reader found in the file of each experiment, with or without keeping it. */
    struct point_count *counted;
    size_t counted_count;
    /* Faults in the files that did not stop the reader, but that the user should know of. The run
     * owns the texts. */
    char **warnings;
    size_t warning_count;
};

/* With the headers and no rows. */
struct run run_empty(void);
void run_free(struct run *run);
PRINTF_LIKE(2) void run_warn(struct run *run, const char *format, ...);

/* The last part of its folder's path, for what may be published. */
const char *run_folder_name(const struct run *run);

/* Empty where run.csv has no such key. */
const char *run_metadata(const struct run *run, const char *key);
bool run_has_metadata(const struct run *run, const char *key);
void run_set_metadata(struct run *run, const char *key, const char *value);
void run_set_number(struct run *run, const char *key, double value);

/* Its experiments are those of a user's file. */
bool run_is_own(const struct run *run);
bool run_covers(const struct run *run, const char *experiment);
/* NULL where the run has no points of that experiment. */
const struct table *run_points(const struct run *run, const char *experiment);
/* Takes over the table, in place of any earlier one. */
void run_set_points(struct run *run, const char *experiment, struct table table);

/* As the reader counted them, or else as the run holds them. */
size_t run_point_count(const struct run *run, const char *experiment);
void run_set_point_count(struct run *run, const char *experiment, size_t count);
/* By run.csv. NAN before release 1.2. */
double run_points_written(const struct run *run, const char *experiment);

/* Whether it is one of the further files of a capture, which columns.csv describes too. */
bool is_capture_file(const char *stem);

/* Whether experiments.csv has a row for it. */
bool run_lists(const struct run *run, const char *experiment);
/* A cell of the experiment's row in experiments.csv, or empty. */
const char *run_about(const struct run *run, const char *experiment, const char *column);

void run_add_constant(struct run *run, const struct constant *constant);
/* They borrow the run's texts, and are in the order of constant_compare. */
struct constants run_constants(const struct run *run);

/* The doubts and the subject of a row of summary.csv or of an experiment's file. */
doubt_set row_doubts(const struct table *table, size_t row);
enum subject row_subject(const struct table *table, size_t row);

/* The index of a word among a term's names, or `count`. */
unsigned term_index(const char *const *names, unsigned count, const char *word);

/* The order of summaries: the known bottlenecks, then any others; by experiment and name within. */
int bottleneck_compare(const char *a, const char *b);
int constant_compare(const void *left, const void *right);
