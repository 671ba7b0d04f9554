#include "tests/support/on_gpu.h"

Test(hidden_caches, lines_that_other_sms_wrote_are_far_where_l2_has_two_parts)
{
    const struct run *run = measured_on_gpu("l2-map");
    const double own = cell_of(run, "l2-map", "variant=written-by-first sm_pct=0", "cycles");
    cr_expect_gt(cell_of(run, "l2-map", "variant=written-by-all sm_pct=0", "cycles"), 0.97 * own);
    /* NVIDIA documents the two parts of Hopper's L2. A slice of a card may have only one. */
    if (figure_of_card(run, "compute_capability") == 9 && figure_of_card(run, "sm_count") > 100) {
        cr_expect_float_eq(constant_of(run, "l2_near_latency_cycles"), own, 0.1 * own);
        cr_expect_gt(constant_of(run, "l2_far_latency_cycles"), 1.3 * own);
    }
}

Test(hidden_caches, constant_memory_serves_one_address_at_a_time)
{
    const struct run *run = measured_on_gpu("constant-cache");
    cr_expect_gt(constant_of(run, "constant_32_addresses_slowdown"), 8);
    cr_expect_gt(cell_of(run, "constant-cache", "variant=constant addresses=32", "cycles"),
                 cell_of(run, "constant-cache", "variant=global addresses=32", "cycles"));
    cr_expect_gt(cell_of(run, "constant-cache", "variant=chase footprint_bytes=8192", "cycles"),
                 1.5 * constant_of(run, "constant_latency_cycles"));
}

Test(hidden_caches, a_long_loop_waits_for_its_instructions)
{
    cr_expect_gt(constant_of(measured_on_gpu("instruction-cache"), "long_loop_slowdown"), 1.2);
}
