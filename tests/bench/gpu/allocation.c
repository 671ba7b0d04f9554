#include "harness/suite/gpu/gpu.h"
#include "tests/support/on_gpu.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

/* Through the real program, since a new program is that one run again. */
static const struct run *measured_by_the_program(void)
{
    struct error error;
    unsigned count = 0;
    if (!gpu_count(&count, &error) && error.kind == ERROR_NO_GPU)
        cr_skip_test("needs a GPU: %s", error.message);
    const struct outcome_of_program outcome =
        WARPGAUGE("run", "allocation", "--out", scratch_path("run"));
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    return written_run("run");
}

static double slowdown(const struct run *run, const char *keys)
{
    return cell_of(run, "allocation", keys, "slowdown");
}

Test(allocation, the_driver_charges_for_memory_and_a_pool_that_keeps_it_does_not)
{
    const struct run *run = measured_by_the_program();
    cr_expect_gt(slowdown(run, "variant=malloc size_bytes=16777216"), 1.5);
    cr_expect_gt(slowdown(run, "variant=host-register size_bytes=16777216"), 1.5);
    cr_expect_gt(constant_of(run, "host_alloc_free_us"), constant_of(run, "malloc_free_us"));
    if (rows_with(run_points(run, "allocation"), "status", "skipped") > 0)
        cr_skip_test("the card lacks pools, or admits one program");
    cr_expect_gt(constant_of(run, "pool_speedup"), 1.5);
    cr_expect_gt(slowdown(run, "variant=trimmed-pool size_bytes=16777216"),
                 1.5 * slowdown(run, "variant=pool size_bytes=16777216"));
}

Test(allocation, a_new_program_pays_for_its_start_and_is_not_taken_for_company)
{
    const struct run *run = measured_by_the_program();
    cr_expect_gt(constant_of(run, "context_start_ms"), 5);
    cr_expect_gt(slowdown(run, "variant=first-launch"), 2);
    cr_expect_not(figure_of_card(run, "other_processes") > 0);
}
