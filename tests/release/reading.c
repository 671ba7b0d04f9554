/* The built program on what releases stored. What the files hold is known from a parser that is not
 * the program's. */

#include "harness/core/base/memory.h"
#include "tests/release/released.h"
#include "tests/support/command.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

static const char h100[] = RELEASED "/h100", capture[] = RELEASED "/capture";
static const char *const releases[] = {SOURCE_FOLDER "/tests/data/release-1.0/h100", h100};

#define WORKLOAD "--format", "csv", "--items", "1e7", "--flop-per-item", "100"

static const char *output_of(struct outcome_of_program outcome)
{
    ASSERT_STATUS(outcome, 0);
    return outcome.out;
}

static const struct table *csv_of(struct outcome_of_program outcome)
{
    put_file(scratch_path("output.csv"), output_of(outcome));
    return written_table("output.csv");
}

Test(reading, every_option_is_still_offered)
{
    const struct words commands = WORDS("show", "compare", "plot", "report", "advise");
    for (size_t i = 0; i < commands.count; i++)
        expect_released_options(commands.items[i],
                                output_of(WARPGAUGE(commands.items[i], "--help")));
    cr_expect_eq(strncmp(output_of(WARPGAUGE("--version")), "warpgauge ", 10), 0);
}

Test(reading, every_output_keeps_its_columns)
{
    const struct {
        const char *name;
        struct outcome_of_program outcome;
    } outputs[] = {
        {"show", WARPGAUGE("show", "--format", "csv", h100)},
        {"check", WARPGAUGE("check", "--format", "csv", h100)},
        {"compare", WARPGAUGE("compare", "--format", "csv", h100, h100)},
        {"compare-points", WARPGAUGE("compare", "--format", "csv", "--points", h100, h100)},
        {"compare-fleet", WARPGAUGE("compare", "--format", "csv", "--fleet", h100, h100, h100)},
        {"compare-captures", WARPGAUGE("compare", "--format", "csv", capture, capture)},
        {"diagnose", WARPGAUGE("diagnose", "--format", "csv", capture)},
        {"advise", WARPGAUGE("advise", WORKLOAD, h100)},
        {"advise-runs", WARPGAUGE("advise", WORKLOAD, h100, h100)},
    };
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        expect_released_header(outputs[i].name, output_of(outputs[i].outcome));
}

Test(reading, keys_checks_and_metrics_keep_their_names)
{
    for (size_t release = 0; release < COUNT_OF(releases); release++) {
        const char *folder = releases[release];
        const char *advice = output_of(WARPGAUGE("advise", WORKLOAD, folder)),
                   *checks = output_of(
                       WARPGAUGE("check", "--format", "csv", "--against", folder, folder)),
                   *metrics = output_of(WARPGAUGE("check", "--format", "prometheus", folder));
        expect_released_names("advise-keys", parts_of(advice, ",\n"));
        expect_released_names("checks", parts_of(checks, ","));
        expect_released_names("metrics", parts_of(metrics, "{\n"));
    }
}

Test(reading, show_lists_every_constant)
{
    for (size_t release = 0; release < COUNT_OF(releases); release++) {
        const char *folder = releases[release];
        const struct table *summary = &written_run(folder)->summary;
        const char *shown = output_of(WARPGAUGE("show", "--all", folder));
        for (size_t row = 0; row < table_rows(summary); row++)
            EXPECT_HAS(shown, table_text(summary, row, "name"));
    }
}

/* The stored runs are sound. tests/analysis/doubts.c has the spoiled runs of 1.0. */
Test(reading, show_explains_every_doubt_of_a_point_and_a_constant)
{
    const struct words doubts = released_names("doubts");
    struct run *run = loaded(h100);
    for (size_t i = 0; i < doubts.count; i++) {
        set_cell(&run->summary, i, "doubts", doubts.items[i]);
        set_cell(&run->points[i].table, 0, "doubts", doubts.items[i]);
    }
    const char *shown = output_of(WARPGAUGE("show", saved(run, "doubted")));
    for (size_t i = 0; i < doubts.count; i++) {
        EXPECT_HAS(shown, kept(text_format("\n  %s: ", doubts.items[i])));
        EXPECT_HAS(shown, table_text(&run->summary, i, "name"));
        EXPECT_HAS(shown, run->points[i].experiment);
    }
}

Test(reading, compare_gives_every_constant_and_point)
{
    for (size_t release = 0; release < COUNT_OF(releases); release++) {
        const char *folder = releases[release];
        const struct run *run = written_run(folder);
        const struct table *lines = csv_of(WARPGAUGE("compare", "--format", "csv", folder, folder));
        cr_expect_eq(table_rows(lines), table_rows(&run->summary));
        for (size_t row = 0; row < table_rows(lines); row++) {
            const char *name = table_text(lines, row, "name");
            cr_expect_eq(table_number(lines, row, "value"), written_constant(run, name), "%s",
                         name);
        }
        lines = csv_of(WARPGAUGE("compare", "--points", "--format", "csv", folder, folder));
        for (const struct points *points = run->points; points < run->points + run->points_count;
             points++)
            cr_expect_eq(rows_with(lines, "experiment", points->experiment),
                         rows_with(&points->table, "status", "ok"), "%s", points->experiment);
    }
}

Test(reading, a_fleet_and_the_gate_take_both_releases)
{
    EXPECT_HAS(output_of(WARPGAUGE("compare", "--fleet", H100, H100, h100)), "0 outliers");
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "2", H100, h100), 0);
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "5", H200, h100), 4);
}

Test(reading, plot_and_report_show_every_experiment)
{
    for (size_t release = 0; release < COUNT_OF(releases); release++) {
        const char *folder = releases[release];
        const struct run *run = written_run(folder);
        const char *out = scratch_path(run_metadata(run, "version"));
        output_of(WARPGAUGE("plot", "--out", out, folder));
        for (size_t i = 0; i <= run->points_count; i++) {
            const char *name = i < run->points_count ? run->points[i].experiment : "overview";
            const char *figure = file_text(kept(text_format("%s/%s.svg", out, name)));
            cr_expect(strstr(figure, "</svg>") && !strstr(figure, "not measured"), "%s", name);
        }
        output_of(WARPGAUGE("report", "--out", scratch_path("report.html"), folder));
        cr_expect_eq(count_of(file_text(scratch_path("report.html")), "<section class=experiment"),
                     run->points_count);
    }
}

Test(reading, a_capture_is_judged_and_reported)
{
    const struct table *then = written_table(RELEASED "/capture/findings.csv"),
                       *now = csv_of(WARPGAUGE("diagnose", "--format", "csv", capture));
    cr_expect_str_eq(table_text(now, 0, "cause"), table_text(then, 0, "cause"));
    output_of(WARPGAUGE("report", "--out", scratch_path("report.html"), capture));
    EXPECT_HAS(file_text(scratch_path("report.html")), table_text(then, 0, "where"));
}
