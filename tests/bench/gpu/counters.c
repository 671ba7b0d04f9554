#include "tests/support/counted.h"
#include "tests/support/on_gpu.h"

/* The other tests go on without counters where the machine withholds them. This one says so. */
Test(counters, are_read_on_this_machine)
{
    const struct run *run = measured_on_gpu("stride");
    const char *state = run_metadata(run, "counters");
    if (counters_are_withheld(state))
        cr_skip_test("no test checked a counter: %s", state);
    cr_expect_str_eq(state, "on");
    /* A warp's 32 words in a row are four sectors of 32 bytes. */
    cr_expect_eq(
        cell_of(run, "stride", "variant=load element_bytes=4 stride=1", "sectors_per_request"), 4);
}
