/* The real experiments' fits, on planted results. Those of the caches are in cache_fits.c. */

#include "bench/offload/prediction_programs.h"
#include "tests/bench/planted.h"

#include <criterion/criterion.h>

static double one_core_as_predicted(const struct experiment *experiment, struct row *row)
{
    row->details[detail_index(experiment, "predicted_ns")] = 100;
    return is_variant(experiment, row, "cpu-core") ? 100 : 200;
}

static double one_core_fails(const struct experiment *experiment, struct row *row)
{
    const double time_ns = one_core_as_predicted(experiment, row);
    return is_variant(experiment, row, "cpu-core") ? NO_VALUE : time_ns;
}

Test(fits, the_cpu_is_not_judged_without_its_single_core)
{
    cr_expect_eq(fitted("prediction", one_core_as_predicted, "prediction_cpu_error_pct"), 50);
    cr_expect_eq(fitted("prediction", one_core_as_predicted, "prediction_wrong_picks"), 0);
    cr_expect(isnan(fitted("prediction", one_core_fails, "prediction_cpu_error_pct")));
    cr_expect(isnan(fitted("prediction", one_core_fails, "prediction_wrong_picks")));
    cr_expect_eq(fitted("prediction", one_core_fails, "prediction_error_pct"), 50);
}

/* Held-out programs take 110 ns, and 200 at their largest. The others are far off. */
static double held_out_near(const struct experiment *experiment, struct row *row)
{
    row->details[detail_index(experiment, "predicted_ns")] = 99;
    row->details[detail_index(experiment, "predicted_low_ns")] = 80;
    row->details[detail_index(experiment, "predicted_high_ns")] = 120;
    return !program_is_held_out((size_t)row->point.keys[0]) ? 1e6
           : row->point.keys[1] == LARGE                    ? 200
                                                            : 110;
}

Test(fits, only_held_out_programs_count_towards_the_error_and_the_range)
{
    cr_expect_float_eq(fitted("prediction", held_out_near, "prediction_error_pct"), 10, 1e-9);
    cr_expect_float_eq(fitted("prediction", held_out_near, "prediction_worst_error_pct"), 50.5,
                       1e-9);
    cr_expect_float_eq(fitted("prediction", held_out_near, "prediction_resident_q3_error_pct"),
                       50.5, 1e-9);
    cr_expect_eq(fitted("prediction", held_out_near, "prediction_programs"), HELD_OUT_PROGRAMS);
    cr_expect_eq(fitted("prediction", held_out_near, "prediction_range_ratio"), 1.5);
    const double inside = fitted("prediction", held_out_near, "prediction_in_range_pct");
    cr_expect(inside > 50 && inside < 75, "%g", inside);
    cr_expect_eq(fitted_on("prediction", true, held_out_near, "prediction_in_range_pct").value,
                 100);
}

/* 10 GB/s over the bus and 1000 within the card, or twice that where L2 holds most of the copy. */
static double large_l2(const struct experiment *experiment, struct row *row)
{
    const double bytes = row->point.keys[1], latency_ns = 5000;
    const double gb_per_s = !is_variant(experiment, row, "d2d") ? 10
                            : bytes <= 64 * MIB                 ? 2000
                                                                : 1000;
    return bytes / (latency_ns + bytes / gb_per_s);
}

Test(fits, a_large_l2_does_not_pass_for_the_memory_of_the_card)
{
    cr_expect_float_eq(fitted("transfer", large_l2, "bus_slowdown"), 100, 0.1);
    cr_expect_float_eq(fitted_on("transfer", true, large_l2, "bus_slowdown").value, 100, 0.1);
    cr_expect_float_eq(fitted("transfer", large_l2, "pinned_h2d_gb_per_s"), 10, 0.01);
}

/* A tiny copy waits a second for its turn on the card. */
static double beside_another_job(const struct experiment *experiment, struct row *row)
{
    const double bytes = row->point.keys[1];
    return bytes <= KIB ? bytes / 1e9 : large_l2(experiment, row);
}

Test(fits, a_latency_longer_than_a_large_copy_gives_no_rate)
{
    cr_expect(isnan(fitted_on("transfer", true, beside_another_job, "pinned_h2d_gb_per_s").value));
}

Test(fits, a_bandwidth_from_one_size_keeps_the_interval_of_its_samples)
{
    const struct estimate rate = fitted_on("transfer", true, large_l2, "pinned_h2d_gb_per_s");
    cr_expect_float_eq(rate.value, 10, 0.01);
    cr_expect_float_eq(rate.high - rate.low, 0.2, 0.01);
}

static double true_fetch_bytes, creep;

/* Beyond the fetch, the cost still rises by `creep` of what the stride adds. */
static double strided(const struct experiment *experiment, struct row *row)
{
    (void)experiment;
    const double pitch = row->point.keys[0] * fmax(1, row->point.keys[1]);
    return 3000 * row->point.keys[0] /
           (fmin(pitch, true_fetch_bytes) + creep * fmax(0, pitch - true_fetch_bytes));
}

Test(fits, a_flat_plateau_gives_the_size_of_a_fetch)
{
    for (unsigned bytes = 32; bytes <= 128; bytes *= 2) {
        true_fetch_bytes = bytes;
        const struct estimate fetch = fitted_on("stride", true, strided, "fetch_bytes");
        cr_expect_float_eq(fetch.value, bytes, 1e-6);
        cr_expect_float_eq(fetch.high / fetch.low, 1.04, 0.002);
    }
}

/* As on an H200, where a load costs 64 bytes at a stride of 16 and 76 at 32. */
Test(fits, a_rising_plateau_gives_both_sweeps_one_fetch_whose_interval_holds_the_true_one)
{
    true_fetch_bytes = 64;
    creep = 12.0 / 64;
    const struct estimate quick = fitted_on("stride", true, strided, "fetch_bytes");
    cr_expect_float_eq(quick.value, sqrt(64 * 76), 1e-6);
    cr_expect_eq(fitted("stride", strided, "fetch_bytes"), quick.value);
    cr_expect(quick.low < 64 && quick.low > 62 && quick.high > 76 && quick.high < 78);
}

static double five_a_step(const struct experiment *experiment, struct row *row)
{
    (void)experiment;
    return 5 * row->point.keys[0];
}

Test(fits, points_that_line_up_by_chance_keep_their_own_uncertainty)
{
    planted_interval_share = 0.1;
    const struct estimate launch = fitted_on("launch", true, five_a_step, "launch_queued_us");
    cr_expect_float_eq(launch.value, 5, 1e-9);
    cr_expect(launch.low < 4.8 && launch.low > 4.45 && launch.high > 5.2 && launch.high < 5.55,
              "%g to %g", launch.low, launch.high);
    const struct estimate level =
        fitted_on("divergence-nest", true, five_a_step, "nest_level_cycles");
    cr_expect_float_eq(level.value, 5, 1e-9);
    cr_expect(level.low < 4.93 && level.low > 4.7 && level.high > 5.07 && level.high < 5.3,
              "%g to %g", level.low, level.high);
}

/* The if starts first up to 15 lanes, or, on the other card, always. */
static bool if_always_first;

static double path_starts(const struct experiment *experiment, struct row *row)
{
    (void)experiment;
    const bool is_if = row->point.keys[2] == 0;
    return is_if == (if_always_first || row->point.keys[0] < 16) ? 20 : 2000;
}

Test(fits, the_order_of_paths_tells_the_fewer_first_from_the_if_first)
{
    for (int quick = 0; quick < 2; quick++) {
        if_always_first = false;
        cr_expect_eq(
            fitted_on("divergence-order", quick, path_starts, "order_fewer_first_pct").value, 100);
        if_always_first = true;
        cr_expect_eq(
            fitted_on("divergence-order", quick, path_starts, "order_fewer_first_pct").value, 50);
    }
}

Test(fits, points_that_are_exact_give_an_exact_constant)
{
    planted_interval_share = 0;
    const struct estimate launch = fitted_on("launch", true, five_a_step, "launch_queued_us");
    cr_expect(launch.low == 5 && launch.high == 5);
}

Test(fits, the_worst_error_is_as_uncertain_as_its_point)
{
    const struct estimate worst =
        fitted_on("prediction", false, one_core_as_predicted, "prediction_worst_error_pct");
    cr_expect_eq(worst.value, 50);
    cr_expect_float_eq(worst.high, 100 * (1 - 100 / 202.0), 1e-6);
}

static double latency_cycles;

static double one_latency(const struct experiment *experiment, struct row *row)
{
    (void)experiment, (void)row;
    return latency_cycles;
}

static struct estimate fma_latency(double cycles)
{
    planted_interval_share = 0;
    latency_cycles = cycles;
    return fitted_on("instructions", true, one_latency, "fp32_fma_latency_cycles");
}

Test(fits, a_latency_that_repeats_exactly_still_allows_for_its_loop)
{
    const struct estimate above = fma_latency(4.046875), below = fma_latency(3.99);
    cr_expect(above.value == 4.046875 && above.low == 4 && above.high == 4.046875);
    cr_expect(below.value == 3.99 && below.low == 3.99 && below.high == 4);
    /* No loop explains so much, and an interval down to 4 would hide a slower card. */
    cr_expect_eq(fma_latency(4.4).low, 4.4);
    latency_cycles = 23.1;
    cr_expect_eq(fitted_on("banks", true, one_latency, "bank_load_cycles").low, 23);
}

/* Eight stages give 2.5 times the rate of one, and the two copies 4% and 2% more. */
static double staged(const struct experiment *experiment, struct row *row)
{
    return (row->point.keys[1] == 8 ? 2500 : 1000) * (is_variant(experiment, row, "cp-async") ? 1.04
                                                      : is_variant(experiment, row, "bulk")   ? 1.02
                                                                                              : 1);
}

Test(fits, the_gain_of_an_asynchronous_copy_is_told_from_that_of_its_stages)
{
    cr_expect_float_eq(fitted("async-copy", staged, "async_copy_speedup"), 2.6, 1e-9);
    cr_expect_float_eq(fitted("async-copy", staged, "async_copy_equal_stages_speedup"), 1.04, 1e-9);
    cr_expect_float_eq(fitted("async-copy", staged, "bulk_copy_equal_stages_speedup"), 1.02, 1e-9);
}

static const char *variant_with_slow_graph = "";

/* A small kernel takes 1 us, and 0.01 us for each operation. */
static double small_kernels(const struct experiment *experiment, struct row *row)
{
    const double operations = row->point.keys[0];
    const bool slow = operations == 8 && is_variant(experiment, row, variant_with_slow_graph);
    return (is_variant(experiment, row, "chain") ? 1.01 * operations : 1 + 0.01 * operations) *
           (slow ? 1.02 : 1);
}

Test(fits, one_slow_graph_hardly_moves_the_gain_from_fusing_small_kernels)
{
    const double planted = 8.08 / 1.08;
    for (int quick = 0; quick <= 1; quick++)
        cr_expect_float_eq(fitted_on("fusion", quick, small_kernels, "fusion_small_speedup").value,
                           planted, 1e-9);
    variant_with_slow_graph = "chain";
    cr_expect_float_eq(fitted("fusion", small_kernels, "fusion_small_speedup") / planted, 1, 0.005);
    variant_with_slow_graph = "fused";
    cr_expect_float_eq(fitted("fusion", small_kernels, "fusion_small_speedup") / planted, 1, 0.005);
}
