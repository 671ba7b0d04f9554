#include "tests/support/sass.h"

Test(ping_pong, each_kernel_makes_one_step_through_global_memory)
{
    FOR_EACH_BUILD (kernel, "ping_pong_residual") {
        SASS_EXPECT(kernel, sass_loads(kernel, 4) == 4 && sass_stores(kernel, 4) == 1);
        SASS_EXPECT(kernel, sass_loops(kernel) == 0 && !sass_spills(kernel));
    }
    FOR_EACH_BUILD (kernel, "ping_pong_update") {
        SASS_EXPECT(kernel, sass_loads(kernel, 4) == 2 && sass_stores(kernel, 4) == 1);
        SASS_EXPECT(kernel, sass_loops(kernel) == 0 && !sass_spills(kernel));
    }
}
