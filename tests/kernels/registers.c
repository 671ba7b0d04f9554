#include "kernels/occupancy/registers.h"
#include "tests/support/sass.h"

#define AS_ELEMENT(count) count,
static const unsigned counts[] = {REGISTER_COUNTS(AS_ELEMENT) 0};

/* Before Volta the compiler stops at 254, for which an SM allots as many as for 255. */
static bool takes(struct code kernel, unsigned count)
{
    return kernel.registers == count ||
           (kernel.architecture < 70 && count == 255 && kernel.registers == 254);
}

Test(registers, counts_are_as_asked_and_nothing_spills)
{
    for (const unsigned *count = counts; *count; count++) {
        for (unsigned loads = 1; loads <= REGISTERS_LOADS_IN_FLIGHT;
             loads *= REGISTERS_LOADS_IN_FLIGHT) {
            FOR_EACH_BUILD (kernel, "registers_copy.%u.%u", *count, loads) {
                SASS_EXPECT(kernel, takes(kernel, *count));
                SASS_EXPECT(kernel, !sass_spills(kernel));
                SASS_EXPECT(kernel, sass_loads(sass_loop_with(kernel, "LDG"), 4) == loads);
            }
        }
    }
}

Test(registers, the_spilling_kernel_spills)
{
    for (const unsigned *count = counts; *count; count++) {
        FOR_EACH_BUILD (kernel, "registers_spill.%u", *count) {
            SASS_EXPECT(kernel, takes(kernel, *count));
            SASS_EXPECT(kernel, kernel.stack_bytes >= *count * 4);
            SASS_EXPECT(kernel, sass_count(kernel, "LDL") > 0);
        }
    }
}
