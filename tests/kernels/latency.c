#include "kernels/latency/latency.h"
#include "tests/support/sass.h"

Test(latency, the_timed_loop_has_no_arithmetic_between_its_loads)
{
    FOR_EACH_BUILD (kernel, "latency_chase") {
        const struct code loop = sass_loop_with(sass_timed(kernel), "LDG");
        SASS_EXPECT(kernel, sass_loads(loop, 8) == LATENCY_UNROLLED);
        SASS_EXPECT(kernel, loop.count <= LATENCY_UNROLLED + 8);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(latency, the_warming_is_kept_and_is_not_timed)
{
    FOR_EACH_BUILD (kernel, "latency_chase") {
        SASS_EXPECT(kernel, sass_count(kernel, "LDG") == LATENCY_UNROLLED + 1);
        SASS_EXPECT(kernel, sass_count(sass_timed(kernel), "LDG|BAR") == LATENCY_UNROLLED);
    }
}
