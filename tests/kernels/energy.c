#include "kernels/compute/energy.h"
#include "tests/support/sass.h"

static void expect_dense_loop(struct code kernel, const char *multiply_add)
{
    const size_t steps = (size_t)ENERGY_CHAINS * ENERGY_ROUND_STEPS;
    const struct code loop = sass_loop_with(kernel, multiply_add);
    SASS_EXPECT(kernel, sass_count(loop, multiply_add) == steps);
    SASS_EXPECT(kernel, loop.count - sass_count(loop, "NOP") <= steps * 103 / 100);
    SASS_EXPECT(kernel, !sass_spills(kernel));
}

Test(energy, the_arithmetic_loop_is_all_multiply_adds)
{
    FOR_EACH_BUILD (kernel, "energy_arithmetic.4")
        expect_dense_loop(kernel, "FFMA");
    FOR_EACH_BUILD (kernel, "energy_arithmetic.8")
        expect_dense_loop(kernel, "DFMA");
}

Test(energy, a_round_loads_whole_vectors_and_stores_nothing)
{
    FOR_EACH_BUILD (kernel, "energy_read") {
        const struct code loop = sass_loop_with(kernel, "LDG");
        SASS_EXPECT(kernel, sass_loads(loop, 16) == ENERGY_ROUND_LOADS);
        SASS_EXPECT(kernel, sass_count(loop, "ST") == 0);
    }
}
