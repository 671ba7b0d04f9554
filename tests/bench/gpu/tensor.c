#include "tests/support/on_gpu.h"

#include <stdio.h>

static bool has_constant(const struct run *run, const char *name)
{
    struct constants constants = run_constants(run);
    const bool found = constants_find(&constants, name);
    constants_free(&constants);
    return found;
}

static double fp16_mma(const struct run *run, const char *keys, const char *column)
{
    char all_keys[128];
    snprintf(all_keys, sizeof all_keys, "format=fp16 instruction=mma data=random %s", keys);
    return cell_of(run, "tensor", all_keys, column);
}

Test(tensor, products_outrun_plain_arithmetic_given_warps_and_independent_work)
{
    const struct run *run = measured_on_gpu("roofline tensor");
    if (!has_constant(run, "tensor_fp16_mma_gflop_per_s"))
        cr_skip_test("this card has no tensor cores");
    const double one_warp = fp16_mma(run, "variant=burst warps=1", "gop_per_s");
    const double ceiling = constant_of(run, "tensor_fp16_gflop_per_s");
    cr_expect_gt(ceiling, 1.5 * constant_of(run, "fp32_gflop_per_s"));
    cr_expect_gt(fp16_mma(run, "variant=burst warps=8", "gop_per_s"), 3 * one_warp);
    /* The events' clock and the kernel's own must tell the same story. */
    cr_expect_float_eq(fp16_mma(run, "variant=burst warps=8", "effective_sm_mhz") /
                           fp16_mma(run, "variant=burst warps=8", "loaded_sm_mhz"),
                       1, 0.1);
    /* A slower tensor core may be kept busy by one chain of instructions. */
    const bool hopper = figure_of_card(run, "compute_capability") == 9;
    cr_expect_lt(fp16_mma(run, "variant=dependent", "gop_per_s"), (hopper ? 0.5 : 1.1) * one_warp);
    cr_expect_geq(ceiling, (hopper ? 1.2 : 1) * constant_of(run, "tensor_fp16_mma_gflop_per_s"));
    /* A wrong count of operations in a format would show here. */
    if (has_constant(run, "tensor_tf32_gflop_per_s")) {
        cr_expect_float_eq(constant_of(run, "tensor_bf16_gflop_per_s"), ceiling, 0.15 * ceiling);
        cr_expect_float_eq(constant_of(run, "tensor_tf32_gflop_per_s"), ceiling / 2, 0.1 * ceiling);
    }
    /* Skipping the zeros at best doubles the rate. */
    if (has_constant(run, "tensor_fp16_sparse_gflop_per_s"))
        cr_expect_float_eq(constant_of(run, "tensor_fp16_sparse_gflop_per_s") /
                               constant_of(run, "tensor_fp16_gflop_per_s"),
                           1.65, 0.4);
}
