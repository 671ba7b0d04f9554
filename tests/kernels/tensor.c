#include "kernels/compute/tensor.h"
#include "tests/support/sass.h"

/* Machine instructions for one mma.sync. */
struct lowering {
    const char *opcode;
    size_t count;
    bool emulated;
};

static struct lowering lowering_of(enum tensor_format format, unsigned architecture)
{
    switch (format) {
    case TENSOR_FP16:
        if (architecture < 75)
            return (struct lowering){"HMMA.884.F32.F32.STEP", 4};
        return (struct lowering){architecture < 80 ? "HMMA.1688.F32 " : "HMMA.16816.F32 ", 1};
    case TENSOR_BF16:
        return (struct lowering){"HMMA.16816.F32.BF16", 1};
    case TENSOR_TF32:
        return (struct lowering){"HMMA.1688.F32.TF32", 1};
    case TENSOR_FP8:
        if (architecture >= 90 && architecture < 120)
            return (struct lowering){"HMMA.16816.F32 ", 2, true};
        return (struct lowering){"QMMA.16832.F32.E4M3.E4M3", 1};
    case TENSOR_INT8:
        return (struct lowering){architecture < 80 ? "IMMA.8816.S8.S8" : "IMMA.16832.S8.S8", 1};
    case TENSOR_FP64:
        break;
    }
    if (architecture == 90)
        return (struct lowering){"DMMA.16x8x4", 1};
    return (struct lowering){"DMMA.8x?8x?4", architecture > 90 ? 2 : 1};
}

static void expect_every_product(struct code kernel, struct lowering lowering, bool dependent)
{
    const size_t steps = lowering.emulated ? TENSOR_MMA_SLICES : TENSOR_MMA_UNROLLED;
    const size_t products =
        lowering.count *
        (dependent ? TENSOR_MMA_DEPENDENT_UNROLLED : steps * TENSOR_MMA_DOWN * TENSOR_MMA_ACROSS);
    const struct code loop = sass_loop_with(sass_timed(kernel), lowering.opcode);
    /* Fewer, or some before the loop, would mean that the compiler reuses a product. */
    SASS_EXPECT(kernel, sass_count(loop, lowering.opcode) == products);
    SASS_EXPECT(kernel, sass_count(kernel, "[A-Z]+MMA") == products);
    SASS_EXPECT(kernel, sass_loops(sass_timed(kernel)) == 2);
    const size_t padding = sass_count(loop, "NOP|UIADD3 URZ");
    SASS_EXPECT(kernel, lowering.emulated || loop.count - padding <= products + 8);
    SASS_EXPECT(kernel, !sass_spills(kernel));
}

Test(tensor, the_inner_loop_holds_every_mma_sync_of_the_stated_format)
{
    static const unsigned first_architecture[] = {
        [TENSOR_FP16] = 70, [TENSOR_BF16] = 80, [TENSOR_TF32] = 80,
        [TENSOR_FP8] = 89,  [TENSOR_INT8] = 75, [TENSOR_FP64] = 80};
    for (enum tensor_format format = TENSOR_FP16; format <= TENSOR_FP64; format++) {
        /* A toolkit before 12.4 builds no such kernel. */
        if (format == TENSOR_FP8 && !tensor_mma_kernel(format, TENSOR_INDEPENDENT))
            continue;
        FOR_EACH_BUILD_FROM (first_architecture[format], kernel, "tensor_mma.%u.%u", format,
                             TENSOR_INDEPENDENT)
            expect_every_product(kernel, lowering_of(format, kernel.architecture), false);
        FOR_EACH_BUILD_FROM (first_architecture[format], kernel, "tensor_mma.%u.%u", format,
                             TENSOR_DEPENDENT)
            expect_every_product(kernel, lowering_of(format, kernel.architecture), true);
    }
}

static void expect_waits(struct code kernel, const char *opcode, size_t waits)
{
    const struct code loop = sass_loop_with(sass_timed(kernel), opcode);
    SASS_EXPECT(kernel, sass_count(loop, opcode) == TENSOR_WGMMA_UNROLLED);
    SASS_EXPECT(kernel, sass_count(loop, "WARPGROUP.DEPBAR") == waits);
    SASS_EXPECT(kernel, !sass_spills(kernel));
}

/* Short of registers, the compiler adds a wait after each wgmma, and only mentions it. */
Test(tensor, wgmma_has_its_largest_shape_and_waits_only_in_the_dependent_kernel)
{
    static const char *const opcodes[] = {[TENSOR_FP16] = "HGMMA.64x256x16.F32 ",
                                          [TENSOR_BF16] = "HGMMA.64x256x16.F32.BF16",
                                          [TENSOR_TF32] = "HGMMA.64x256x8.F32.TF32",
                                          [TENSOR_FP8] = "QGMMA.64x256x32.F32.E4M3.E4M3",
                                          [TENSOR_INT8] = "IGMMA.64x256x32.S8.S8"};
    for (enum tensor_format format = TENSOR_FP16; format <= TENSOR_INT8; format++) {
        FOR_THE_SM90A_BUILD (kernel, "tensor_wgmma.%u.%u", format, TENSOR_INDEPENDENT)
            expect_waits(kernel, opcodes[format], 0);
        FOR_THE_SM90A_BUILD (kernel, "tensor_wgmma.%u.%u", format, TENSOR_DEPENDENT)
            expect_waits(kernel, opcodes[format], TENSOR_WGMMA_UNROLLED);
    }
}

Test(tensor, a_sparse_kernel_has_only_sparse_products_of_twice_the_depth)
{
    static const struct {
        const char *mma, *wgmma;
    } opcodes[] = {
        [TENSOR_FP16] = {"HMMA.SP.16832.F32 ", "HGMMA.SP.64x256x32.F32 "},
        [TENSOR_BF16] = {"HMMA.SP.16832.F32.BF16", "HGMMA.SP.64x256x32.F32.BF16"},
        [TENSOR_TF32] = {"HMMA.SP.16816.F32.TF32", "HGMMA.SP.64x256x16.F32.TF32"},
        [TENSOR_FP8] = {"QMMA.SP.16864.F32.E4M3.E4M3", "QGMMA.SP.64x256x64.F32.E4M3.E4M3"},
        [TENSOR_INT8] = {"IMMA.SP.16864.S8.S8", "IGMMA.SP.64x256x64.S8.S8"}};
    for (enum tensor_format format = TENSOR_FP16; format <= TENSOR_INT8; format++) {
        /* A toolkit before 12.5 builds no such kernel. */
        if (!tensor_mma_kernel(format, TENSOR_SPARSE))
            continue;
        FOR_EACH_BUILD_FROM (format == TENSOR_FP8 ? 89 : 80, kernel, "tensor_mma.%u.%u", format,
                             TENSOR_SPARSE) {
            if (!lowering_of(format, kernel.architecture).emulated)
                expect_every_product(kernel, (struct lowering){opcodes[format].mma, 1}, false);
        }
        FOR_THE_SM90A_BUILD (kernel, "tensor_wgmma.%u.%u", format, TENSOR_SPARSE) {
            expect_waits(kernel, opcodes[format].wgmma, 0);
            SASS_EXPECT(kernel, sass_count(sass_loop_with(kernel, "GMMA"), "S2U?R") == 0);
        }
    }
}
