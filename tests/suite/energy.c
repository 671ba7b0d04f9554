#include "tests/suite/one_trial.h"

TestSuite(energy, .init = open_fake, .fini = close_fake);

enum { RUN_US = 500, OPERATIONS = 1000000000 };

static double run_evenly(const void *args)
{
    (void)args;
    return RUN_US;
}

static void rest(struct trial *trial, const void *time_us)
{
    trial_rest(trial, *(const double *)time_us);
}

static double rest_us;

static void measure(struct trial *trial, struct point point)
{
    (void)point;
    static const struct fake_kernel kernel = {run_evenly};
    trial_measure(trial,
                  &(struct measurement){
                      .launch = &(struct launch){.kernel = &kernel, .blocks = 1, .threads = 1},
                      .prepare = rest,
                      .context = &rest_us,
                      .amount = OPERATIONS,
                      .verify = accept_anything});
}

static void expect_the_fakes_energy(void)
{
    const double expected_pj = (FAKE_POWER_W - FAKE_IDLE_W) * 1e6 * RUN_US / OPERATIONS;
    const struct one_trial trial = one_trial(UNIT_PJ, measure);
    cr_assert_eq(trial.outcome, OUTCOME_DONE, "%s", trial.why.message);
    cr_expect_float_eq(trial.row.result.value, expected_pj, 0.002 * expected_pj);
}

Test(energy, is_what_the_work_adds_to_idle_however_often_the_counter_steps)
{
    static const double steps_us[] = {10e3, 31e3, 96e3, 300e3, 920e3};
    for (size_t i = 0; i < COUNT_OF(steps_us); i++) {
        fake.energy_step_us = steps_us[i];
        expect_the_fakes_energy();
    }
}

Test(energy, rests_between_runs_do_not_change_it)
{
    rest_us = 3 * RUN_US;
    expect_the_fakes_energy();
}

Test(energy, a_burst_that_ends_on_a_late_answer_is_repeated)
{
    expect_the_fakes_energy();
    /* The step before the burst, the one within it, and the one after it. */
    fake.late_energy_step = 3;
    expect_the_fakes_energy();
    cr_expect_eq(fake.late_energy_step, 0);
}

Test(energy, a_counter_that_is_missing_or_stands_still_skips_the_point)
{
    fake.energy_step_us = 1e12;
    EXPECT_END(one_trial(UNIT_PJ, measure), OUTCOME_SKIPPED, "stands still");
    fake.without_nvml = true;
    EXPECT_END(one_trial(UNIT_PJ, measure), OUTCOME_SKIPPED, "no energy counter");
}

Test(energy, idle_power_is_read_again_for_every_second_point)
{
    double took_us[4];
    for (size_t i = 0; i < COUNT_OF(took_us); i++) {
        const double start_us = fake.now_us;
        expect_the_fakes_energy();
        took_us[i] = fake.now_us - start_us;
    }
    cr_expect_float_eq(took_us[2], took_us[1] + fake.energy_step_us, 5e3);
    cr_expect_float_eq(took_us[3], took_us[1], 5e3);
}
