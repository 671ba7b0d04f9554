#include "tests/support/sass.h"

static bool times_a_rolled_loop_that_can_diverge(struct code kernel)
{
    const struct code loop = sass_loop_with(sass_timed(kernel), "FFMA");
    return sass_count(loop, "FFMA") == 1 && sass_conditional_branches(loop) == 1;
}

Test(divergence_loop, each_iteration_ends_in_a_real_branch)
{
    FOR_EACH_BUILD (kernel, "divergence_loop.false") {
        SASS_EXPECT(kernel, times_a_rolled_loop_that_can_diverge(kernel));
        SASS_EXPECT(kernel, sass_loops(sass_timed(kernel)) == 1);
        SASS_EXPECT(kernel, sass_count(kernel, "FFMA") == 1);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(divergence_loop, the_double_loop_stays_nested)
{
    FOR_EACH_BUILD (kernel, "divergence_loop.true") {
        SASS_EXPECT(kernel, times_a_rolled_loop_that_can_diverge(kernel));
        SASS_EXPECT(kernel, sass_loops(sass_timed(kernel)) == 2);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(divergence_loop, the_check_fails_where_the_compiler_removes_the_branch)
{
    for (struct code kernel = {0}; sass_next(&kernel, FOIL_SASS_FOLDER, "removed_branch");) {
        SASS_EXPECT(kernel, sass_count(kernel, "FFMA") >= 8);
        SASS_EXPECT(kernel, !times_a_rolled_loop_that_can_diverge(kernel));
    }
}
