#pragma once

/* What the passes of a run share. */

#include "harness/suite/points/plan.h"
#include "harness/suite/points/run_options.h"
#include "harness/suite/runner/progress.h"
#include "harness/suite/runner/watch.h"
#include "harness/suite/trial/trial_state.h"

/* For the progress bar. */
#define COUNTED_POINT_SECONDS 0.012

struct runner {
    struct plan *plan;
    const struct run_options *options;
    struct run *run;
    struct error *error;
    struct device_context device;
    struct buffer_cache buffers;
    struct constants constants;
    struct watch watch;
    /* The doubts that affect every point on the card, and those that the user has been told of. */
    doubt_set standing_doubts, told_doubts;
    struct progress progress;
    double start_seconds;
    size_t failed_points;
    /* Points were left out for the deadline. */
    bool cut_short;
};

static inline struct trial trial_of(struct runner *runner, const struct point_table *table,
                                    struct row *row)
{
    return (struct trial){.device = &runner->device,
                          .buffers = &runner->buffers,
                          .sampling = runner->options->sampling,
                          .constants = &runner->constants,
                          .experiment = table->experiment,
                          .row = row};
}

/* timing_pass.c */
double point_seconds(const struct experiment *experiment);
void tell_doubts(struct runner *runner, doubt_set doubts);
/* Fails only if the card was lost. */
bool time_row(struct runner *runner, struct point_table *table, size_t row, bool tells_failure);
bool time_all(struct runner *runner);
/* Times once more the points whose disturbance has passed. */
bool time_disturbed_again(struct runner *runner);

/* counting_pass.c */
bool count_all(struct runner *runner);

/* soak_pass.c */
bool soak_card(struct runner *runner);

/* saving.c */
void record_seconds(struct runner *runner, const char *key, double since);
/* Fits the table, for the first time or again, and writes its files and the index. */
bool save_experiment(struct runner *runner, struct point_table *table);
bool save_points(struct runner *runner, const struct point_table *table);
bool save_index(struct runner *runner);
