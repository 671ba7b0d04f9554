#pragma once

#include "harness/suite/trial/trial_state.h"

enum { MOST_PASSES = 64 };

enum counting_way {
    /* Each point has passes of its own. */
    COUNT_ALONE,
    /* Many points are ranges within the same passes. */
    COUNT_IN_RANGES,
    /* The same for "sass" metrics, for which CUPTI rewrites and slows every kernel of a pass. */
    COUNT_PATCHED_IN_RANGES,
};

/* Metrics that the profiler reads together. Choosing others takes it 0.2 s, so experiments share a
 * selection wherever that costs less in further passes. */
struct metric_selection {
    const char *metrics[MOST_SELECTED_METRICS];
    size_t metric_count, passes, points;
    /* Of its points, if each had only the passes that its own experiment needs. */
    size_t needed_runs;
    enum counting_way way;
};

/* One experiment's counters, as far as this chip has their metrics. */
struct counting {
    /* NULL where the chip has none of them. */
    const struct metric_selection *selection;
    /* For each counter, where its metric and its divisor are in the selection; else SIZE_MAX. */
    size_t metric_of[MAX_COUNTERS], divisor_of[MAX_COUNTERS];
};

static inline bool is_to_count(const struct row *row)
{
    return row->counted && row->status == STATUS_OK;
}

size_t counted_points(const struct point_table *table);

/* Adds the experiment's metrics to one of the selections, or to the first empty one. The caller
 * must leave an empty one. */
struct counting counting_plan(struct profiler *profiler, const struct point_table *table,
                              struct metric_selection *selections);

/* Runs the work under the profiler: once in a shared pass, or else as often as the metrics need. */
void counting_read(struct trial *trial, const struct measurement *measurement);

/* Fills the row's counters, and notes on it any that did not read as its experiment expects. */
void counting_record(const struct counting *counting, const struct experiment *experiment,
                     const struct reading *reading, struct row *row);
