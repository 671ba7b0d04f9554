#include "kernels/latency/instruction_cache.h"
#include "tests/support/sass.h"

Test(instruction_cache, each_segment_is_its_multiply_adds_and_has_the_stated_size)
{
    FOR_EACH_BUILD (kernel, "instruction_cache_laps") {
        const size_t each = segment_multiply_adds(kernel.architecture);
        SASS_EXPECT(kernel, sass_count(kernel, "FFMA") == CODE_SEGMENTS * each);
        SASS_EXPECT(kernel, !sass_spills(kernel));
        size_t multiply_adds = 0;
        double first_address = 0;
        for (size_t i = 0; i < kernel.count; i++) {
            const struct code one = {.instructions = &kernel.instructions[i], .count = 1};
            if (!sass_count(one, "FFMA"))
                continue;
            if (multiply_adds == 0)
                first_address = one.instructions->address;
            if (++multiply_adds % each != 0)
                continue;
            const double bytes = one.instructions->address - first_address;
            const double stated = (double)multiply_adds / (double)each * CODE_SEGMENT_BYTES;
            cr_expect_float_eq(bytes, stated, 64 + 0.01 * stated, "%s: %.0f bytes for %.0f",
                               kernel.name, bytes, stated);
        }
    }
}
