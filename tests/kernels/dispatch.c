#include "tests/support/sass.h"

Test(dispatch, a_block_makes_one_store_and_waits_for_nothing)
{
    FOR_EACH_BUILD (kernel, "dispatch_blocks") {
        SASS_EXPECT(kernel, sass_count(kernel, "STG") == 1 && sass_stores(kernel, 4) == 1);
        SASS_EXPECT(kernel, sass_count(kernel, "LDG|LDS|STS|BAR|MEMBAR") == 0);
        SASS_EXPECT(kernel, sass_loops(kernel) == 0);
        /* So few that registers never limit the blocks on an SM. */
        SASS_EXPECT(kernel, kernel.registers <= 16 && !sass_spills(kernel));
    }
}

Test(dispatch, the_control_makes_that_store_for_each_task_of_each_pass)
{
    FOR_EACH_BUILD (kernel, "dispatch_loop") {
        SASS_EXPECT(kernel, sass_loops(kernel) == 2 && sass_count(kernel, "STG") == 1);
        SASS_EXPECT(kernel, sass_stores(sass_loop_with(kernel, "STG"), 4) == 1);
        SASS_EXPECT(kernel, sass_count(kernel, "LDG|BAR") == 0);
        SASS_EXPECT(kernel, kernel.registers <= 32 && !sass_spills(kernel));
    }
}
