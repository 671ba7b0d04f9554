#pragma once

#include "harness/suite/trial/trial_state.h"

/* Metrics that the profiler reads together. Choosing others takes it 0.2 s, so experiments share a
 * selection wherever that costs none of them a further pass. */
struct metric_selection {
    const char *metrics[MOST_SELECTED_METRICS];
    size_t metric_count, passes;
};

/* One experiment's counters, as far as this chip has their metrics. */
struct counting {
    /* NULL where the chip has none of them. */
    const struct metric_selection *selection;
    /* For each counter, where its metric and its divisor are in the selection; else SIZE_MAX. */
    size_t metric_of[MAX_COUNTERS], divisor_of[MAX_COUNTERS];
};

/* Adds the experiment's metrics to one of the selections, or to the first empty one. The caller
 * must leave an empty one. */
struct counting counting_plan(struct profiler *profiler, const struct experiment *experiment,
                              struct metric_selection *selections);

/* Runs the work under the profiler as often as the metrics need, into the trial's reading. */
void counting_read(struct trial *trial, const struct measurement *measurement);

/* Fills the row's counters, and notes on it any that did not read as its experiment expects. */
void counting_record(const struct counting *counting, const struct experiment *experiment,
                     const struct reading *reading, struct row *row);
