#pragma once

#include "kernels/common/kernel.h"

/* What a path does in each step, beside a multiply-add. */
enum order_wait { ORDER_LOAD, ORDER_POLL, ORDER_SLEEP };

/* A path's moments are its start, the end of each step, and the code that follows the branch. */
enum { ORDER_STEPS = 8, ORDER_AFTER_BRANCH, ORDER_MOMENTS };
enum { ORDER_LINE_WORDS = 32, ORDER_PASSES = 2 };
enum { ORDER_IF_FACTOR = 3, ORDER_ELSE_FACTOR = 5, ORDER_SLEEP_NS = 100 };

struct divergence_order_args {
    /* ORDER_STEPS cache lines, each full of the index of the next. Nothing stores to it. */
    const uint32_t *ring;
    /* A word for each lane: its result, and how many lanes ran with it after the branch. */
    uint32_t *out, *together;
    /* ORDER_MOMENTS rows of 32 lanes: the cycles since the branch. */
    uint64_t *cycles;
    /* The lowest `if_lanes` lanes take the if. `passes` is ORDER_PASSES, of which the first warms
     * up. */
    uint32_t if_lanes, passes;
    /* A path ends after `steps`, at most ORDER_STEPS, or when it polls the word `awaited`. */
    uint32_t steps, awaited;
    uint32_t seed;
};

KERNEL_GETTER divergence_order_kernel(enum order_wait wait, bool syncwarp);
