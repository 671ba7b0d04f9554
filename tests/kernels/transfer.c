#include "tests/support/sass.h"

Test(transfer, mapped_memory_is_copied_sixteen_bytes_a_lane)
{
    FOR_EACH_BUILD (kernel, "transfer_mapped") {
        const struct code loop = sass_loop_with(kernel, "LDG");
        SASS_EXPECT(kernel,
                    sass_loads(loop, 16) > 0 && sass_loads(loop, 16) == sass_stores(loop, 16));
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}
