#include "tests/support/on_gpu.h"

Test(atomics, one_address_is_the_slowest_and_both_cures_win_much_back)
{
    const struct run *run = measured_on_gpu("atomics");
    const double one_address = constant_of(run, "atomic_one_address_gop_per_s");
    const double scattered = constant_of(run, "atomic_scattered_gop_per_s");
    cr_expect_gt(scattered, 2 * one_address);
    cr_expect_gt(constant_of(run, "atomic_spread_gop_per_s"), 1.5 * scattered);
    cr_expect_gt(constant_of(run, "atomic_shared_spread_gop_per_s"),
                 4 * constant_of(run, "atomic_shared_one_address_gop_per_s"));
    cr_expect_gt(constant_of(run, "atomic_shared_one_address_gop_per_s"),
                 2 * constant_of(run, "atomic_shared_float_one_address_gop_per_s"));
    cr_expect_gt(constant_of(run, "atomic_warp_sum_speedup"), 8);
    cr_expect_gt(constant_of(run, "atomic_private_speedup"), 3);
}
