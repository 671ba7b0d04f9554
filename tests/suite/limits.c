/* What the harness enforces whatever an experiment asks for. */

#include "harness/core/base/memory.h"
#include "harness/suite/machine/interrupt.h"
#include "tests/suite/one_trial.h"

#include <signal.h>

TestSuite(limits, .init = open_fake, .fini = close_fake);

static double last(const void *time_us)
{
    return *(const double *)time_us;
}

static const struct fake_kernel brief = {last}, lengthy = {last};
static double lengthy_us;
static unsigned brief_launches, signal_at;

static void launch_all(struct trial *trial, const void *context)
{
    (void)context;
    for (unsigned i = 1; i <= brief_launches; i++) {
        if (i == signal_at)
            raise(SIGTERM);
        trial_launch(
            trial,
            &(struct launch){.kernel = &brief, .args = &(double){1e3}, .blocks = 1, .threads = 1});
    }
    trial_launch(trial, &(struct launch){
                            .kernel = &lengthy, .args = &lengthy_us, .blocks = 1, .threads = 1});
}

static void measure_work(struct trial *trial, struct point point)
{
    (void)point;
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_HOST, .work = launch_all, .verify = accept_anything});
}

static void measure_launch(struct trial *trial, struct point point)
{
    (void)point;
    const struct launch launch = {
        .kernel = &lengthy, .args = &lengthy_us, .blocks = 1, .threads = 1};
    trial_measure(trial, &(struct measurement){.launch = &launch, .verify = accept_anything});
}

Test(limits, a_very_long_launch_is_made_only_once)
{
    lengthy_us = 3e6;
    EXPECT_END(one_trial(UNIT_US, measure_launch), OUTCOME_SKIPPED, "the limit is 100 ms");
    cr_expect_eq(fake.launches, 1);
}

Test(limits, a_long_launch_is_found_among_short_ones)
{
    brief_launches = 500;
    lengthy_us = 120e3;
    EXPECT_END(one_trial(UNIT_US, measure_work), OUTCOME_SKIPPED, "would last 120 ms");
    lengthy_us = 90e3;
    cr_expect_eq(one_trial(UNIT_US, measure_work).outcome, OUTCOME_DONE);
}

Test(limits, a_signal_ends_a_sample_at_its_next_launch)
{
    interrupt_watch();
    brief_launches = 500;
    signal_at = 10;
    cr_expect_eq(one_trial(UNIT_US, measure_work).outcome, OUTCOME_INTERRUPTED);
    cr_expect_eq(fake.launches, 9);
}

static double run_rounds(const void *rounds)
{
    return *(const uint32_t *)rounds;
}

static struct choices {
    uint32_t rounds;
    size_t fastest;
} choices;
static double rival_us;

static void tune(struct trial *trial, struct point point)
{
    (void)point;
    static const struct fake_kernel kernel = {run_rounds};
    choices.rounds = 1;
    const struct launch launches[] = {
        {.kernel = &kernel, .args = &choices.rounds, .blocks = 1, .threads = 1},
        {.kernel = &brief, .args = &rival_us, .blocks = 1, .threads = 1},
    };
    trial_calibrate(trial, launches, &choices.rounds, 1000);
    choices.fastest = trial_fastest(trial, launches, COUNT_OF(launches));
    trial_skip(trial, "it has chosen");
}

Test(limits, the_counting_pass_repeats_the_choices_of_the_timing_pass)
{
    rival_us = 10;
    const struct one_trial timed = one_trial(UNIT_US, tune);
    const struct choices first = choices;
    cr_assert_eq(first.fastest, 1);
    fake.slowness = 3;
    rival_us = 5000;
    fake.launches = 0;
    counted_trial(timed.row, tune);
    cr_expect(choices.rounds == first.rounds && choices.fastest == first.fastest);
    cr_expect_eq(fake.launches, 0);
}
