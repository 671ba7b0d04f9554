#include "tests/support/sass.h"

Test(round_trip, the_background_only_watches_the_clock)
{
    FOR_EACH_BUILD (kernel, "round_trip_background") {
        const struct code loop = sass_loop_with(kernel, ".*SR_CLOCKLO");
        SASS_EXPECT(kernel, loop.count > 0 && sass_count(loop, "LDG|STG|BAR") == 0);
        /* More would keep a wave of its blocks from taking every thread of an SM. */
        SASS_EXPECT(kernel, kernel.registers <= 32 && !sass_spills(kernel));
    }
}
