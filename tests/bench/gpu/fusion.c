#include "tests/support/on_gpu.h"

Test(fusion, eight_operations_in_one_kernel_cost_about_one_pass)
{
    const struct run *run = measured_on_gpu("fusion");
    cr_expect_float_eq(constant_of(run, "fused_kernel_slowdown"), 1.1, 0.15);
    cr_expect_float_eq(constant_of(run, "fusion_speedup"), 7.25, 1);
    cr_expect_gt(constant_of(run, "fusion_small_speedup"), 4);
}
