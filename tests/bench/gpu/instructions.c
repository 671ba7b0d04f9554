#include "tests/support/on_gpu.h"

Test(instructions, a_chain_waits_for_each_result_and_a_full_sm_does_not)
{
    const struct run *run = measured_on_gpu("instructions");
    const double latency = constant_of(run, "fp32_fma_latency_cycles");
    const char *at_full_rate = "variant=multiply-add type=fp32 bound=throughput";
    cr_expect(latency > 3.9 && latency < 7, "%g cycles", latency);
    cr_expect_lt(cell_of(run, "instructions", at_full_rate, "cycles"), latency / 6);
    cr_expect_gt(constant_of(run, "fp64_fma_latency_cycles"), 1.2 * latency);
    cr_expect_gt(constant_of(run, "special_function_latency_cycles"), 1.5 * latency);
}

Test(instructions, special_functions_divisions_and_a_double_constant_cost_many_multiply_adds)
{
    const struct run *run = measured_on_gpu("instructions");
    const double multiply_adds = cell_of(
        run, "instructions", "variant=multiply-add type=fp32 bound=throughput", "op_per_cycle");
    cr_expect_lt(constant_of(run, "special_function_op_per_cycle"), multiply_adds / 3);
    cr_expect_lt(constant_of(run, "conversion_op_per_cycle"), multiply_adds / 3);
    cr_expect_lt(constant_of(run, "fp32_divide_op_per_cycle"), multiply_adds / 5);
    cr_expect_lt(constant_of(run, "int32_divide_op_per_cycle"), multiply_adds / 10);
    cr_expect_gt(constant_of(run, "double_constant_slowdown"), 6);
}
