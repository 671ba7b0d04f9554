#include "harness/core/base/stats.h"

#include <stdlib.h>

static const double TAIL = 0.025;

struct estimate estimate_exact(double value)
{
    return (struct estimate){value, value, value};
}

struct estimate estimate_ratio(struct estimate numerator, struct estimate denominator)
{
    if (!(denominator.value > 0))
        return NO_ESTIMATE;
    return (struct estimate){numerator.value / denominator.value, numerator.low / denominator.high,
                             denominator.low > 0 ? numerator.high / denominator.low : NO_VALUE};
}

struct estimate estimate_difference(struct estimate a, struct estimate b)
{
    return (struct estimate){a.value - b.value, a.low - b.high, a.high - b.low};
}

struct estimate estimate_scale(struct estimate estimate, double factor)
{
    const double low = estimate.low * factor, high = estimate.high * factor;
    return (struct estimate){estimate.value * factor, factor < 0 ? high : low,
                             factor < 0 ? low : high};
}

struct estimate estimate_with_loop_overhead(struct estimate cycles)
{
    const double most_share = 0.02, whole = round(cycles.value);
    if (fabs(cycles.value - whole) > most_share * whole)
        return cycles;
    /* An end that is NAN is unbounded, and stays so. */
    return (struct estimate){cycles.value, whole < cycles.low ? whole : cycles.low,
                             whole > cycles.high ? whole : cycles.high};
}

static int compare_values(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_values(double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, compare_values);
}

double sorted_quantile(const double *sorted, size_t count, double quantile)
{
    if (count == 0)
        return NO_VALUE;
    const double position = quantile * (double)(count - 1);
    const size_t below = (size_t)position;
    if (below + 1 == count)
        return sorted[below];
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

/* The largest k for which fewer than k of the samples fall below the quantile at most 2.5% of the
 * time. In logarithms, since the first binomial terms underflow for thousands of samples. */
static size_t bounding_rank(size_t count, double quantile)
{
    double log_term = (double)count * log1p(-quantile), total = 0;
    for (size_t k = 0; k < count; k++) {
        total += exp(log_term);
        if (total > TAIL)
            return k;
        log_term += log((double)(count - k) / (double)(k + 1) * quantile / (1 - quantile));
    }
    return count;
}

struct estimate quantile_estimate(const double *sorted, size_t count, double quantile)
{
    const size_t from_below = bounding_rank(count, quantile);
    const size_t from_above = bounding_rank(count, 1 - quantile);
    struct estimate estimate = {sorted_quantile(sorted, count, quantile), NO_VALUE, NO_VALUE};
    if (from_below > 0 && from_above > 0) {
        estimate.low = sorted[from_below - 1];
        estimate.high = sorted[count - from_above];
    }
    return estimate;
}

size_t samples_to_bound(double quantile)
{
    return (size_t)ceil(log(TAIL) / log(fmax(quantile, 1 - quantile)));
}

struct estimate median_of(double *values, size_t count)
{
    sort_values(values, count);
    struct estimate median = quantile_estimate(values, count, 0.5);
    if (count > 0 && isnan(median.low)) {
        median.low = values[0];
        median.high = values[count - 1];
    }
    return median;
}

double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

struct estimate estimate_sum(struct estimate a, struct estimate b)
{
    return (struct estimate){a.value + b.value, a.low + b.low, a.high + b.high};
}
