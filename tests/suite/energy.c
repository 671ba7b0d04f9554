#include "tests/suite/one_trial.h"

TestSuite(energy, .init = open_fake, .fini = close_fake);

enum { RUN_US = 500, OPERATIONS = 1000000000 };

static bool is_extra_precise;

static double run_evenly(const void *args)
{
    (void)args;
    return RUN_US;
}

static void measure(struct trial *trial, struct point point)
{
    (void)point;
    static const struct fake_kernel kernel = {run_evenly};
    trial_measure(trial,
                  &(struct measurement){
                      .launch = &(struct launch){.kernel = &kernel, .blocks = 1, .threads = 1},
                      .amount = OPERATIONS,
                      .is_extra_precise = is_extra_precise,
                      .verify = accept_anything});
}

static void expect_energy_at(double power_w)
{
    const double expected_pj = (power_w - FAKE_IDLE_W) * 1e6 * RUN_US / OPERATIONS;
    const struct one_trial trial = one_trial(UNIT_PJ, measure);
    cr_assert_eq(trial.outcome, OUTCOME_DONE, "%s", trial.why.message);
    cr_expect_float_eq(trial.row.result.value, expected_pj, 0.002 * expected_pj);
}

Test(energy, is_what_the_work_adds_to_idle_however_often_the_counter_steps)
{
    static const double steps_us[] = {10e3, 31e3, 96e3, 300e3, 920e3};
    for (size_t i = 0; i < COUNT_OF(steps_us); i++) {
        fake.energy_step_us = steps_us[i];
        expect_energy_at(FAKE_POWER_W);
    }
}

Test(energy, the_power_reading_counts_only_where_the_counter_bears_it_out)
{
    fake.instant_power_w = 1.02 * FAKE_POWER_W;
    expect_energy_at(fake.instant_power_w);
    fake.instant_power_w = 0.9 * FAKE_POWER_W;
    expect_energy_at(FAKE_POWER_W);
}

Test(energy, a_precise_point_is_the_mean_of_three_readings)
{
    is_extra_precise = true;
    fake.instant_power_w = FAKE_POWER_W;
    /* After the one reading when idle: too high, too low and too high. */
    fake.instant_error_w = 0.03 * FAKE_POWER_W;
    expect_energy_at(1.01 * FAKE_POWER_W);
}

Test(energy, the_first_100_ms_of_a_load_do_not_count)
{
    fake.energy_step_us = 31e3;
    /* This opens the card, which is work too. */
    expect_energy_at(FAKE_POWER_W);
    fake.unnoticed_until_us = fake.busy_us + 100e3;
    expect_energy_at(FAKE_POWER_W);
}

Test(energy, a_counter_that_is_missing_or_stands_still_skips_the_point)
{
    fake.energy_step_us = 1e12;
    EXPECT_END(one_trial(UNIT_PJ, measure), OUTCOME_SKIPPED, "stands still");
    fake.without_nvml = true;
    EXPECT_END(one_trial(UNIT_PJ, measure), OUTCOME_SKIPPED, "no energy counter");
}

Test(energy, idle_power_is_read_again_once_it_is_old)
{
    expect_energy_at(FAKE_POWER_W);
    fake.extra_idle_w = 20;
    fake.now_us += 2e6;
    expect_energy_at(FAKE_POWER_W);
}

Test(energy, what_the_program_before_left_behind_does_not_count)
{
    static const double raised_us[] = {0.4e6, 3.1e6};
    for (size_t i = 0; i < COUNT_OF(raised_us); i++) {
        close_fake();
        open_fake();
        fake.raised_until_us = fake.now_us + raised_us[i];
        fake.energy_step_us = 100e3;
        expect_energy_at(FAKE_POWER_W);
    }
}
