#include "tests/support/on_gpu.h"

Test(cluster, another_blocks_shared_memory_lies_between_a_blocks_own_and_l2)
{
    const struct run *run = measured_on_gpu("cluster");
    if (figure_of_card(run, "compute_capability") < 9)
        cr_skip_test("needs clusters");
    cr_expect_gt(cell_of(run, "cluster", "variant=neighbour access=chase", "slowdown"), 2);
    cr_expect_gt(cell_of(run, "cluster", "variant=neighbour access=stream", "slowdown"), 1.5);
    cr_expect_gt(constant_of(run, "cluster_latency_speedup"), 1.1);
}
