#include "harness/core/base/fit.h"

enum { FEWEST_POINTS = 3 };

/* The two-sided 95% point of Student's t; beyond the table, its series in 1/freedom. */
static double student_t(size_t freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    const double f = (double)freedom;
    return freedom <= 5 ? table[freedom - 1]
                        : 1.96 + 2.372 / f + 2.823 / (f * f) + 2.56 / (f * f * f);
}

double line_at(struct line line, double x)
{
    return line.intercept.value + line.slope.value * x;
}

static double squared_residuals(struct line line, const double *x, const double *y, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(y[i] - line_at(line, x[i]), 2);
    return sum;
}

static struct estimate with_margin(double value, double margin)
{
    return (struct estimate){value, value - margin, value + margin};
}

struct line fit_line(const double *x, const double *y, size_t count)
{
    const double n = (double)count;
    double mean_x = 0, mean_y = 0, spread = 0, covariance = 0;
    for (size_t i = 0; i < count; i++) {
        mean_x += (x[i] - mean_x) / (double)(i + 1);
        mean_y += (y[i] - mean_y) / (double)(i + 1);
    }
    for (size_t i = 0; i < count; i++) {
        spread += (x[i] - mean_x) * (x[i] - mean_x);
        covariance += (x[i] - mean_x) * (y[i] - mean_y);
    }
    if (count < FEWEST_POINTS || !(spread > 0))
        return (struct line){NO_ESTIMATE, NO_ESTIMATE};

    const double slope = covariance / spread, intercept = mean_y - slope * mean_x;
    const struct line line = {estimate_exact(intercept), estimate_exact(slope)};
    const double scatter =
        student_t(count - 2) * sqrt(squared_residuals(line, x, y, count) / (n - 2));
    return (struct line){with_margin(intercept, scatter * sqrt(1 / n + mean_x * mean_x / spread)),
                         with_margin(slope, scatter / sqrt(spread))};
}

struct knee fit_knee(const double *x, const double *y, size_t count, double steeper)
{
    const struct knee none = {.before = fit_line(x, y, count), .after = {NO_ESTIMATE, NO_ESTIMATE}};
    struct knee best = none;
    /* Two lines always fit a little better than one: ask for much better. */
    double least = squared_residuals(none.before, x, y, count) / 4;
    for (size_t split = FEWEST_POINTS; split + FEWEST_POINTS <= count; split++) {
        const struct knee knee = {true, split - 1, fit_line(x, y, split),
                                  fit_line(x + split, y + split, count - split)};
        const double residuals = squared_residuals(knee.before, x, y, split) +
                                 squared_residuals(knee.after, x + split, y + split, count - split);
        /* A point on both lines belongs to the first, whatever the rounding. */
        if (residuals <= least + 1e-9) {
            least = residuals;
            best = knee;
        }
    }
    const bool clear = best.found && best.after.slope.low > best.before.slope.high &&
                       best.after.slope.value >= steeper * best.before.slope.value;
    return clear ? best : none;
}
