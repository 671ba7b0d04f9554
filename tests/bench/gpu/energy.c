#include "tests/support/on_gpu.h"

#include <string.h>

Test(energy, a_byte_from_dram_costs_several_operations)
{
    const struct run *run = measured_on_gpu("energy");
    if (strcmp(table_text(run_points(run, "energy"), 0, "status"), "skipped") == 0)
        cr_skip_test("this card has no energy counter of its own");
    const double operation_pj = constant_of(run, "fp32_pj_per_flop");
    /* Wide enough for any card, and a slip in the units would still show. */
    cr_expect(operation_pj > 0.5 && operation_pj < 50);
    cr_expect_gt(constant_of(run, "dram_pj_per_byte"), 4 * operation_pj);
}
