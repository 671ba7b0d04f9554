#include "kernels/bandwidth/roofline.h"
#include "tests/support/sass.h"

static void expect_dense_loop(struct code kernel, const char *multiply_add)
{
    const struct code loop = sass_loop_with(kernel, multiply_add);
    SASS_EXPECT(kernel, sass_count(loop, multiply_add) == ROOFLINE_UNROLLED);
    /* Whatever else is in the loop lowers the ceiling, but for the padding that some cards need
     * after each slow FP64 instruction. */
    SASS_EXPECT(kernel, loop.count - sass_count(loop, "NOP") <= ROOFLINE_UNROLLED * 102 / 100);
    /* The loop, and one stretch for each bit of what it leaves over. */
    SASS_EXPECT(kernel, sass_count(kernel, multiply_add) >= 2 * ROOFLINE_UNROLLED - 1);
}

Test(roofline, the_inner_loop_is_all_multiply_adds_of_the_stated_type)
{
    FOR_EACH_BUILD (kernel, "roofline_stream.%d", ROOFLINE_FP32)
        expect_dense_loop(kernel, "FFMA");
    FOR_EACH_BUILD (kernel, "roofline_stream.%d", ROOFLINE_FP64)
        expect_dense_loop(kernel, "DFMA");
    FOR_EACH_BUILD (kernel, "roofline_stream.%d", ROOFLINE_FP16)
        if (kernel.architecture >= 53)
            expect_dense_loop(kernel, "HFMA2");
    /* Before Volta an integer multiply-add is several instructions. */
    FOR_EACH_BUILD (kernel, "roofline_stream.%d", ROOFLINE_INT32)
        if (kernel.architecture >= 70)
            expect_dense_loop(kernel, "IMAD ");
}

Test(roofline, a_tile_is_read_whole_and_nothing_spills)
{
    for (int type = ROOFLINE_FP32; type <= ROOFLINE_INT32; type++) {
        FOR_EACH_BUILD (kernel, "roofline_stream.%d", type) {
            SASS_EXPECT(kernel, sass_loads(kernel, 16) == ROOFLINE_LOADS);
            SASS_EXPECT(kernel, sass_count(kernel, "LDG") == ROOFLINE_LOADS);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}
