#pragma once

#include <math.h>
#include <stddef.h>

#define NO_VALUE ((double)NAN)

/* A value with its 95% interval. What was not measured is NAN, and so is all that follows from it.
 */
struct estimate {
    double value, low, high;
};

#define NO_ESTIMATE ((struct estimate){NO_VALUE, NO_VALUE, NO_VALUE})

/* An estimate with no interval of its own, such as a position on an axis. */
struct estimate estimate_exact(double value);
/* These bound the result by the worst ends of both intervals. A ratio wants positive operands. */
struct estimate estimate_ratio(struct estimate numerator, struct estimate denominator);
struct estimate estimate_difference(struct estimate a, struct estimate b);
struct estimate estimate_scale(struct estimate estimate, double factor);
struct estimate estimate_sum(struct estimate a, struct estimate b);
/* For a count of cycles that is whole but for the loop and the clock readings around it. Those add
 * the same to every sample, so the samples' interval misses the truth. This one also holds the
 * nearest whole number, if that is within the 2% which they can explain. */
struct estimate estimate_with_loop_overhead(struct estimate cycles);

void sort_values(double *values, size_t count);
double sorted_quantile(const double *sorted, size_t count, double quantile);

/* The interval is a pair of order statistics, so it assumes nothing of the distribution. Its ends
 * are NAN below samples_to_bound(quantile). */
struct estimate quantile_estimate(const double *sorted, size_t count, double quantile);
size_t samples_to_bound(double quantile);

/* Sorts the values. With too few for a 95% interval, their whole range stands in. */
struct estimate median_of(double *values, size_t count);
double mean_of(const double *values, size_t count);
