#include "bench/experiments.h"

#include "harness/base/memory.h"

/* In the order in which they run. X(name) stands for name_experiment, from bench/name.c. */
/* clang-format off */
#define EXPERIMENTS(X) \
    X(divergence_loop) \
    X(divergence_trace) \
    X(divergence_branch) \
    X(divergence_nest) \
    X(divergence_imbalance) \
    /* end of divergence */ \
    X(stride) \
    X(layout) \
    X(banks) \
    /* end of coalescing */ \
    X(bandwidth) \
    X(roofline) \
    X(latency) \
    /* end of ceilings */ \
    X(reuse) \
    X(registers) \
    X(occupancy) \
    X(barrier) \
    X(straggler) \
    X(reduction) \
    /* end of barriers */ \
    X(tail) \
    X(placement) \
    X(tail_cure) \
    /* end of waves */ \
    X(transfer) \
    X(overlap) \
    /* end of transfers */ \
    X(launch) \
    X(round_trip) \
    X(ping_pong) \
    /* end of launches */ \
    X(offload) \
    X(prediction) \
    /* end of offload */
/* clang-format on */

#define DECLARED(name) extern const struct experiment name##_experiment;
#define LISTED(name) &name##_experiment,

EXPERIMENTS(DECLARED)

struct suite all_experiments(void)
{
    static const struct experiment *const experiments[] = {EXPERIMENTS(LISTED)};
    return (struct suite){experiments, COUNT_OF(experiments)};
}
