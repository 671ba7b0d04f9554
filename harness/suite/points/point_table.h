#pragma once

/* One experiment's part of a run: its planned points, and what became of each. */

#include "harness/core/base/stats.h"
#include "harness/core/base/values.h"
#include "harness/core/model/constants.h"
#include "harness/suite/gpu/gpu.h"
#include "harness/suite/points/descriptor.h"
#include "harness/suite/points/timer.h"

enum { MAX_TUNINGS = 8 };

struct row {
    /* First, so that point_compare sorts and finds rows. */
    struct point point;
    bool tried, counted;
    enum status status;
    char *note;
    doubt_set doubts;
    /* What the timing used, and so what can disturb it. */
    bool used_card, used_all_cores, used_pageable;
    /* The timed work is one kernel and nothing else. */
    bool is_one_launch;
    /* What the timing pass chose by trying, for the counting pass to repeat. */
    double tunings[MAX_TUNINGS];
    /* For results_add_best: the descriptor's constants, as a set. */
    unsigned stands_for;
    enum timer timer;
    size_t samples;
    struct estimate result;
    double lower_quartile, upper_quartile, time_us, model, pct_of_peak;
    struct sensor_reading sensors;
    double details[MAX_DETAILS], counters[MAX_COUNTERS];
    /* What each counter had to read; NAN where the experiment expects nothing of it. */
    double counters_least[MAX_COUNTERS], counters_most[MAX_COUNTERS];
    /* Only with --raw. */
    struct values raw_results, raw_times_us;
};

struct point_table {
    const struct experiment *experiment;
    /* Sorted by point. */
    struct row *rows;
    size_t row_count;
    /* Only its constants are wanted, so a fit need not fill the model. */
    bool without_model;
};

/* With nothing measured. */
struct row row_at(struct point point);
void row_free(struct row *row);
/* Whether the point describes the card, the link or the host. Its status must be ok. */
enum subject point_subject(const struct row *row);

/* NULL where the point is not planned. */
struct row *point_table_find(const struct point_table *table, struct point point);
struct estimate point_table_result(const struct point_table *table, struct point point);
struct estimate point_table_slowdown(const struct point_table *table, struct point point);
doubt_set point_table_doubts(const struct point_table *table);
void point_table_free(struct point_table *table);

/* Runs the experiment's fit, which fills the rows' models and adds to the constants. */
void point_table_fit(struct point_table *table, const struct card *card,
                     struct constants *constants);

/* Aborts on a name that the descriptor lacks, which is a mistake in the experiment. */
unsigned detail_index(const struct experiment *experiment, const char *name);
