#include "kernels/coalescing/banks.h"
#include "tests/support/sass.h"

Test(banks, the_timed_loop_is_a_chain_of_shared_loads_with_no_arithmetic_between_them)
{
    enum { MOST_LOOP_OVERHEAD = 6 };
    FOR_EACH_BUILD (kernel, "banks_chase") {
        const struct code loop = sass_loop_with(sass_timed(kernel), "LDS");
        SASS_EXPECT(kernel, sass_count(loop, "LDS") == BANKS_UNROLLED);
        SASS_EXPECT(kernel, loop.count <= BANKS_UNROLLED + MOST_LOOP_OVERHEAD);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}
