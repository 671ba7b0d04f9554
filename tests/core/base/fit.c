#include "harness/core/base/fit.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/random.h"

#include <criterion/criterion.h>

enum { POINTS = 31 };

static double x[POINTS], y[POINTS];
static struct random draws = {3};

static double gaussian(void)
{
    const double radius = sqrt(-2 * log(1 - random_unit(&draws)));
    return radius * cos(2 * M_PI * random_unit(&draws));
}

/* 100 + 3x, and `later_slope` beyond x = knee. */
static void plant(double knee, double later_slope, double noise)
{
    for (size_t i = 0; i < POINTS; i++) {
        x[i] = (double)i + 1;
        y[i] = 100 + 3 * fmin(x[i], knee) + later_slope * fmax(0, x[i] - knee) + noise * gaussian();
    }
}

Test(fit, finds_a_planted_line_also_far_from_the_origin)
{
    plant(POINTS, 0, 0);
    const struct line line = fit_line(x, y, POINTS);
    cr_expect_float_eq(line.slope.low, 3, 1e-9);
    cr_expect_float_eq(line.intercept.high, 100, 1e-9);
    cr_expect_float_eq(line_at(line, 50), 250, 1e-9);
    for (size_t i = 0; i < POINTS; i++)
        x[i] += 1e9;
    cr_expect_float_eq(fit_line(x, y, POINTS).slope.value, 3, 1e-6);
}

static bool holds(struct estimate estimate, double truth)
{
    return estimate.low <= truth && truth <= estimate.high;
}

Test(fit, a_lines_intervals_hold_the_truth_95_times_in_100)
{
    enum { TRIALS = 2000 };
    static const size_t counts[] = {3, 5, 8, POINTS};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        double slopes = 0, intercepts = 0;
        for (unsigned trial = 0; trial < TRIALS; trial++) {
            plant(POINTS, 0, 2);
            const struct line line = fit_line(x, y, counts[i]);
            slopes += holds(line.slope, 3);
            intercepts += holds(line.intercept, 100);
        }
        cr_expect_float_eq(slopes / TRIALS, 0.95, 0.015);
        cr_expect_float_eq(intercepts / TRIALS, 0.95, 0.015);
    }
}

Test(fit, gives_no_line_where_the_points_decide_none)
{
    plant(POINTS, 0, 0);
    cr_expect(isnan(fit_line(x, y, 0).slope.value));
    cr_expect(isnan(fit_line(x, y, 2).slope.value));
    cr_expect(isnan(fit_line((double[]){4, 4, 4}, y, 3).slope.value));
    y[5] = NO_VALUE;
    cr_expect(isnan(fit_line(x, y, POINTS).slope.value));
    cr_expect(!fit_knee(x, y, POINTS, 2).found);
}

Test(fit, finds_a_planted_knee_wherever_it_lies)
{
    for (unsigned at = 3; at + 3 <= POINTS; at++) {
        plant(at, 20, 0);
        const struct knee knee = fit_knee(x, y, POINTS, 2);
        cr_assert(knee.found, "at %u", at);
        cr_expect_eq(x[knee.last_before], at);
        cr_expect_float_eq(knee.before.slope.value, 3, 1e-9);
        cr_expect_float_eq(knee.after.slope.value, 20, 1e-9);
    }
    plant(16, 20, 1);
    cr_expect_float_eq(x[fit_knee(x, y, POINTS, 2).last_before], 16, 1.1);
}

Test(fit, finds_no_knee_in_a_noisy_line_or_a_gentle_bend)
{
    for (unsigned trial = 0; trial < 300; trial++) {
        plant(POINTS, 0, trial % 10);
        cr_assert(!fit_knee(x, y, POINTS, 1.5).found, "trial %u", trial);
    }
    plant(16, 4, 0);
    cr_expect(!fit_knee(x, y, POINTS, 1.5).found);
    plant(16, 0, 0);
    cr_expect(!fit_knee(x, y, POINTS, 1.5).found);
}
