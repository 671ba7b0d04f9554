#include "bench/experiments.h"

#include "harness/core/base/memory.h"

/* X(name) stands for name_experiment, from name.c in a folder here. They run in this order, except
 * where a descriptor has `runs_after`. tensor is last because it leaves the card hot, and drawing
 * up to 15% more for the same work. After energy, the card cools while the host is measured. */
/* clang-format off */
#define EXPERIMENTS(X) \
    X(divergence_loop) \
    X(divergence_trace) \
    X(divergence_order) \
    X(divergence_branch) \
    X(divergence_nest) \
    X(divergence_imbalance) \
    X(stride) \
    X(layout) \
    X(banks) \
    X(bandwidth) \
    X(roofline) \
    X(latency) \
    X(l2_map) \
    X(granularity) \
    X(constant_cache) \
    X(instructions) \
    X(instruction_cache) \
    X(reuse) \
    X(fusion) \
    X(registers) \
    X(occupancy) \
    X(async_copy) \
    X(barrier) \
    X(straggler) \
    X(reduction) \
    X(grid_sync) \
    X(cluster) \
    X(atomics) \
    X(tail) \
    X(placement) \
    X(tail_cure) \
    X(energy) \
    X(transfer) \
    X(overlap) \
    X(launch) \
    X(dispatch) \
    X(round_trip) \
    X(ping_pong) \
    X(offload) \
    X(prediction) \
    X(allocation) \
    X(health) \
    X(tensor)
/* clang-format on */

#define DECLARED(name) extern const struct experiment name##_experiment;
#define LISTED(name) &name##_experiment,

EXPERIMENTS(DECLARED)
DECLARED(soak)

struct suite all_experiments(void)
{
    static const struct experiment *const experiments[] = {EXPERIMENTS(LISTED)};
    return (struct suite){experiments, COUNT_OF(experiments), &soak_experiment};
}
