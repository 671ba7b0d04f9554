#include "tests/support/on_gpu.h"

Test(bandwidth, each_level_is_slower_than_the_one_before)
{
    const struct run *run = measured_on_gpu("bandwidth");
    const double dram = constant_of(run, "dram_read_gb_per_s");
    cr_expect_gt(constant_of(run, "l1_read_gb_per_s"), 1.1 * constant_of(run, "l2_read_gb_per_s"));
    cr_expect_gt(constant_of(run, "l2_read_gb_per_s"), 1.2 * dram);
    /* An array too many or too few in the count of bytes would show here. */
    cr_expect_float_eq(constant_of(run, "dram_write_gb_per_s"), dram, 0.25 * dram);
    cr_expect_float_eq(constant_of(run, "dram_copy_gb_per_s"), dram, 0.25 * dram);
    cr_expect_float_eq(constant_of(run, "dram_triad_gb_per_s"), dram, 0.25 * dram);
}

Test(roofline, memory_is_the_limit_left_of_the_ridge_and_arithmetic_right_of_it)
{
    const struct run *run = measured_on_gpu("roofline");
    const double ridge = constant_of(run, "ridge_flop_per_byte");
    cr_expect(ridge > 1 && ridge < 512, "the ridge is at %g", ridge);
    cr_expect_gt(constant_of(run, "memory_bound_slowdown"), 4);
    cr_expect_gt(constant_of(run, "fp32_gflop_per_s"), 1.5 * constant_of(run, "fp64_gflop_per_s"));
    cr_expect_gt(cell_of(run, "roofline", "variant=fp32 flop_per_byte=16", "gop_per_s"),
                 8 * cell_of(run, "roofline", "variant=fp32 flop_per_byte=0.25", "gop_per_s"));
}

Test(latency, each_level_takes_longer_and_a_cpu_core_wins_the_chase)
{
    const struct run *run = measured_on_gpu("latency");
    cr_expect_gt(constant_of(run, "l2_latency_cycles"),
                 1.5 * constant_of(run, "l1_latency_cycles"));
    cr_expect_gt(constant_of(run, "dram_latency_cycles"),
                 1.2 * constant_of(run, "l2_latency_cycles"));
    cr_expect_gt(constant_of(run, "l2_size_bytes"), 4 * constant_of(run, "l1_size_bytes"));
    cr_expect_gt(constant_of(run, "serial_chase_slowdown"), 2);
}
