#include "kernels/offload/offload.h"
#include "kernels/offload/held_out.h"
#include "kernels/offload/prediction.h"
#include "tests/support/sass.h"

Test(offload, an_item_is_moved_once_and_its_rounds_are_multiply_adds)
{
    FOR_EACH_BUILD (kernel, "offload_parallel") {
        SASS_EXPECT(kernel, sass_loads(kernel, 16) == 1 && sass_count(kernel, "LDG") == 1);
        SASS_EXPECT(kernel, sass_stores(kernel, 16) == 1 && sass_count(kernel, "STG") == 1);
        SASS_EXPECT(kernel, sass_count(kernel, "FFMA") >= OFFLOAD_UNROLL * OFFLOAD_THREAD_ITEMS);
        SASS_EXPECT(kernel, sass_count(kernel, "FMUL|FADD") == 0);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
    FOR_EACH_BUILD (kernel, "offload_serial") {
        SASS_EXPECT(kernel,
                    sass_count(kernel, "FFMA") >= OFFLOAD_UNROLL && sass_loops(kernel) >= 2);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(prediction, the_streaming_programs_move_what_their_descriptions_say)
{
    FOR_EACH_BUILD (kernel, "program_saxpy") {
        SASS_EXPECT(kernel, sass_loads(kernel, 16) == 2 && sass_stores(kernel, 16) == 1);
        SASS_EXPECT(kernel, sass_count(kernel, "FFMA") == 4 && !sass_spills(kernel));
    }
    FOR_EACH_BUILD (kernel, "program_stencil") {
        SASS_EXPECT(kernel, sass_loads(kernel, 16) == 3 && sass_loads(kernel, 4) == 2);
        SASS_EXPECT(kernel, sass_stores(kernel, 16) == 1 && !sass_spills(kernel));
    }
    FOR_EACH_BUILD (kernel, "program_options") {
        SASS_EXPECT(kernel, sass_loads(kernel, 4) == 3 && sass_stores(kernel, 4) == 2);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
    FOR_EACH_BUILD (kernel, "program_spmv") {
        SASS_EXPECT(kernel, sass_count(kernel, "LDG") == 3 * SPMV_ENTRIES);
        SASS_EXPECT(kernel, sass_count(kernel, "FFMA") == SPMV_ENTRIES && !sass_spills(kernel));
    }
}

Test(prediction, bodies_and_bins_are_shared_within_a_block)
{
    FOR_EACH_BUILD (kernel, "program_nbody") {
        const struct code pairs = sass_loop_with(kernel, "MUFU.RSQ");
        SASS_EXPECT(kernel, sass_count(pairs, "LDS") > 0 && sass_count(pairs, "LDG") == 0);
        SASS_EXPECT(kernel, sass_count(kernel, "BAR") >= 2 && !sass_spills(kernel));
    }
    FOR_EACH_BUILD (kernel, "program_histogram") {
        SASS_EXPECT(kernel, sass_loads(kernel, 16) == HISTOGRAM_THREAD_ITEMS / 4);
        SASS_EXPECT(kernel, sass_count(kernel, "ATOMS") == HISTOGRAM_THREAD_ITEMS);
        SASS_EXPECT(kernel, sass_count(kernel, "BAR") == 2 && !sass_spills(kernel));
    }
}

/* Its instructions stand in a loop, or there are as many as the source has. */
static void expect_kept(const char *program, const char *pattern, unsigned count)
{
    FOR_EACH_BUILD (kernel, "program_%s", program) {
        SASS_EXPECT(kernel, sass_loop_with(kernel, pattern).count > 0 ||
                                sass_count(kernel, pattern) >= count);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(prediction, the_compiler_keeps_the_arithmetic_of_the_held_out_programs)
{
    expect_kept("springs", "DFMA", 2 * SPRINGS_STEPS);
    expect_kept("lorenz", "DADD", 2 * LORENZ_STEPS);
    expect_kept("bond", "MUFU.RCP64H", BOND_YEARS);
    expect_kept("mixture", "DFMA", 10 * MIXTURE_PARTS);
    expect_kept("binomial", "FFMA", BINOMIAL_STEPS * (BINOMIAL_STEPS + 1) / 2);
    expect_kept("tones", "FFMA", 5 * TONES);
    expect_kept("cipher", "LOP", 2 * CIPHER_ROUNDS);
    expect_kept("denoise", "MUFU.EX2", DENOISE_SIDE * DENOISE_SIDE - 1);
}
