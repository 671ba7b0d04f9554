#include "tests/support/on_gpu.h"

Test(divergence, the_trace_shows_a_delay_that_begins_with_the_first_lane_to_leave)
{
    const struct run *run = measured_on_gpu("divergence-trace");
    const char *const trace = "divergence-trace";
    cr_expect_gt(constant_of(run, "trace_branch_cycles"), 1);
    cr_expect_float_eq(
        cell_of(run, trace, "variant=iteration early_lanes=16 iteration=16", "slowdown"), 1, 0.02);
    cr_expect_lt(cell_of(run, trace, "variant=lane early_lanes=16 lane=15", "cycles"),
                 cell_of(run, trace, "variant=lane early_lanes=16 lane=3", "cycles"));
}

Test(divergence, paths_in_a_warp_add_up_and_grouping_cures_long_arms_best)
{
    const struct run *run = measured_on_gpu("divergence-branch");
    cr_expect_gt(constant_of(run, "branch_32way_slowdown"), 8);
    cr_expect_gt(constant_of(run, "branch_if_else_slowdown"), 1.5);
    cr_expect_gt(constant_of(run, "branch_grouped_speedup"),
                 2 * constant_of(run, "branch_free_long_speedup"));
    cr_expect_gt(constant_of(run, "branch_free_short_speedup"), 2);
}

Test(divergence, a_divergent_level_costs_more_than_a_uniform_one)
{
    const struct run *run = measured_on_gpu("divergence-nest");
    cr_expect_gt(constant_of(run, "nest_level_cycles"), 1);
    cr_expect_gt(cell_of(run, "divergence-nest", "variant=divergent depth=31", "slowdown"), 1.02);
}

Test(divergence, a_warp_waits_for_its_longest_loop_and_sorting_cures_it)
{
    const struct run *run = measured_on_gpu("divergence-imbalance");
    cr_expect_lt(constant_of(run, "imbalance_model_error_pct"), 15);
    cr_expect_gt(constant_of(run, "imbalance_geometric_slowdown"), 2.5);
    cr_expect_gt(constant_of(run, "imbalance_sorted_speedup"), 2.5);
}

Test(divergence, loads_run_path_by_path_polls_take_turns_and_syncwarp_joins_them)
{
    const struct run *run = measured_on_gpu("divergence-order");
    const char *const order = "divergence-order",
                      *const load = "variant=load if_lanes=16 syncwarp=no path=if moment=9",
                      *const poll = "variant=poll if_lanes=16 syncwarp=no path=if moment=9",
                      *const joined = "variant=poll if_lanes=16 syncwarp=yes path=if moment=9";
    /* Too slow for L1. */
    cr_expect_gt(cell_of(run, order, load, "cycles"), 2 * 8 * 150);
    cr_expect_gt(constant_of(run, "order_load_slowdown"), 1.7);
    cr_expect_eq(cell_of(run, order, load, "switches"), 1);
    cr_expect_eq(cell_of(run, order, load, "lanes_together"), 32);
    cr_expect_eq(cell_of(run, order, joined, "lanes_together"), 32);
    cr_expect_eq(cell_of(run, order, poll, "switches") > 1,
                 figure_of_card(run, "compute_capability") >= 7);
}
