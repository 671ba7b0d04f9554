#pragma once

/* The harness's side of a trial. */

#include "harness/core/cupti/profiler.h"
#include "harness/suite/machine/device_context.h"
#include "harness/suite/points/point_table.h"
#include "harness/suite/points/run_options.h"
#include "harness/suite/trial/buffer_cache.h"
#include "harness/suite/trial/trial.h"

#include <setjmp.h>

enum { MOST_SELECTED_METRICS = 64, MOST_REHEARSED = 64 };
#define LAUNCH_LIMIT_US 100e3

struct rehearsal {
    struct launch seen[MOST_REHEARSED];
    size_t count;
};

/* The values of the metrics that profiler_select was given. */
struct reading {
    struct profiler *profiler;
    /* The caller has begun a pass for several points, and fills in the values after the last. */
    bool shares_pass;
    /* The point has marked its range in that pass. */
    bool has_range;
    double values[MOST_SELECTED_METRICS];
    struct {
        bool stated;
        double least, most;
    } expected[MAX_COUNTERS];
};

enum outcome {
    OUTCOME_DONE,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_INTERRUPTED,
    OUTCOME_DEVICE_LOST
};

struct trial {
    struct device_context *device;
    struct buffer_cache *buffers;
    struct sampling sampling;
    /* The constants of the experiments that ran before this one. */
    const struct constants *constants;
    const struct experiment *experiment;
    struct row *row;
    /* Set in the counting pass, where the row already has its timing. */
    struct reading *reading;

    jmp_buf end;
    /* Set while a user's C++ is on the stack, which must be left by an exception. */
    void (*unwind)(void);
    enum outcome outcome;
    /* Why, unless the outcome is OUTCOME_DONE. */
    struct error error;
    /* The kernels and graphs launched so far. */
    size_t launches;
    size_t tunings;
    /* What trial_vitals has seen. */
    throttle_set throttled;
    /* Set while each new launch is timed alone. */
    struct rehearsal *rehearsal;
    /* The latest loan. */
    struct loan loan;
    bool measured, rejected, unbound, recording;
};

/* Runs the experiment's measure function, to its end or to an early one. */
void trial_run(struct trial *trial);

_Noreturn void trial_end(struct trial *trial, enum outcome outcome);
/* Ends the trial as its error asks, unless `ok`. */
void trial_require(struct trial *trial, bool ok);

/* The counting pass must count the launch that was timed. So what the timing pass chose by trying
 * is kept in the row, and recalled in the same order. */
bool trial_recalls(struct trial *trial, double *tuning);
double trial_remember(struct trial *trial, double tuning);

/* Skips the point if one of its launches lasts over the limit. `time_us` is how long all its work
 * took. */
void trial_limit_run(struct trial *trial, const struct measurement *measurement, double time_us);

/* Gives back what the point still holds, and drops the pools. The GPU must be idle. */
void trial_end_loans(struct trial *trial);

void trial_poison(struct trial *trial, const struct check *check);
