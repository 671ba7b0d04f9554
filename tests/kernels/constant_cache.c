#include "kernels/latency/constant_cache.h"
#include "tests/support/sass.h"

/* With a register as its index, unlike the loads that the compiler makes for a whole warp. */
#define INDEXED_LOAD "LDC R[0-9]+, c\\[0x3\\]\\[R[0-9]+\\]"

Test(constant_cache, the_timed_loop_is_indexed_loads_of_constant_memory_alone)
{
    FOR_EACH_BUILD (kernel, "constant_cache_chase.false") {
        const struct code loop = sass_loop_with(sass_timed(kernel), INDEXED_LOAD);
        SASS_EXPECT(kernel, sass_count(loop, INDEXED_LOAD) == CONSTANT_UNROLLED);
        SASS_EXPECT(kernel, loop.count <= CONSTANT_UNROLLED + 8);
        SASS_EXPECT(kernel, sass_count(kernel, "LDG") == 0);
    }
}

Test(constant_cache, the_control_reads_global_memory_instead)
{
    FOR_EACH_BUILD (kernel, "constant_cache_chase.true") {
        const struct code loop = sass_loop_with(sass_timed(kernel), "LDG");
        SASS_EXPECT(kernel, sass_loads(loop, 4) == CONSTANT_UNROLLED);
        SASS_EXPECT(kernel, sass_count(kernel, INDEXED_LOAD) == 0);
    }
}
