#include "harness/core/base/stats.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/random.h"

#include <criterion/criterion.h>

static double *ranks(size_t count)
{
    static double values[20000];
    for (size_t i = 0; i < count; i++)
        values[i] = (double)i + 1;
    return values;
}

Test(stats, quantiles_interpolate)
{
    const double sorted[] = {1, 2, 4, 8};
    cr_expect_eq(sorted_quantile(sorted, 4, 0), 1);
    cr_expect_eq(sorted_quantile(sorted, 4, 0.25), 1.75);
    cr_expect_eq(sorted_quantile(sorted, 4, 0.5), 3);
    cr_expect_eq(sorted_quantile(sorted, 4, 1), 8);
    cr_expect_eq(sorted_quantile(sorted, 1, 0.9), 1);
    cr_expect(isnan(sorted_quantile(sorted, 0, 0.5)));
}

Test(stats, the_medians_interval_has_the_ranks_of_the_sign_test)
{
    static const double known[][3] = {{6, 1, 6},   {7, 1, 7},     {10, 2, 9},
                                      {20, 6, 15}, {100, 40, 61}, {10000, 4902, 5099}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const size_t count = (size_t)known[i][0];
        const struct estimate median = quantile_estimate(ranks(count), count, 0.5);
        cr_expect(median.low == known[i][1] && median.high == known[i][2], "%zu: %g to %g", count,
                  median.low, median.high);
    }
}

Test(stats, a_quantile_is_bounded_from_exactly_as_many_samples_as_promised)
{
    static const double quantiles[] = {0.01, 0.5, 0.9, 0.99, 0.999};
    for (size_t i = 0; i < COUNT_OF(quantiles); i++) {
        const size_t count = samples_to_bound(quantiles[i]);
        cr_expect(!isnan(quantile_estimate(ranks(count), count, quantiles[i]).high));
        cr_expect(isnan(quantile_estimate(ranks(count), count - 1, quantiles[i]).high));
    }
}

Test(stats, intervals_hold_the_truth_of_a_skewed_distribution_95_times_in_100)
{
    enum { TRIALS = 1000, SAMPLES = 200 };
    static const double quantiles[] = {0.5, 0.9};
    struct random random = {1};
    unsigned held[COUNT_OF(quantiles)] = {0};
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        double values[SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++)
            values[i] = -log(1 - random_unit(&random));
        sort_values(values, SAMPLES);
        for (size_t i = 0; i < COUNT_OF(quantiles); i++) {
            const struct estimate estimate = quantile_estimate(values, SAMPLES, quantiles[i]);
            const double truth = -log(1 - quantiles[i]);
            held[i] += estimate.low <= truth && truth <= estimate.high;
        }
    }
    for (size_t i = 0; i < COUNT_OF(quantiles); i++)
        cr_expect(held[i] >= 940 && held[i] <= 985, "%u", held[i]);
}

Test(stats, the_range_stands_in_for_the_interval_of_few_values)
{
    const struct estimate median = median_of((double[]){9, 1, 1e9}, 3);
    cr_expect(median.value == 9 && median.low == 1 && median.high == 1e9);
    cr_expect(isnan(median_of(NULL, 0).value));
}

static bool is(struct estimate estimate, double value, double low, double high)
{
    return estimate.value == value && estimate.low == low && estimate.high == high;
}

Test(stats, arithmetic_takes_the_worst_ends)
{
    const struct estimate a = {12, 10, 16}, b = {4, 2, 5};
    cr_expect(is(estimate_ratio(a, b), 3, 2, 8));
    cr_expect(is(estimate_difference(a, b), 8, 5, 14));
    cr_expect(is(estimate_scale(b, -2), -8, -10, -4));
    cr_expect(isnan(estimate_ratio(a, estimate_exact(0)).value));
    cr_expect(isnan(estimate_ratio(a, NO_ESTIMATE).value));
    cr_expect(isnan(estimate_ratio(a, (struct estimate){1, -1, 3}).high));
}

Test(random, is_splitmix64)
{
    struct random random = {0};
    cr_expect_eq(random_next(&random), UINT64_C(0xE220A8397B1DCDAF));
    cr_expect_eq(random_next(&random), UINT64_C(0x6E789E6AA1B965F4));
}

Test(random, draws_evenly_below_a_bound)
{
    enum { BOUND = 7, EACH = 10000 };
    struct random random = {5};
    unsigned counts[BOUND + 1] = {0};
    for (unsigned i = 0; i < BOUND * EACH; i++)
        counts[random_below(&random, BOUND)]++;
    for (size_t i = 0; i < BOUND; i++)
        cr_expect_float_eq((double)counts[i], EACH, 400);
    cr_expect_eq(counts[BOUND], 0);
}
