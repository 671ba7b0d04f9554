#include "tests/support/on_gpu.h"

Test(grid_sync, a_wider_wait_costs_more_and_a_graph_shortens_the_gap_between_kernels)
{
    const struct run *run = measured_on_gpu("grid-sync");
    const double stream_cycles = constant_of(run, "kernel_boundary_cycles");
    cr_expect_gt(constant_of(run, "graph_boundary_cycles"), 300);
    cr_expect_lt(constant_of(run, "graph_boundary_cycles"), 1.05 * stream_cycles);
    if (figure_of_card(run, "compute_capability") < 6)
        return;
    const double grid_cycles = constant_of(run, "grid_sync_cycles");
    cr_expect_gt(grid_cycles, 300);
    if (figure_of_card(run, "compute_capability") < 9)
        return;
    cr_expect_gt(constant_of(run, "cluster_sync_cycles"), 100);
    cr_expect_lt(constant_of(run, "cluster_sync_cycles"), grid_cycles);
}
