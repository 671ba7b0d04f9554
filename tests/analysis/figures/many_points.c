#include "tests/analysis/figures/shapes.h"
#include "tests/support/scratch.h"
#include "tests/support/small_run.h"

#include <stdio.h>

static double markers_for(int rows, bool is_sample)
{
    const char *run = small_run("run");
    FILE *file = fopen(scratch_path("run/sweep.csv"), "we");
    fputs("variant,step,status,cycles,cycles_low,cycles_high\n", file);
    for (int row = 0; row < rows; row++)
        fprintf(file, "v%d,%d,ok,5,4,6\n", row % 4, row);
    fclose(file);
    const struct outcome_of_program drawn =
        WARPGAUGE("plot", "--only", "sweep", "--out", scratch_path("figures"), run);
    cr_assert_eq(drawn.status, 0, "%s", drawn.err);
    cr_expect_eq(strstr(drawn.err, "its figure shows an even sample") != NULL, is_sample);
    double markers = 0;
    for (const char *at = file_text(scratch_path("figures/sweep.svg")); *at; at++)
        markers += strncmp(at, MARKER, strlen(MARKER)) == 0;
    return markers;
}

Test(many_points, a_figure_of_a_huge_sweep_is_a_sample_and_says_so)
{
    cr_expect_float_eq(markers_for(20000, true) / markers_for(2000, false), 5, 0.1);
}
