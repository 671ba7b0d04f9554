#pragma once

/* Counters that several experiments use. One that a single experiment uses stands in its file. */

#include "harness/suite/experiment.h"

extern const struct counter counter_divergent_branches;
extern const struct counter counter_active_lanes;
extern const struct counter counter_load_sectors_per_request;
extern const struct counter counter_store_sectors_per_request;
extern const struct counter counter_dram_bytes;
extern const struct counter counter_l2_hit_pct;
extern const struct counter counter_bank_conflicts;
extern const struct counter counter_occupancy_pct;
extern const struct counter counter_spill_sectors;
extern const struct counter counter_barrier_stall_pct;
extern const struct counter counter_sm_active_pct;
