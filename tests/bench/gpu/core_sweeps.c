#include "tests/support/on_gpu.h"

Test(divergence_loop, each_early_lane_costs_cycles_and_one_constant_explains_both_loops)
{
    const struct run *run = measured_on_gpu("divergence-loop");
    const double single = constant_of(run, "divergent_branch_cycles");
    cr_expect_gt(single, 1);
    cr_expect_float_eq(constant_of(run, "double_loop_branch_cycles"), single, single * 0.1);
}

Test(stride, scattered_accesses_lose_most_of_the_bandwidth)
{
    const struct run *run = measured_on_gpu("stride");
    cr_expect_gt(constant_of(run, "stride_32_slowdown"), 4);
    cr_expect_gt(constant_of(run, "gather_slowdown"), 4);
    cr_expect_gt(cell_of(run, "stride", "variant=store element_bytes=4 stride=8", "slowdown"), 4);
}

Test(registers, more_registers_mean_fewer_warps_and_loads_in_flight_make_up_for_it)
{
    const struct run *run = measured_on_gpu("registers");
    cr_expect_eq(cell_of(run, "registers", "variant=plain registers=128", "driver_registers"), 128);
    cr_expect_gt(constant_of(run, "registers_max_slowdown"), 1.2);
    cr_expect_gt(constant_of(run, "registers_cure_speedup"), 1.2);
    cr_expect_gt(constant_of(run, "spill_slowdown"), 1.2);
}

Test(barrier, a_barrier_costs_more_with_more_warps_and_work_hides_it)
{
    const struct run *run = measured_on_gpu("barrier");
    cr_expect_gt(constant_of(run, "barrier_cycles_per_warp"), 0.25);
    cr_expect_gt(
        constant_of(run, "barrier_dense_slowdown"),
        1.2 * cell_of(run, "barrier", "variant=syncthreads work=128 threads=1024", "slowdown"));
}

Test(tail, one_block_more_than_a_wave_starts_another)
{
    const struct run *run = measured_on_gpu("tail");
    cr_expect_gt(constant_of(run, "tail_step_slowdown"), 1.5);
    cr_expect_eq(
        cell_of(run, "tail", "variant=issue-bound waves=1 extra_blocks=1", "most_blocks_on_sm"), 2);
    cr_expect_lt(cell_of(run, "tail", "variant=latency-bound waves=0.5", "slowdown"), 1.05);
    /* An SM with no block of the second wave idles for half the time. */
    const char *const grids[] = {"variant=latency-bound waves=1 extra_blocks=1",
                                 "variant=latency-bound waves=1.5"};
    for (unsigned i = 0; i < 2; i++) {
        const double share =
            cell_of(run, "tail", grids[i], "sms_in_last_wave") / figure_of_card(run, "sm_count");
        cr_expect_float_eq(cell_of(run, "tail", grids[i], "utilisation_pct"), 50 + 50 * share, 3);
    }
}

Test(transfer, small_copies_are_all_latency)
{
    const struct run *run = measured_on_gpu("transfer");
    cr_expect_gt(
        constant_of(run, "pinned_h2d_gb_per_s"),
        10 * cell_of(run, "transfer", "variant=h2d memory=pinned size_bytes=1024", "gb_per_s"));
}

Test(transfer, pinning_wins_where_the_bus_outruns_the_drivers_staging_copy)
{
    const struct run *run = measured_on_gpu("transfer");
    if (!(figure_of_card(run, "pcie_generation") >= 4 && figure_of_card(run, "pcie_width") >= 16))
        cr_skip_test("needs 16 lanes of PCIe 4 or later: one core keeps up with a slower bus");
    cr_expect_gt(constant_of(run, "pinned_speedup"), 1.15);
}
