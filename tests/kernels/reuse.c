#include "kernels/bandwidth/reuse.h"
#include "tests/support/sass.h"

Test(reuse, with_no_tile_each_multiply_add_takes_two_global_loads)
{
    FOR_EACH_BUILD (kernel, "reuse_global") {
        const struct code loop = sass_loop_with(kernel, "FFMA");
        SASS_EXPECT(kernel, sass_count(loop, "FFMA") >= 8);
        SASS_EXPECT(kernel, sass_loads(loop, 4) == 2 * sass_count(loop, "FFMA"));
        SASS_EXPECT(kernel, sass_count(kernel, "LDS") == 0);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(reuse, with_a_shared_tile_two_global_loads_serve_a_whole_row_of_it)
{
    for (unsigned tile = 8; tile <= 32; tile *= 2) {
        FOR_EACH_BUILD (kernel, "reuse_shared.%u", tile) {
            const struct code loop = sass_loop_with(kernel, "FFMA");
            SASS_EXPECT(kernel, sass_count(loop, "FFMA") == tile);
            SASS_EXPECT(kernel, sass_loads(loop, 4) == 2);
            SASS_EXPECT(kernel, sass_count(loop, "BAR") == 2);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}

Test(reuse, the_sums_stay_in_registers_and_shared_loads_are_wide)
{
    for (unsigned own = 2; own <= 8; own *= 2) {
        FOR_EACH_BUILD (kernel, "reuse_registers.%u", own) {
            const struct code loop = sass_loop_with(kernel, "FFMA");
            SASS_EXPECT(kernel, sass_count(loop, "FFMA") == REUSE_SLICE * own * own);
            SASS_EXPECT(kernel, sass_count(loop, "LDS") == REUSE_SLICE * (own == 8 ? 4 : 2));
            SASS_EXPECT(kernel, sass_count(loop, "BAR") == 1);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}
