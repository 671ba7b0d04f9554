#include "kernels/compute/soak.h"
#include "kernels/compute/tensor.h"
#include "tests/support/sass.h"

/* A multiply and an add that are rounded apart would not match the CPU's fmaf. */
Test(soak, the_fp32_loop_has_only_fused_multiply_adds)
{
    FOR_EACH_BUILD (kernel, "soak_fp32") {
        const struct code loop = sass_loop_with(kernel, "FFMA");
        SASS_EXPECT(kernel, sass_count(loop, "FFMA") >= SOAK_CHAINS);
        SASS_EXPECT(kernel, sass_count(loop, "FMUL|FADD") == 0);
    }
}

Test(soak, the_sweep_reads_and_writes_whole_vectors)
{
    FOR_EACH_BUILD (kernel, "soak_memory") {
        SASS_EXPECT(kernel, sass_loads(kernel, 16) > 0 && sass_stores(kernel, 16) > 0);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

/* The digest rotates once for each element that it takes in. */
static void expect_digest_of(struct code kernel, size_t elements)
{
    const struct code round = sass_loop_with(kernel, "SHF.L.W");
    SASS_EXPECT(kernel, sass_count(round, "SHF.L.W") == elements);
    SASS_EXPECT(kernel, sass_count(round, "HG?MMA") > 0);
    SASS_EXPECT(kernel, sass_count(round, "HG?MMA") == sass_count(kernel, "HG?MMA"));
    SASS_EXPECT(kernel, !sass_spills(kernel));
}

Test(soak, every_element_of_every_round_goes_into_the_digest)
{
    FOR_EACH_BUILD_FROM (70, kernel, "tensor_mma.%u.%u", TENSOR_FP16, TENSOR_DIGESTED)
        expect_digest_of(kernel, kernel.architecture < 75 ? 64 : 32);
    FOR_THE_SM90A_BUILD (kernel, "tensor_wgmma.%u.%u", TENSOR_FP16, TENSOR_DIGESTED)
        expect_digest_of(kernel, 128);
}
