#include "tests/support/sass.h"

Test(divergence_trace, each_iteration_reads_the_clock_and_ends_in_a_real_branch)
{
    FOR_EACH_BUILD (kernel, "divergence_trace") {
        const struct code loop = sass_loop_with(sass_timed(kernel), "FFMA");
        SASS_EXPECT(kernel, sass_count(loop, "FFMA") == 1);
        SASS_EXPECT(kernel, sass_count(loop, ".*SR_CLOCKLO") == 1);
        SASS_EXPECT(kernel, sass_count(loop, "STS") == 1);
        SASS_EXPECT(kernel, sass_conditional_branches(loop) == 1);
        SASS_EXPECT(kernel, sass_count(sass_timed(kernel), "STG") == 0);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}
