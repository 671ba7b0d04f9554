#pragma once

/* A card's prices, in the form in which a diagnosis uses them. NAN where a run lacks one. */

#include "harness/core/model/resources.h"
#include "harness/core/store/run.h"
#include "harness/profiler/capture/capture.h"

struct rates {
    double work_per_s[RESOURCE_COUNT];
    double sm_count, sm_mhz;
    /* The time of a byte that DRAM only reads, as a share of that of a byte in a copy. */
    double one_way_share;
    /* Stores that each go to a line of their own. */
    double scattered_stores_per_s;
    /* Those of floats at one address, which are slower than those of integers. */
    double float_atomics_per_s;
    /* The share of their cycles in which tensor cores are busy at their ceiling. */
    double tensor_busy_share;
    /* Of the tensor cores, beside that for FP16 in `work_per_s`. */
    double tf32_per_s, tensor_fp64_per_s;
    double pinned_bytes_per_s[2], copy_latency_s, graph_launch_s;
    /* What a programmatic dependent launch takes off a kernel in a graph. */
    double dependent_saving_s;
    /* A fused kernel's time, over that of a kernel with one of its operations. */
    double fused_slowdown;
    doubt_set doubts;
    /* The experiments that would bring what is lacking, with spaces between. */
    char missing[256];
};

/* The experiments that give all of these. The caller frees the list. */
struct words rates_experiments(void);

struct rates rates_of(const struct run *prices);
/* From the prices of another model of card, they are scaled by the two cards' theoretical peaks. */
struct rates rates_for(const struct captured_card *card, const struct run *prices);
bool is_same_model(const struct captured_card *card, const struct run *prices);
