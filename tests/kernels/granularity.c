#include "kernels/latency/granularity.h"
#include "tests/support/sass.h"

/* The read-only path, by its names before and since Volta. */
#define THROUGH_L1 "LDG[A-Z0-9.]*\\.(CI|CONSTANT)"

Test(granularity, the_timed_loop_is_loads_alone_and_only_the_pages_go_past_l1)
{
    for (int walk = GRANULARITY_IN_ORDER; walk <= GRANULARITY_PAGES; walk++) {
        FOR_EACH_BUILD (kernel, "granularity_chase.%d", walk) {
            const struct code loop = sass_loop_with(sass_timed(kernel), "LDG");
            const size_t through_l1 = walk == GRANULARITY_PAGES ? 0 : GRANULARITY_UNROLLED;
            SASS_EXPECT(kernel, sass_loads(loop, 8) == GRANULARITY_UNROLLED);
            SASS_EXPECT(kernel, sass_count(loop, THROUGH_L1) == through_l1);
            /* Turing's compiler adds a vote to a loop of loads that go past L1. */
            SASS_EXPECT(kernel,
                        loop.count - sass_count(loop, "VOTE|YIELD") <= GRANULARITY_UNROLLED + 8);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}

Test(granularity, the_warming_is_not_timed_and_fills_l1_only_for_the_scattered_walk)
{
    for (int walk = GRANULARITY_IN_ORDER; walk <= GRANULARITY_PAGES; walk++) {
        FOR_EACH_BUILD (kernel, "granularity_chase.%d", walk) {
            const struct code timed = sass_timed(kernel);
            SASS_EXPECT(kernel, sass_count(kernel, "LDG") == GRANULARITY_UNROLLED + 1);
            SASS_EXPECT(kernel, sass_count(timed, "LDG|BAR") == GRANULARITY_UNROLLED);
            SASS_EXPECT(kernel, sass_count(kernel, THROUGH_L1) - sass_count(timed, THROUGH_L1) ==
                                    (walk == GRANULARITY_SCATTERED));
        }
    }
}
