#pragma once

/* From a workload's description to the work that its kernel asks of each resource. */

#include "harness/core/model/resources.h"
#include "harness/core/model/workload.h"

/* Assumptions about how well a kernel is written, which a workload's description leaves open. */
struct craft {
    /* 0.5 if all arithmetic is multiply-adds, and nothing else is issued. */
    double instructions_per_flop;
    /* FP64 is described in turns of its pipeline, as 2 FLOP each, since no one share fits both
     * a polynomial and a sine. More than 0.5 is for fetching operands, or for a count in plain
     * FLOP. */
    double fp64_turns_per_flop;
    /* 16-bit numbers go two to an instruction. */
    bool pairs_halves;
    /* Numbers in one load or store, as far as a thread has that many. */
    double vector_width;
    /* How many times the passes through L1 of an aligned load a reread takes; the same factor for
     * tensor fragments, whose rows lie in different lines; and the share of rereads that comes from
     * the L2. */
    double reread_passes, fragment_passes, reread_misses;
    /* The share of the measured ceiling that is reached: by DRAM, by the user's own tensor code,
     * and by a library's product. */
    double dram_share, tensor_share, library_share;
    /* A factor on the time that gathers and atomics take when all addresses are equally likely. */
    double scatter;
    /* Resident threads, as a share of those that an SM can hold. */
    double occupancy;
    /* Nothing is spent on indices, blocks or waiting, and the resources overlap fully. */
    bool at_best;
};

extern const struct craft tuned_craft, likely_craft, plain_craft;

struct demand demand_of(struct machine *machine, const struct workload *workload,
                        const struct craft *craft);

/* The measured ceiling of the workload's arithmetic, in its own type. */
double flop_ceiling_per_s(struct machine *machine, const struct workload *workload);
/* Where that arithmetic runs. */
enum resource flop_pipeline(const struct machine *machine, const struct workload *workload);

/* How many times the arithmetic, and the bytes, are multiplied. */
double branch_penalty(struct machine *machine, const struct workload *workload);
double stride_penalty(struct machine *machine, const struct workload *workload);
/* The share that misses the L2: of bytes that are read in order, and of loads from random places in
 * an array. */
double stream_miss_share(const struct machine *machine, const struct workload *workload,
                         double stride_penalty);
double random_miss_share(const struct machine *machine, double array_bytes);
