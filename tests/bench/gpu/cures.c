#include "tests/support/on_gpu.h"

/* Some cures lift a limit of the SM, which shows only where DRAM is faster than that limit. */
static void need_dram_bytes_per_sm_cycle(const struct run *run, double least)
{
    const double sm_cycles_per_ns =
        figure_of_card(run, "sm_count") * figure_of_card(run, "sm_mhz") / 1e3;
    if (!(figure_of_card(run, "peak_dram_gb_per_s") / sm_cycles_per_ns >= least))
        cr_skip_test("needs DRAM that gives each SM %g bytes a cycle", least);
}

Test(layout, a_struct_of_arrays_and_a_tile_win_bandwidth_back)
{
    const struct run *run = measured_on_gpu("layout");
    cr_expect_gt(constant_of(run, "soa_speedup"), 4);
    cr_expect_gt(
        constant_of(run, "soa_speedup"),
        1.2 * cell_of(run, "layout", "variant=aos fields_read=4 struct_bytes=128", "slowdown"));
    cr_expect_gt(constant_of(run, "transpose_slowdown"), 1.2);
    cr_expect_gt(constant_of(run, "transpose_speedup"), 1.1);
}

Test(layout, padding_the_tile_wins_more)
{
    const struct run *run = measured_on_gpu("layout");
    /* Without padding, an SM reads and writes one word a cycle: 8 bytes. */
    need_dram_bytes_per_sm_cycle(run, 11);
    cr_expect_gt(constant_of(run, "transpose_padding_speedup"), 1.2);
}

Test(banks, conflicts_cost_and_neither_padding_nor_a_broadcast_has_any)
{
    const struct run *run = measured_on_gpu("banks");
    cr_expect_gt(constant_of(run, "bank_conflict_cycles"), 0.5);
    cr_expect_gt(constant_of(run, "bank_padding_speedup"), 8);
    cr_expect_lt(cell_of(run, "banks", "variant=padded warps=1 stride=32", "slowdown"), 1.05);
    cr_expect_lt(cell_of(run, "banks", "variant=broadcast warps=1", "slowdown"), 1.05);
}

Test(reuse, tiles_in_registers_beat_tiles_in_shared_memory_and_none)
{
    const struct run *run = measured_on_gpu("reuse");
    cr_expect_gt(constant_of(run, "reuse_speedup"), 2);
    cr_expect_gt(constant_of(run, "reuse_speedup"), 1.5 * constant_of(run, "reuse_shared_speedup"));
    cr_expect_gt(constant_of(run, "reuse_shared_speedup"), 1.1);
}

Test(occupancy, shared_memory_takes_warps_away_and_bandwidth_with_them)
{
    const struct run *run = measured_on_gpu("occupancy");
    const char *lean = "variant=shared load_bytes=4 shared_bytes=0";
    const char *greedy = "variant=shared load_bytes=4 shared_bytes=49152";
    const double most_warps = cell_of(run, "occupancy", lean, "resident_warps");
    cr_expect_lt(cell_of(run, "occupancy", greedy, "resident_warps"), most_warps);
    cr_expect_gt(cell_of(run, "occupancy", greedy, "slowdown"), 1.2);
    cr_expect_lt(constant_of(run, "warps_to_saturate_dram"), most_warps);
}

Test(occupancy, giving_up_shared_memory_wins_the_bandwidth_back)
{
    const struct run *run = measured_on_gpu("occupancy");
    /* The one block that is left has 2 KiB in flight for some 550 cycles: under 4 bytes a cycle. */
    need_dram_bytes_per_sm_cycle(run, 8);
    cr_expect_gt(constant_of(run, "occupancy_cure_speedup"), 1.4);
}

Test(straggler, the_barrier_is_to_blame_only_if_the_slow_warp_changes)
{
    const struct run *run = measured_on_gpu("straggler");
    cr_expect_gt(constant_of(run, "straggler_slowdown"), 2);
    cr_expect_gt(constant_of(run, "straggler_rotating_barrier_slowdown"), 2);
    cr_expect_float_eq(constant_of(run, "straggler_fixed_barrier_slowdown"), 1, 0.1);
}

Test(reduction, shuffles_beat_a_barrier_at_every_step)
{
    const struct run *run = measured_on_gpu("reduction");
    cr_expect_gt(constant_of(run, "shuffle_speedup"), 1.3);
    cr_expect_gt(cell_of(run, "reduction", "variant=tree threads=1024", "cycles"),
                 1.5 * cell_of(run, "reduction", "variant=tree threads=32", "cycles"));
}
