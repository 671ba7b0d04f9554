#include "tests/support/on_gpu.h"

Test(dispatch, starting_a_block_costs_more_than_its_store_and_more_where_few_fit)
{
    const struct run *run = measured_on_gpu("dispatch");
    cr_expect_gt(cell_of(run, "dispatch", "variant=blocks threads=128 shared_bytes=0", "slowdown"),
                 2);
    const double block_ns = constant_of(run, "block_dispatch_ns");
    cr_expect_gt(constant_of(run, "block_dispatch_1024_ns"), 1.05 * block_ns);
    cr_expect_gt(constant_of(run, "block_turnaround_ns") / figure_of_card(run, "sm_count"),
                 1.2 * block_ns);
}
