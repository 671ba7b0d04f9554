/* The rule by which the GPU tests insist on counters, tried where they can be made to go missing.
 */

#include "tests/support/counted.h"
#include "harness/suite/runner/runner.h"
#include "tests/support/fake/toys.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

static void set_up(void)
{
    cr_redirect_stderr();
    toys_reset();
}

TestSuite(counted, .init = set_up);

static struct {
    bool lacks_counters, is_excused;
} outcome;

static void run_ramp(void)
{
    const struct run_options options = {.destination = {.into = scratch_path("runs")},
                                        .sampling = {.precision = 0.005, .seed = 1},
                                        .label = "",
                                        .choices = "",
                                        .counters = true};
    struct plan plan;
    struct run run;
    struct error error;
    cr_assert(plan_make(toy_suite, &(struct request){.experiments = WORDS("ramp")}, &plan, &error));
    cr_assert(runner_run(&plan, &options, &run, &error), "%s", error.message);
    outcome.lacks_counters = first_uncounted(&plan.tables[0]) != NULL;
    outcome.is_excused = counters_are_withheld(run_metadata(&run, "counters"));
    run_free(&run);
    plan_free(&plan);
}

Test(counted, a_sound_run_lacks_none)
{
    run_ramp();
    cr_expect(!outcome.lacks_counters && !outcome.is_excused);
}

static double read_nothing(const char *metric)
{
    (void)metric;
    return NO_VALUE;
}

Test(counted, a_profiler_that_reads_nothing_has_no_excuse)
{
    fake.read_metric = read_nothing;
    run_ramp();
    cr_expect(outcome.lacks_counters && !outcome.is_excused);
}

Test(counted, a_refusal_by_the_driver_is_an_excuse_and_a_wrong_call_is_not)
{
    fake.counters_refusal = "(CUPTI_ERROR_INSUFFICIENT_PRIVILEGES from cuptiProfilerInitialize)";
    run_ramp();
    cr_expect(outcome.lacks_counters && outcome.is_excused);
    fake.counters_refusal = "(CUPTI_ERROR_INVALID_PARAMETER from cuptiRangeProfilerEnable)";
    run_ramp();
    cr_expect(outcome.lacks_counters && !outcome.is_excused);
}
