#include "tests/support/sass.h"

Test(occupancy, one_load_of_the_stated_width_is_in_flight_and_registers_set_no_limit)
{
    for (unsigned words = 1; words <= 4; words *= 4) {
        FOR_EACH_BUILD (kernel, "occupancy_copy.%u", words) {
            const struct code loop = sass_loop_with(kernel, "LDG");
            SASS_EXPECT(kernel, sass_count(kernel, "LDG") == 1);
            SASS_EXPECT(kernel, sass_loads(loop, 4 * words) == 1);
            SASS_EXPECT(kernel, sass_stores(loop, 4 * words) == 1);
            SASS_EXPECT(kernel, kernel.registers <= 32);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}
