/* The fake fails any launch beyond the card's threads or shared memory and any copy beyond its
 * buffer, and refuses memory that the card does not have. So a point that is ok has kept to them.
 */

#include "bench/experiments.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "tests/bench/hollow.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <stdlib.h>
#include <strings.h>

TestSuite(cards, .init = cr_redirect_stderr);

static void expect_points_of_all(const struct run *run, const struct card *card)
{
    const struct suite suite = all_experiments();
    for (size_t i = 0; i < suite.count; i++) {
        const char *name = suite.experiments[i]->name;
        const struct table *points = run_points(run, name);
        if (suite.experiments[i]->is_slow && text_equal(run_metadata(run, "mode"), "quick")) {
            cr_expect_null(points, "%s", name);
            continue;
        }
        cr_assert(points, "%s", name);
        const bool lacks_the_unit = (text_equal(name, "tensor") && card->architecture < 70) ||
                                    (text_equal(name, "cluster") && card->architecture < 90) ||
                                    (text_equal(name, "energy") && card->mig);
        cr_expect((rows_with(points, "status", "ok") > 0) != lacks_the_unit,
                  "%s gives no point on %s: %s", name, card->name, table_text(points, 0, "note"));
    }
    cr_expect_leq(fake.most_pinned_bytes, 1536 * MIB);
    cr_expect(fake.device_bytes == 0 && fake.pinned_bytes == 0);
}

static void expect_fits(const struct card *card)
{
    hollow_card(card);
    expect_points_of_all(hollow_run((struct request){0}), card);
    cr_expect_leq(fake.largest_request_bytes, card->memory_bytes);
}

Test(cards, a_2_gib_maxwell_with_5_sms_and_a_watchdog)
{
    expect_fits(&fake_maxwell);
}

Test(cards, a_t4)
{
    expect_fits(&fake_t4);
}

Test(cards, an_rtx_4090)
{
    expect_fits(&fake_rtx_4090);
}

Test(cards, a_mig_slice)
{
    expect_fits(&fake_mig_slice);
}

Test(cards, a_jetson)
{
    expect_fits(&fake_jetson);
}

Test(cards, a_b200)
{
    expect_fits(&fake_b200);
}

Test(cards, an_architecture_newer_than_this_program)
{
    expect_fits(&fake_future);
}

Test(cards, an_h100_with_2_gib_free)
{
    hollow_card(&fake_h100);
    fake.taken_bytes = fake_h100.memory_bytes - 2 * GIB;
    expect_points_of_all(hollow_run((struct request){0}), &fake_h100);
}

Test(cards, a_quick_run_pins_little_and_loses_no_point_for_it)
{
    hollow_card(&fake_h100);
    const struct run *run = hollow_run((struct request){.quick = true});
    cr_expect_leq(fake.most_pinned_bytes, 256 * MIB);
    const struct suite suite = all_experiments();
    for (size_t i = 0; i < suite.count; i++) {
        const struct table *points = run_points(run, suite.experiments[i]->name);
        for (size_t row = 0; points && row < table_rows(points); row++)
            EXPECT_LACKS(table_text(points, row, "note"), "host memory");
    }
}

Test(cards, sizes_shrink_on_a_card_50_times_slower)
{
    const struct suite suite = all_experiments();
    struct grants *fast = allocate(suite.count, sizeof *fast);
    hollow_card(&fake_h100);
    hollow_run((struct request){.quick = true});
    for (size_t i = 0; i < suite.count; i++)
        fast[i] = hollow_grants(suite.experiments[i]);

    hollow_card(&fake_h100);
    fake.slowness = 50;
    expect_points_of_all(hollow_run((struct request){.quick = true}), &fake_h100);
    size_t smaller = 0, shorter = 0;
    for (size_t i = 0; i < suite.count; i++) {
        const struct grants slow = hollow_grants(suite.experiments[i]);
        const char *name = suite.experiments[i]->name;
        cr_expect(slow.dram_bytes <= 8 * fake_h100.l2_bytes, "%s", name);
        cr_expect(slow.calibrated_us < 100e3, "%s", name);
        cr_expect(fast[i].rounds == 0 || slow.rounds < fast[i].rounds, "%s", name);
        smaller += slow.dram_bytes < fast[i].dram_bytes;
        shorter += slow.rounds < fast[i].rounds;
    }
    cr_expect(smaller > 0 && shorter > 0);
    free(fast);
}

Test(cards, the_ends_of_every_axis_are_measured_or_skipped)
{
    const struct suite suite = all_experiments();
    for (size_t i = 0; i < suite.count; i++) {
        const struct experiment *experiment = suite.experiments[i];
        struct request request = {.quick = true};
        words_add(&request.experiments, experiment->name);
        for (const struct axis *axis = experiment->axes;
             axis < experiment->axes + axis_count(experiment); axis++)
            if (axis->max > 0)
                words_add(&request.settings,
                          kept(text_format("%s=%.15g,%.15g", axis->name, axis->min, axis->max)));
        hollow_card(&fake_t4);
        cr_expect_eq(hollow_run(request)->points_count, 1);
        words_free(&request.experiments);
        words_free(&request.settings);
    }
}

static const struct table *points_with(const char *experiment, const char *setting)
{
    struct request request = {.quick = true};
    words_add(&request.experiments, experiment);
    words_add(&request.settings, setting);
    const struct table *points = run_points(hollow_run(request), experiment);
    words_free(&request.experiments);
    words_free(&request.settings);
    return points;
}

/* The fake's work takes the same time at any clock, so only the peaks move. */
Test(cards, arithmetic_peaks_follow_a_clock_20_percent_over_the_stated_one)
{
    hollow_card(&fake_rtx_4090);
    fake.boost = 1.2;
    const struct run *run = hollow_run((struct request){.quick = true});
    const double fp32_peak = 2 * 128 * 128 * 3.024;
    cr_expect_str_eq(run_metadata(run, "sm_mhz"), "2520");
    cr_expect_str_eq(run_metadata(run, "measured_sm_mhz"), "3024");
    cr_expect_float_eq(parse_number(run_metadata(run, "peak_fp32_gflop_per_s")), fp32_peak, 1);
    const struct {
        const char *experiment, *result;
        double peak;
    } firsts[] = {{"roofline", "gop_per_s", fp32_peak},
                  {"reuse", "gflop_per_s", fp32_peak},
                  {"tail-cure", "gop_per_s", fp32_peak / 2}};
    for (size_t i = 0; i < COUNT_OF(firsts); i++) {
        const struct table *points = run_points(run, firsts[i].experiment);
        cr_expect_float_eq(100 * table_number(points, 0, firsts[i].result) /
                               table_number(points, 0, "pct_of_peak"),
                           firsts[i].peak, 1, "%s", firsts[i].experiment);
    }
    struct constants constants = run_constants(run);
    const struct constant *fp32 = constants_find(&constants, "fp32_gflop_per_s");
    cr_expect_float_eq(100 * fp32->estimate.value / fp32->pct_of_peak, fp32_peak, 1);
    constants_free(&constants);
}

static void expect_no_truths(const struct table *table)
{
    for (size_t i = 0; i < table->cell_count; i++) {
        const char *cell = table->cells[i] ? table->cells[i] : "";
        const char *key = table_text(table, i / table->column_count, "key");
        if (strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0)
            cr_expect(
                words_have(WORDS("complete", "ecc", "mig", "mps", "integrated", "watchdog"), key),
                "%s %s is %s", table->names[i % table->column_count], key, cell);
    }
}

/* It would save true as WAHR. */
Test(cards, nothing_is_written_that_a_spreadsheet_translates_but_the_six_released_flags)
{
    hollow_card(&fake_h100);
    const struct run *run = hollow_run((struct request){.quick = true});
    expect_no_truths(&run->metadata);
    expect_no_truths(&run->summary);
    for (size_t i = 0; i < run->points_count; i++)
        expect_no_truths(&run->points[i].table);
}

static void expect_the_constants_of_an_h100(size_t l2_bytes)
{
    hollow_card(&fake_h100);
    const struct run *usual = hollow_run((struct request){.quick = true});
    struct card card = fake_h100;
    card.l2_bytes = l2_bytes;
    card.memory_bytes = 186 * GIB;
    hollow_card(&card);
    const struct run *large = hollow_run((struct request){.quick = true});
    for (size_t row = 0; row < table_rows(&usual->summary); row++) {
        const char *name = table_text(&usual->summary, row, "name");
        cr_expect(!isnan(written_constant(large, name)), "%s is lost", name);
    }
}

Test(cards, an_l2_over_128_mib_costs_a_quick_run_no_constant)
{
    expect_the_constants_of_an_h100(130 * MIB);
    expect_the_constants_of_an_h100(320 * MIB);
}

Test(cards, a_quick_run_prices_instructions_atomics_and_fixed_costs)
{
    static const char *const names[] = {"special_function_op_per_cycle",
                                        "conversion_op_per_cycle",
                                        "atomic_one_address_gop_per_s",
                                        "atomic_spread_gop_per_s",
                                        "atomic_scattered_gop_per_s",
                                        "atomic_shared_one_address_gop_per_s",
                                        "block_dispatch_ns",
                                        "malloc_free_us",
                                        "context_start_ms",
                                        "first_launch_us"};
    hollow_card(&fake_h100);
    const struct run *run = hollow_run((struct request){.quick = true});
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect(!isnan(written_constant(run, names[i])), "%s is missing", names[i]);
}

Test(cards, no_constant_is_exact_when_its_samples_scatter)
{
    hollow_card(&fake_h100);
    fake.jitter = 0.01;
    const struct run *run = hollow_run((struct request){.quick = true});
    size_t checked = 0;
    for (size_t row = 0; row < table_rows(&run->summary); row++) {
        const char *name = table_text(&run->summary, row, "name");
        const double value = table_number(&run->summary, row, "value"),
                     low = table_number(&run->summary, row, "low"),
                     high = table_number(&run->summary, row, "high");
        cr_expect(!(value < low) && !(value > high), "%s is outside its interval", name);
        /* The fake scatters only what events time, and a count need not move. */
        const struct table *points = run_points(run, table_text(&run->summary, row, "experiment"));
        if (rows_with(points, "timer", "events") < rows_with(points, "status", "ok") ||
            text_equal(table_text(&run->summary, row, "unit"), "count"))
            continue;
        cr_expect(low != high, "%s has an interval of no width", name);
        checked++;
    }
    cr_expect_gt(checked, 40);
}

Test(cards, a_grid_too_long_for_a_watchdog_is_skipped)
{
    hollow_card(&fake_jetson);
    const struct table *points = points_with("tail", "extra_blocks=1024");
    cr_expect_str_eq(table_text(points, 0, "variant"), "issue-bound");
    cr_expect_str_eq(table_text(points, 0, "status"), "skipped");
    cr_expect_gt(rows_with(points, "status", "ok"), 0);
}

static size_t largest_request_of_granularity(const struct card *card, size_t taken_bytes)
{
    struct request request = {0};
    words_add(&request.experiments, "granularity");
    hollow_card(card);
    fake.taken_bytes = taken_bytes;
    hollow_run(request);
    words_free(&request.experiments);
    return fake.largest_request_bytes;
}

Test(cards, the_tlb_gets_most_of_the_memory_only_where_nothing_else_needs_it)
{
    struct card with_display = fake_h100, integrated = fake_h100;
    with_display.watchdog = integrated.integrated = true;
    cr_expect_eq(largest_request_of_granularity(&fake_h100, 0), 72 * GIB);
    cr_expect_leq(largest_request_of_granularity(&fake_h100, 20 * GIB), 2 * GIB);
    cr_expect_leq(largest_request_of_granularity(&with_display, 0), 2 * GIB);
    cr_expect_leq(largest_request_of_granularity(&integrated, 0), 2 * GIB);
}

Test(cards, a_small_sweep_is_counted_only_where_it_launches_a_kernel)
{
    hollow_card(&fake_t4);
    const struct table *points = points_with("offload", "items=1e7");
    cr_assert_gt(rows_with(points, "variant", "cpu-all"), 0);
    for (size_t row = 0; row < table_rows(points); row++) {
        const bool on_cpu = *table_text(points, row, "cores");
        cr_expect_eq(!*table_text(points, row, "dram_bytes"), on_cpu, "row %zu", row);
        cr_expect(!on_cpu || !*table_text(points, row, "note"), "row %zu", row);
    }
}
