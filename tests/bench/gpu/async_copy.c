#include "tests/support/on_gpu.h"

Test(async_copy, stages_in_flight_make_up_for_few_warps)
{
    const struct run *run = measured_on_gpu("async-copy");
    const double capability = figure_of_card(run, "compute_capability");
    cr_expect_gt(constant_of(run, "register_prefetch_speedup"), 1.1);
    if (capability < 8)
        return;
    cr_expect_gt(constant_of(run, "async_copy_speedup"), 1.2);
    cr_expect_lt(cell_of(run, "async-copy", "variant=cp-async stages=8", "registers"),
                 cell_of(run, "async-copy", "variant=plain stages=8", "registers"));
    /* With one stage nothing overlaps, so the instruction alone gains little. */
    cr_expect_float_eq(cell_of(run, "async-copy", "variant=cp-async stages=1", "slowdown"), 1, 0.2);
    if (capability < 9)
        return;
    cr_expect_gt(constant_of(run, "bulk_copy_speedup"), 1.2);
    cr_expect_gt(constant_of(run, "tensor_map_speedup"), 1.2);
    if (capability == 9)
        cr_expect_lt(cell_of(run, "async-copy", "variant=multicast sharers=8", "slowdown"), 1);
}
