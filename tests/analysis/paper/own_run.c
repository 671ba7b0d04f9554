/* A run of a user's own file is an ordinary run, here where its source is unknown. */

#include "tests/support/command.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"
#include "tests/support/small_run.h"

#define SCALE test_data("own/scale")

static const char *with_best_point(const char *name, const char *sample_us, const char *gb_per_s)
{
    struct run *run = loaded(SCALE);
    struct table *points = &run->points[0].table;
    const size_t best = 3;
    set_cell(points, best, "sample_us", sample_us);
    const struct words columns = WORDS("gb_per_s", "gb_per_s_low", "gb_per_s_high");
    for (size_t i = 0; i < columns.count; i++)
        set_cell(points, best, columns.items[i], gb_per_s);
    return saved(run, name);
}

Test(own_run, the_gate_judges_each_point_as_far_as_events_resolve_it)
{
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "3", SCALE, copied(SCALE, "same")), 0);
    expect_told(
        WARPGAUGE("compare", "--fail-above", "3", SCALE, with_best_point("slow", "250", "2147")), 4,
        "threads=256");
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "3", with_best_point("short", "4", "2386"),
                            with_best_point("a-step-longer", "4.4", "2169")),
                  0);
}

Test(own_run, the_gate_passes_no_run_that_has_none_of_the_points)
{
    struct run *run = loaded(SCALE);
    for (size_t row = 0; row < table_rows(&run->points[0].table); row++)
        set_cell(&run->points[0].table, row, "variant", "other");
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "3", SCALE, saved(run, "other")), 1);
}

Test(own_run, has_a_figure_a_report_a_table_and_a_method)
{
    ASSERT_STATUS(WARPGAUGE("plot", "--out", scratch_path("out"), SCALE), 0);
    const char *figure = file_text(scratch_path("out/scale.svg"));
    cr_expect(strstr(figure, ">threads<") && strstr(figure, "ceiling") && strstr(figure, ">1024<"));
    ASSERT_STATUS(WARPGAUGE("report", "--out", scratch_path("page.html"), SCALE), 0);
    EXPECT_HAS(file_text(scratch_path("page.html")), "The best point of scale is threads=256");
    EXPECT_HAS(WARPGAUGE("show", "--format", "latex", SCALE).out, "2386");
    const char *method = WARPGAUGE("cite", "--part", "method", SCALE).out;
    EXPECT_HAS(method, "The L2 cache was overwritten before each sample.");
    EXPECT_LACKS(method, "Hardware counters");
}
