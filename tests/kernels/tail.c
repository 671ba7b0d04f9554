#include "kernels/waves/tail.h"
#include "tests/support/sass.h"

Test(tail, the_issue_bound_loop_is_arithmetic_between_the_clock_reads)
{
    FOR_EACH_BUILD (kernel, "tail_issue_bound") {
        const struct code loop = sass_loop_with(sass_timed(kernel), "FFMA");
        SASS_EXPECT(kernel, sass_count(loop, "FFMA") == TAIL_UNROLLED * TAIL_CHAINS);
        SASS_EXPECT(kernel, loop.count <= TAIL_UNROLLED * TAIL_CHAINS + 8);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(tail, the_latency_bound_loop_chases_shared_memory)
{
    FOR_EACH_BUILD (kernel, "tail_latency_bound") {
        SASS_EXPECT(kernel, sass_loop_with(sass_timed(kernel), "LDS").count > 0);
        SASS_EXPECT(kernel, kernel.registers <= 32 && !sass_spills(kernel));
    }
}
