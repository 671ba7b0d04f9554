#include "tests/support/on_gpu.h"

Test(granularity, l1_fetches_sectors_and_keeps_lines)
{
    const struct run *run = measured_on_gpu("granularity");
    cr_expect_gt(cell_of(run, "granularity", "variant=in-order stride_bytes=128", "cycles"),
                 1.3 * cell_of(run, "granularity", "variant=in-order stride_bytes=8", "cycles"));
    /* NVIDIA documents both sizes for every L1 since Volta's. */
    if (figure_of_card(run, "compute_capability") >= 7) {
        cr_expect_eq(constant_of(run, "sector_bytes"), 32);
        cr_expect_eq(constant_of(run, "cache_line_bytes"), 128);
    }
}
