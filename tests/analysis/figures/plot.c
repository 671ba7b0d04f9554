/* What an author gets from `plot`: sizes, panels, names, findings and true models. */

#include "harness/core/base/files.h"
#include "harness/core/base/text.h"
#include "tests/analysis/figures/shapes.h"
#include "tests/support/program.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define QUICK source_path("tests/data/h100-quick")
#define PLOT(...)                                                                                  \
    succeeded(WARPGAUGE("plot", "--replace", "--out", scratch_path("out"), __VA_ARGS__))

enum { PIXELS_AN_INCH = 96 };

static const char *succeeded(struct outcome_of_program outcome)
{
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    return outcome.out;
}

static const char *svg(const char *stem)
{
    return file_text(scratch_path(kept(text_format("out/%s.svg", stem))));
}

static double inches(const char *figure, const char *attribute)
{
    return strtod(strpbrk(strstr(figure, attribute), "0123456789-"), NULL) / PIXELS_AN_INCH;
}

static void expect_texts(const char *stem, struct words texts)
{
    for (size_t i = 0; i < texts.count; i++)
        cr_expect(strstr(svg(stem), kept(text_format(">%s</text>", texts.items[i]))),
                  "%s lacks '%s'", stem, texts.items[i]);
}

Test(plot, an_experiment_of_two_cards_takes_half_a_column_and_keeps_its_texts_on_the_page)
{
    size_t figures = 0;
    for (char *rest = (char *)kept(text_copy(PLOT(LATEST_H100, LATEST_H200))); *rest; figures++) {
        const char *path = strsep(&rest, "\n"), *figure = file_text(path);
        const double height = inches(figure, "height=");
        cr_expect_float_eq(inches(figure, "width="), 3.5, 0.01, "%s", path);
        cr_expect(height < 5.2 || strstr(path, "overview.svg"), "%s: %g inches", path, height);
        for (const char *text = figure; (text = strstr(text + 1, "<text transform="));)
            cr_expect(inches(text, "(") >= 0 && inches(text, "(") < 3.5 &&
                          inches(text, ",") > 0.06 && inches(text, ",") < height,
                      "%s: %.80s", path, text);
    }
    cr_expect_eq(figures, 1 + loaded(LATEST_H100)->points_count);
}

Test(plot, panels_are_lettered_together_and_stand_alone_apart)
{
    PLOT("--only", "bandwidth", H100, H200);
    expect_texts("bandwidth", WORDS("(a) Reading", "(b) Writing and copying", "(c) DRAM"));
    const char *paths = PLOT("--panels", "--only", "bandwidth", "--only", "overview", H100, H200);
    cr_expect_eq(count_of(paths, "\n"), 4, "%s", paths);
    expect_texts("bandwidth-a", WORDS("Reading", "H200", "footprint"));
    expect_texts("bandwidth-c", WORDS("DRAM", "H200", "triad"));
    expect_texts("overview-a", WORDS("divergence"));
    cr_expect(!strstr(svg("bandwidth-c"), "Reading") &&
              inches(svg("bandwidth-c"), "height=") < 2.5);
}

Test(plot, a_round_power_of_ten_is_a_number_in_a_cell_and_on_an_axis)
{
    struct run *run = loaded(source_path("tests/data/release-1.0/h100/offload.csv"));
    set_cell(&run->points[0].table, 0, "time_ns", "1e-05");
    PLOT("--panels", "--only", "offload", saved(run, "tiny"));
    expect_texts("offload-a", WORDS("1e-9"));
}

static double latest(const char *constant)
{
    const struct table *summary = &loaded(LATEST_H100)->summary;
    for (size_t row = 0; row < table_rows(summary); row++)
        if (text_equal(table_text(summary, row, "name"), constant))
            return table_number(summary, row, "value");
    return NAN;
}

#define EXPECT_TEXT(stem, ...) expect_texts(stem, WORDS(kept(text_format(__VA_ARGS__))))

Test(plot, bars_and_notes_give_the_constants_of_the_recorded_run)
{
    PLOT("--only", "tensor", "--only", "instructions", "--only", "a[st]*", "--only", "granularity",
         "--only", "dispatch", LATEST_H100);
    EXPECT_TEXT("tensor", "%.0f", latest("tensor_fp8_gflop_per_s") / 1000);
    EXPECT_TEXT("tensor", "%.0f", latest("tensor_fp16_sustained_gflop_per_s") / 1000);
    EXPECT_TEXT("instructions", "%.3g", latest("int32_divide_op_per_cycle"));
    EXPECT_TEXT("atomics", "one word: %.3g", latest("atomic_one_address_gop_per_s"));
    EXPECT_TEXT("async-copy", "8 stages: %.3g×", latest("async_copy_speedup"));
    EXPECT_TEXT("granularity", "a word takes a line of %.0f B", latest("cache_line_bytes"));
    EXPECT_TEXT("dispatch", "alone on its SM: a block every %.0f ns",
                latest("block_turnaround_ns"));
}

Test(plot, a_note_follows_the_name_of_its_curve)
{
    PLOT("--only", "reduction", LATEST_H100);
    const char *name = strstr(svg("reduction"), ">shuffles:</text>"),
               *note = strstr(svg("reduction"), "× faster at 1024</text>");
    cr_expect(name && note && count_of(name, "</text>") == 1 + count_of(note, "</text>"));
}

Test(plot, a_card_without_wgmma_has_no_panel_for_it)
{
    struct run *run = loaded(source_path("results/h100/tensor.csv"));
    struct table *points = &run->points[0].table;
    for (size_t row = 0; row < table_rows(points); row++)
        if (text_equal(table_text(points, row, "instruction"), "wgmma"))
            set_cell(points, row, "status", "skipped");
    PLOT("--only", "tensor", saved(run, "older"));
    cr_expect(!strstr(svg("tensor"), "wgmma") && !strstr(svg("tensor"), "not measured"));
    cr_expect_eq(
        count_of(svg("tensor"),
                 kept(text_format(">%.0f<", latest("tensor_fp16_mma_gflop_per_s") / 1000))),
        2);
}

Test(plot, a_panel_apart_has_the_key_that_the_whole_figure_shares)
{
    PLOT("--panels", "--only", "divergence-branch", "--only", "prediction", H100);
    expect_texts("divergence-branch-b", WORDS("divergent:", "grouped", "branch-free"));
    expect_texts("prediction-c", WORDS("saxpy", "medium", "predicted / measured time"));
}

Test(plot, a_wide_figure_sets_its_panels_side_by_side)
{
    PLOT("--width", "page", "--only", "bandwidth", H100);
    cr_expect_float_eq(inches(svg("bandwidth"), "width="), 7, 0.01);
    cr_expect_lt(inches(svg("bandwidth"), "height="), 2);
    PLOT("--only", "overview", H100);
    const double in_one_column = inches(svg("overview"), "height=");
    PLOT("--width", "page", "--only", "overview", H100);
    cr_expect_lt(inches(svg("overview"), "height="), 0.65 * in_one_column);
    PLOT("--width", "2.3", "--panels", "--only", "bandwidth", H100);
    cr_expect_float_eq(inches(svg("bandwidth-b"), "width="), 2.3, 0.02);
    PLOT("--width", "3.25in", "--only", "bandwidth", H100);
    cr_expect_float_eq(inches(svg("bandwidth"), "width="), 3.25, 0.01);
    PLOT("--width", "5", "--only", "bandwidth", H100);
    cr_expect_float_eq(inches(svg("bandwidth"), "width="), 5, 0.01);
}

Test(plot, bad_widths_and_names_are_refused_before_anything_is_written)
{
    static const char *const cases[][5] = {
        {"--width", "2.9", "--only", "tail", "from 3 (2.3 with --panels) to 20, not '2.9'"},
        {"--width", "2.2", "--panels", "--panels", "not '2.2'"},
        {"--width", "21", "--width", "21", "not '21'"},
        {"--width", "8cm", "--width", "8cm", "not '8cm'"},
        {"--width", "nan", "--width", "nan", "not 'nan'"},
        {"--name", "one", "--only", "tail", "one --name for each run: 2, not 1"},
        {"--name", "one", "--name", "one", "both be called 'one'"},
        {"--name", "one", "--name", " ", "needs some text"},
        {"--name", "one", "--name", "caf\xE9", "in UTF-8"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *const *words = cases[i];
        const struct outcome_of_program outcome =
            WARPGAUGE("plot", "--out", scratch_path("out"), words[0], words[1], words[2], words[3],
                      H100, H200);
        cr_expect(outcome.status == 2 && strstr(outcome.err, words[4]), "%s", outcome.err);
    }
    cr_expect(!path_exists(scratch_path("out")));
}

Test(plot, names_replace_those_of_the_cards_and_stay_text)
{
    PLOT("--name", "a_b `x` @y <é> 5%d", "--name", "ours", "--only", "reduction", H100, H200);
    expect_texts("reduction", WORDS("a_b `x` @y &lt;é> 5%d", "ours"));
    cr_expect(!strstr(svg("reduction"), "H200"));
}

Test(plot, a_report_takes_names_too_and_a_fleet_none)
{
    const char *out = scratch_path("r.html"), *file = kept(text_format("%s/latency.csv", H100));
    succeeded(WARPGAUGE("report", "--out", out, "--name", "<ours>", file));
    cr_expect(strstr(file_text(out), "&#60;ours&#62;") && !strstr(file_text(out), "<ours>"));
    cr_expect(strstr(file_text(out), "\nfootprint: 1 GiB\n"));
    cr_expect_eq(WARPGAUGE("report", "--out", out, "--fleet", "--name", "a", H100).status, 2);
    cr_expect_eq(WARPGAUGE("compare", "--fleet", "--name", "a", "--name", "b", H100, H200).status,
                 2);
}

Test(plot, a_glob_chooses_figures)
{
    cr_expect_eq(count_of(PLOT("--only", "tail*", "--only", "tail", H100), "\n"), 2);
    cr_expect_eq(WARPGAUGE("plot", "--out", scratch_path("out"), "--only", "x*", H100).status, 2);
}

Test(plot, the_overview_marks_what_depends_on_the_host_also_in_a_run_of_1_0)
{
    const struct words runs = WORDS(H100, LATEST_H100);
    for (size_t i = 0; i < runs.count; i++) {
        PLOT("--only", "overview", runs.items[i]);
        expect_texts("overview",
                     WORDS("cure: pinned memory (host)", "256 small kernels against one (link)",
                           "32 paths in a warp"));
    }
}

Test(plot, a_narrow_overview_breaks_a_name_that_would_reach_its_bars)
{
    PLOT("--panels", "--width", "2.3", "--only", "overview", LATEST_H100);
    expect_texts("overview-a",
                 WORDS("cure: overlapping copies and", "kernel (link)", "32 paths in a warp"));
    PLOT("--width", "3", "--only", "overview", LATEST_H100);
    expect_texts("overview", WORDS("cure: overlapping copies and kernel (link)"));
}

Test(plot, only_an_overview_of_several_runs_warns_against_ranking_them)
{
    PLOT("--only", "overview", H100, H200);
    expect_texts("overview", WORDS("a longer bar need not mean a slower card"));
    PLOT("--only", "overview", H100);
    cr_expect(!strstr(svg("overview"), "slower card"));
}

Test(plot, a_row_with_no_point_says_so)
{
    PLOT("--only", "stride", QUICK);
    cr_expect_eq(count_of(svg("stride"), ">no result<"), 2);
}

Test(plot, rates_are_in_their_units_unless_shares_are_asked_for)
{
    PLOT("--only", "bandwidth", H100, H200);
    expect_texts("bandwidth", WORDS("3242", "4629"));
    cr_expect(!strstr(svg("bandwidth"), "of peak"));
    PLOT("--share-of-peak", "--only", "bandwidth", H100, H200);
    expect_texts("bandwidth", WORDS("rate (% of peak)", "96.7"));
}

Test(plot, findings_are_those_of_the_summary)
{
    PLOT("--only", "divergence-loop", "--only", "latency", "--only", "roofline", H100);
    expect_texts("divergence-loop", WORDS("13 cycles a branch", "divergent branches"));
    expect_texts("latency", WORDS("L1: 32", "L2: 284", "DRAM: 693"));
    expect_texts("roofline", WORDS("66.6 TFLOP/s", "33.5 TFLOP/s"));
    PLOT("--only", "latency", H100, H200);
    expect_texts("latency", WORDS("L1: 32", "DRAM: 693 vs 667"));
    PLOT("--only", "latency", H100, H200, copied(H200, "again"));
    expect_texts("latency", WORDS("DRAM: 667 to 693"));
    PLOT("--only", "latency", source_path("tests/data/release-1.0/h200/stride.csv"), H100);
    expect_texts("latency", WORDS("DRAM: – vs 693"));
}

static void doubt_row(struct table *table, size_t row, const char *doubts)
{
    if (table_column(table, "doubts") == NO_COLUMN)
        table_widen(table, "doubts");
    set_cell(table, row, "doubts", doubts);
}

/* One point of `reduction`, a constant among the bars of `bandwidth`, and one of the overview. */
static const char *partly_doubted(void)
{
    struct run *run = loaded(LATEST_H200);
    for (size_t i = 0; i < run->points_count; i++)
        if (text_equal(run->points[i].experiment, "reduction"))
            doubt_row(&run->points[i].table, 0, "throttled");
    for (size_t row = 0; row < table_rows(&run->summary); row++)
        if (words_have(WORDS("dram_read_gb_per_s", "reuse_speedup"),
                       table_text(&run->summary, row, "name")))
            doubt_row(&run->summary, row, "other-process");
    return saved(run, "partly");
}

Test(plot, only_the_doubted_points_and_bars_are_marked)
{
    PLOT("--only", "overview", "--only", "bandwidth", "--only", "reduction", LATEST_H100,
         partly_doubted());
    cr_expect_eq(count_of(svg("reduction"), CROSS), 1);
    expect_texts("reduction", WORDS("crossed: doubted"));
    cr_expect_eq(count_of(svg("overview"), "×?<"), 1);
    cr_expect_eq(count_of(svg("bandwidth"), "?<"), 1);
    cr_expect_eq(count_of(svg("bandwidth"), CROSS), 0);
    cr_expect_eq(count_of(svg("bandwidth"), " (#2?)<"), 1);
    expect_texts("bandwidth", WORDS("hollow or ?: doubted"));
}

Test(plot, a_doubted_run_is_marked_in_every_key_and_named_on_standard_error)
{
    const struct outcome_of_program outcome =
        WARPGAUGE("plot", "--out", scratch_path("out"), "--panels", "--name", "good", "--name",
                  "bad", LATEST_H200, partly_doubted());
    cr_expect(strstr(outcome.err, "Doubt about bad: throttled") &&
                  strstr(outcome.err, "Doubt about bad: other-process") &&
                  !strstr(outcome.err, "about good"),
              "%s", outcome.err);
    cr_assert_gt(count_of(succeeded(outcome), "\n"), 2 * loaded(LATEST_H100)->points_count);
    for (char *rest = (char *)kept(text_copy(outcome.out)); *rest;) {
        const char *path = strsep(&rest, "\n"), *figure = file_text(path);
        cr_expect(strstr(figure, ">good<") && strstr(figure, ">bad (#2, doubted)<"), "%s", path);
    }
}

Test(plot, the_figures_of_a_report_are_marked_too)
{
    const char *point_file = kept(text_format("%s/reduction.csv", partly_doubted()));
    succeeded(WARPGAUGE("report", "--out", scratch_path("r.html"), point_file));
    const char *page = file_text(scratch_path("r.html"));
    cr_expect(strstr(page, " (doubted)</text>"));
    cr_expect_eq(count_of(page, CROSS), 1);
    cr_expect_eq(count_of(page, "\ndoubted</title>"), 1);
}

Test(plot, clean_runs_have_no_word_of_doubt)
{
    const struct outcome_of_program outcome =
        WARPGAUGE("plot", "--out", scratch_path("out"), "--only", "bandwidth", H100, H200);
    cr_expect(outcome.status == 0 && !*outcome.err, "%s", outcome.err);
    cr_expect(!strstr(svg("bandwidth"), "doubt") && !strstr(svg("bandwidth"), CROSS));
}

Test(plot, a_busy_link_marks_only_the_figures_that_leave_the_card)
{
    struct run *run = loaded(H100_OF_1_1);
    run_set_metadata(run, "doubts", "busy-link");
    PLOT("--only", "transfer", "--only", "overlap", "--only", "stride", saved(run, "busy"));
    cr_expect(strstr(svg("transfer"), "(doubted)") && strstr(svg("overlap"), "(doubted)"));
    cr_expect(!strstr(svg("stride"), "doubt"));
}

Test(plot, the_key_of_a_tensor_panel_of_bars_has_no_circles)
{
    PLOT("--panels", "--only", "tensor", LATEST_H100, LATEST_H200);
    cr_expect(!strstr(svg("tensor-a"), CIRCLE) && strstr(svg("tensor-c"), CIRCLE));
}

Test(plot, a_doubted_finding_says_so)
{
    struct run *run = loaded(H100);
    for (size_t row = 0; row < table_rows(&run->summary); row++)
        if (text_equal(table_text(&run->summary, row, "name"), "l2_latency_cycles"))
            doubt_row(&run->summary, row, doubts_text(1).text);
    PLOT("--only", "latency", saved(run, "doubted"));
    expect_texts("latency", WORDS("L1: 32", "L2: 284 (doubted)"));
}

Test(plot, the_host_is_grey_and_bars_stay_with_two_cards)
{
    PLOT("--panels", "--only", "latency", "--only", "placement", H100, H200);
    cr_expect(strstr(svg("latency-b"), "color='rgb(112, 112, 112)'") &&
              !strstr(svg("latency-a"), "112, 112, 112"));
    cr_expect_geq(count_of(svg("placement-b"), "<polygon"), 2 * 15);
}

static size_t slanted_lines(const char *figure)
{
    size_t count = 0;
    for (const char *path = figure; (path = strstr(path + 1, "  d='"));) {
        double x = 0, y = 0;
        for (char *at = strchr(path, '\'') + 1; *at == 'M' || *at == 'L';) {
            const bool draws = *at == 'L';
            const double next_x = strtod(at + 1, &at), next_y = strtod(at + 1, &at);
            count += draws && fabs(next_x - x) > 0.2 && fabs(next_y - y) > 0.2;
            at += strspn(at, " \n");
            x = next_x;
            y = next_y;
        }
    }
    return count;
}

Test(plot, a_quick_run_draws_no_slope_that_its_model_lacks)
{
    PLOT("--panels", "--only", "placement", "--only", "banks", "--only", "divergence-branch",
         "--only", "barrier", QUICK);
    const struct words stems = WORDS("placement-c", "banks-a", "banks-b", "divergence-branch-d");
    for (size_t i = 0; i < stems.count; i++) {
        cr_expect_eq(slanted_lines(svg(stems.items[i])), 0, "%s", stems.items[i]);
        expect_texts(stems.items[i], WORDS("model"));
    }
    cr_expect_gt(slanted_lines(svg("barrier-a")), 0);
}

Test(plot, a_script_runs_by_hand_on_a_run_of_any_release)
{
    const char *settings = kept(text_format("cd '%s'; runs='%s %s'; out='%s'", source_path("plots"),
                                            H100, LATEST_H200, scratch_path("hand.svg")));
    succeeded(run_program(
        (const char *const[]){"/usr/bin/env", "gnuplot", "-e", settings, "bandwidth.gp", NULL}));
    cr_expect(strstr(file_text(scratch_path("hand.svg")), ">DRAM: 3242 vs "));
}
