#pragma once

/* The host's side of the loop that some lanes leave early, for divergence-loop and -trace. */

#include "harness/suite/experiment.h"
#include "kernels/divergence/divergence_loop.h"

struct early_exit_loop {
    struct divergence_loop_args args;
    uint32_t seed;
    bool nested;
};

/* Sets the loop up with its buffers, and with room for `clock_readings` readings of the clock. */
struct early_exit_loop early_exit_loop(struct trial *trial, double early_lanes, bool nested,
                                       size_t clock_readings);
struct check early_exit_check(const struct early_exit_loop *loop);
