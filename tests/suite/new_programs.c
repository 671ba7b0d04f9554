#include "tests/suite/one_trial.h"

TestSuite(new_programs, .init = open_fake, .fini = close_fake);

static void measure_contexts(struct trial *trial, struct point point)
{
    (void)point;
    const struct program_starts starts = trial_program_starts(trial);
    double times_us[PROGRAM_STARTS];
    for (size_t i = 0; i < starts.count; i++)
        times_us[i] = starts.items[i].stage_us[START_CONTEXT];
    trial_measure(trial, &(struct measurement){.timer = TIMER_HOST,
                                               .reported_us = times_us,
                                               .reported_count = starts.count,
                                               .verify = accept_anything});
}

Test(new_programs, each_is_one_sample)
{
    const struct row row = one_trial(UNIT_MS, measure_contexts).row;
    cr_expect_eq(row.samples, 3);
    cr_expect(row.result.value == 200 && row.result.low == 100 && row.result.high == 300);
}

static void measure_as_another_variant(struct trial *trial, struct point point)
{
    trial->row->point.variant = 1;
    measure_contexts(trial, point);
}

Test(new_programs, another_variant_shares_them_and_a_point_that_is_timed_again_gets_new_ones)
{
    one_trial(UNIT_MS, measure_contexts);
    cr_expect_eq(one_trial(UNIT_MS, measure_as_another_variant).row.result.value, 200);
    cr_expect_eq(one_trial(UNIT_MS, measure_contexts).row.result.value, 500);
    cr_expect_eq(one_trial(UNIT_MS, measure_as_another_variant).row.result.value, 500);
    cr_expect_eq(fake.programs_started, 6);
}

Test(new_programs, a_profiler_gets_one)
{
    trial_sampling.once = true;
    cr_expect_eq(one_trial(UNIT_MS, measure_contexts).row.result.value, 100);
    cr_expect_eq(fake.programs_started, 1);
}

Test(new_programs, a_quick_run_gets_one_and_claims_no_interval)
{
    trial_sampling.quick = true;
    const struct estimate result = one_trial(UNIT_MS, measure_contexts).row.result;
    cr_expect(result.value == 100 && isnan(result.low) && isnan(result.high));
    cr_expect_eq(fake.programs_started, 1);
}

Test(new_programs, a_card_that_admits_no_second_program_skips_the_point)
{
    fake.exclusive = true;
    EXPECT_END(one_trial(UNIT_MS, measure_contexts), OUTCOME_SKIPPED, "admits one program");
}
