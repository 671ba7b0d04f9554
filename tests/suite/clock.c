/* The SM clock as it is measured, and the peaks that follow from it. */

#include "tests/suite/one_trial.h"

TestSuite(clock, .init = open_fake, .fini = close_fake);

static double sm_mhz, peak_gflop_per_s, spent_us;

static void read_clock(struct trial *trial, struct point point)
{
    (void)point;
    const double start_us = fake.now_us;
    sm_mhz = trial_sm_mhz(trial);
    peak_gflop_per_s = trial_peak_gop_per_s(trial, ARITHMETIC_FP32);
    spent_us += fake.now_us - start_us;
    device_read_sensors(trial->device);
    trial_skip(trial, "the clock was all");
}

Test(clock, a_card_over_its_stated_clock_has_its_peak_at_the_true_one)
{
    fake.cards[0] = fake_rtx_4090;
    fake.boost = 1.2;
    one_trial(UNIT_NS, read_clock);
    cr_expect_float_eq(sm_mhz, 3024, 0.1);
    cr_expect_float_eq(peak_gflop_per_s, 2 * 128 * 128 * 3.024, 5);
}

Test(clock, is_within_a_thousandth_although_events_count_half_microseconds)
{
    fake.timer_step_us = 0.5;
    for (unsigned i = 0; i < 200; i++) {
        fake.boost = 1 + i / 997.0;
        fake.now_us += 1e6 + i / 7.0;
        one_trial(UNIT_NS, read_clock);
        cr_assert_float_eq(sm_mhz / (1980 * fake.boost), 1, 0.001, "%g MHz", sm_mhz);
    }
}

Test(clock, costs_a_twentieth_of_the_time_at_most)
{
    for (unsigned i = 0; i < 1000; i++) {
        fake.now_us += 1000;
        one_trial(UNIT_NS, read_clock);
    }
    cr_expect_lt(spent_us, 50e3);
}

Test(clock, is_measured_again_as_soon_as_nvml_shows_a_change)
{
    one_trial(UNIT_NS, read_clock);
    one_trial(UNIT_NS, read_clock);
    fake.boost = 0.9;
    fake.now_us += 30e3;
    one_trial(UNIT_NS, read_clock);
    one_trial(UNIT_NS, read_clock);
    cr_expect_float_eq(sm_mhz, 1782, 0.1);
}
