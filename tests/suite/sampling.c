#include "harness/core/base/random.h"
#include "tests/suite/one_trial.h"

TestSuite(sampling, .init = open_fake, .fini = close_fake);

/* The fake's events add 2 us to each. */
static double launch_us = 98, first_launch_us, spread_us;
static struct measurement wanted;
static uint64_t *cycles;

static double run_timed(const void *args)
{
    (void)args;
    static struct random random;
    *cycles = 3960;
    return fake.launches == 1 && first_launch_us > 0 ? first_launch_us
                                                     : launch_us + spread_us * random_unit(&random);
}

static void measure_wanted(struct trial *trial, struct point point)
{
    (void)point;
    static const struct fake_kernel kernel = {run_timed};
    const struct launch launch = {.kernel = &kernel, .args = NULL, .blocks = 1, .threads = 1};
    struct measurement measurement = wanted;
    measurement.launch = &launch;
    measurement.cycles = cycles = trial_buffer(trial, sizeof *cycles);
    measurement.verify = accept_anything;
    trial_measure(trial, &measurement);
}

static struct row sampled(enum unit unit, struct measurement measurement)
{
    wanted = measurement;
    const struct one_trial trial = one_trial(unit, measure_wanted);
    cr_assert_eq(trial.outcome, OUTCOME_DONE, "%s", trial.why.message);
    return trial.row;
}

static double result_of(enum unit unit, enum timer timer, double amount)
{
    return sampled(unit, (struct measurement){.timer = timer, .amount = amount}).result.value;
}

Test(sampling, every_timer_gives_every_unit)
{
    cr_expect_float_eq(result_of(UNIT_US, TIMER_EVENTS, 0), 100, 1e-9);
    cr_expect_float_eq(result_of(UNIT_NS, TIMER_EVENTS, 50), 2000, 1e-6);
    cr_expect_float_eq(result_of(UNIT_MS, TIMER_HOST, 0), 0.098, 1e-4);
    cr_expect_float_eq(result_of(UNIT_GB_PER_S, TIMER_EVENTS, 3e8), 3000, 1e-6);
    cr_expect_float_eq(result_of(UNIT_CYCLES, TIMER_EVENTS, 0), 100 * 1980, 10);
    cr_expect_float_eq(result_of(UNIT_CYCLES, TIMER_CYCLES, 10), 396, 1e-9);
    cr_expect_float_eq(result_of(UNIT_NS, TIMER_CYCLES, 0), 2000, 0.1);
    cr_expect_float_eq(result_of(UNIT_GFLOP_PER_S, TIMER_CYCLES, 8000), 4, 1e-3);
}

Test(sampling, operations_a_cycle_are_a_rate_by_the_kernels_clock_or_by_the_cards)
{
    cr_expect_float_eq(result_of(UNIT_OP_PER_CYCLE, TIMER_CYCLES, 64 * 3960), 64, 1e-9);
    cr_expect_float_eq(result_of(UNIT_OP_PER_CYCLE, TIMER_EVENTS, 128 * 100 * 1980), 128, 0.01);
    cr_expect(unit_is_rate(UNIT_OP_PER_CYCLE));
}

Test(sampling, the_share_of_the_peak_needs_a_peak)
{
    const struct measurement known = {.amount = 3e8, .peak = 4000};
    const struct measurement unknown = {.amount = 3e8, .peak = NO_VALUE};
    cr_expect_float_eq(sampled(UNIT_GB_PER_S, known).pct_of_peak, 75, 1e-9);
    cr_expect(isnan(sampled(UNIT_GB_PER_S, unknown).pct_of_peak));
}

static void dawdle(struct trial *trial, const void *context)
{
    (void)trial, (void)context;
    fake.now_us += 500;
}

Test(sampling, neither_the_warm_up_nor_the_preparation_is_timed)
{
    first_launch_us = 5000;
    const struct row row = sampled(UNIT_US, (struct measurement){.prepare = dawdle});
    cr_expect_eq(row.samples, 7);
    cr_expect_eq(fake.launches, 8);
    cr_expect_float_eq(row.result.high, 100, 1e-9);
}

static double half_width(struct row row)
{
    return (row.result.high - row.result.low) / 2 / row.result.value;
}

Test(sampling, goes_on_until_the_interval_is_as_narrow_as_asked)
{
    spread_us = 5;
    const struct row usual = sampled(UNIT_US, (struct measurement){.amount = 0});
    cr_expect_leq(half_width(sampled(UNIT_US, (struct measurement){.is_extra_precise = true})),
                  0.0025);
    trial_sampling.precision = 0.001;
    const struct row fine = sampled(UNIT_US, (struct measurement){.amount = 0});
    cr_expect(half_width(usual) > 0.0025 && half_width(usual) <= 0.005);
    cr_expect_leq(half_width(fine), 0.001);
    cr_expect_gt(fine.samples, 5 * usual.samples);
    cr_expect_float_eq(fine.result.value, 102.5, 0.3);
    cr_expect_float_eq(fine.upper_quartile - fine.lower_quartile, 2.5, 0.3);
}

Test(sampling, gives_up_on_a_wild_point_and_keeps_its_wide_interval)
{
    spread_us = 1000;
    const struct row row = sampled(UNIT_US, (struct measurement){.amount = 0});
    cr_expect_gt(half_width(row), 0.05);
    cr_expect_lt(row.samples, 100);
}

Test(sampling, slow_work_gets_three_samples)
{
    launch_us = 80e3;
    cr_expect_eq(sampled(UNIT_US, (struct measurement){.amount = 0}).samples, 3);
}

Test(sampling, a_tail_gets_the_samples_that_bound_it)
{
    spread_us = 100;
    const struct row row = sampled(UNIT_US, (struct measurement){.quantile = 0.999});
    cr_expect_geq(row.samples, 3688);
    cr_expect(row.result.low <= 199.9 && row.result.high >= 199.9 && row.result.low > 199);
}

Test(sampling, once_is_one_launch)
{
    trial_sampling.once = true;
    cr_expect_eq(sampled(UNIT_US, (struct measurement){.amount = 0}).samples, 1);
    cr_expect_eq(fake.launches, 1);
}

static void measure_no_cycles(struct trial *trial, struct point point)
{
    (void)point;
    trial_measure(trial, &(struct measurement){.timer = TIMER_CYCLES,
                                               .work = accept_anything,
                                               .cycles = trial_buffer(trial, sizeof(uint64_t)),
                                               .verify = accept_anything});
}

Test(sampling, a_kernel_that_stores_no_cycles_does_not_pass_on_the_last_points)
{
    cr_expect_eq(result_of(UNIT_CYCLES, TIMER_CYCLES, 0), 3960);
    EXPECT_END(one_trial(UNIT_CYCLES, measure_no_cycles), OUTCOME_FAILED,
               "did not store its count");
}
