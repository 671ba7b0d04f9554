#include "kernels/latency/l2_map.h"
#include "tests/support/sass.h"

/* The read-only path through L1, by its names before and since Volta. */
#define THROUGH_L1 "LDG[A-Z0-9.]*\\.(CI|CONSTANT)"
#define CLOCK "(CS2R|S2U?R|CS2UR).*SR_CLOCKLO"

Test(l2_map, loads_that_go_past_l1_take_turns_with_reads_of_the_clock)
{
    FOR_EACH_BUILD (kernel, "l2_map_read") {
        const struct code loop = sass_loop_with(kernel, "LDG");
        SASS_EXPECT(kernel, sass_loads(loop, 8) == L2_MAP_UNROLLED);
        SASS_EXPECT(kernel, sass_count(loop, THROUGH_L1 "|STG|BAR") == 0);
        SASS_EXPECT(kernel, sass_count(loop, CLOCK) == L2_MAP_UNROLLED);
        struct code so_far = loop;
        for (so_far.count = 1; so_far.count <= loop.count; so_far.count++)
            SASS_EXPECT(kernel, sass_count(so_far, "LDG") - sass_count(so_far, CLOCK) <= 1);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}
