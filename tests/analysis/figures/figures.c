#include "harness/analysis/figures/figures.h"
#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "tests/analysis/figures/shapes.h"
#include "tests/support/program.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* From the lines "curve PANEL RUN POINTS TITLE" that the scripts print. */
struct census {
    size_t curves, points, empty, complaints;
    const char *first_empty;
};

static struct census census_of(const struct figure *figure)
{
    struct census census = {.first_empty = ""};
    for (char *rest = (char *)kept(text_copy(figure->log)); rest;) {
        char *line = strsep(&rest, "\n");
        if (strncmp(line, "curve ", 6) != 0) {
            census.complaints += strstr(line, "no column with header") != NULL;
            continue;
        }
        strtoul(line + 6, &line, 10);
        strtoul(line, &line, 10);
        census.curves++;
        const size_t points = strtoul(line, &line, 10);
        census.points += points;
        if (points == 0 && census.empty++ == 0)
            census.first_empty = line;
    }
    return census;
}

static struct figures drawn(struct run *items, size_t count)
{
    static struct figures figures;
    static struct words names;
    const struct runs runs = {items, count};
    for (size_t i = 0; i < count; i++)
        items[i].name = (char *)kept(text_format("card %zu", i + 1));
    struct error error;
    figures_free(&figures);
    words_free(&names);
    names = figures_possible(runs);
    cr_assert(figures_draw(runs, names, "svg", &figures, &error), "%s", error.message);
    cr_assert_eq(figures.count, 1 + items[0].points_count);
    return figures;
}

static void expect_every_curve(struct figures figures)
{
    for (size_t i = 0; i < figures.count; i++) {
        const struct figure *figure = &figures.items[i];
        const struct census census = census_of(figure);
        cr_expect(census.curves > 0 && census.empty == 0, "%s lacks the curve%s", figure->name,
                  census.first_empty);
        cr_expect_eq(census.complaints, 0, "%s: %s", figure->name, figure->log);
        cr_expect(strstr(figure->bytes, "</svg>") && !strstr(figure->bytes, "not measured"), "%s",
                  figure->name);
        cr_expect_geq(count_of(figure->bytes, "<polygon") + count_of(figure->bytes, MARKER),
                      census.points, "%s", figure->name);
        cr_expect(!strstr(figure->bytes, "no result"), "%s", figure->name);
        cr_expect(strncmp(figure->bytes, "<svg ", 5) == 0 && !strstr(figure->bytes, " id=") &&
                  !strstr(figure->bytes, "href") && !strstr(figure->bytes, "onmouse"));
        cr_expect_eq(count_of(figure->bytes, "<title>card "), census.points, "%s", figure->name);
    }
}

Test(figures, a_full_run_has_every_curve)
{
    struct run run = *loaded(LATEST_H100);
    expect_every_curve(drawn(&run, 1));
}

Test(figures, five_cards_have_every_curve_each_in_its_own_colour)
{
    static const char *const colours[] = {"  0, 114, 178", "230, 159,   0", " 86, 180, 233",
                                          "213,  94,   0", "  0, 158, 115"};
    struct run runs[5] = {*loaded(LATEST_H100), *loaded(LATEST_H200)};
    for (size_t i = 2; i < COUNT_OF(runs); i++)
        runs[i] = runs[i % 2];
    const struct figures figures = drawn(runs, COUNT_OF(runs));
    expect_every_curve(figures);
    size_t bytes = 0;
    for (size_t i = 0; i < figures.count; i++) {
        bytes += figures.items[i].size;
        cr_expect(strstr(figures.items[i].bytes, ">card 5<"), "%s", figures.items[i].name);
        /* The key alone has each colour once. */
        for (size_t colour = 0; colour < COUNT_OF(colours); colour++)
            cr_expect_gt(count_of(figures.items[i].bytes, colours[colour]), 1, "%s",
                         figures.items[i].name);
    }
    cr_expect_lt(bytes, COUNT_OF(runs) * MIB);
}

Test(figures, bandwidth_keeps_the_rows_that_have_no_share_of_the_peak)
{
    struct run runs[] = {*loaded(source_path("results/h100/bandwidth.csv")),
                         *loaded(source_path("results/h200/bandwidth.csv"))};
    struct table *points = &runs[0].points[0].table;
    for (size_t row = 0; row < table_rows(points); row++)
        if (table_number(points, row, "footprint_bytes") < 8.0 * GIB ||
            !text_equal(table_text(points, row, "variant"), "read"))
            set_cell(points, row, "pct_of_peak", "");
    const struct figure figure = drawn(runs, 2).items[1];
    cr_expect_eq(census_of(&figure).empty, 0);
    cr_expect(!strstr(figure.bytes, "of peak"));
}

Test(figures, a_point_tells_its_exact_value)
{
    struct run run = *loaded(source_path("results/h200/reduction.csv"));
    const char *cycles = table_text(run_points(&run, "reduction"), 0, "cycles");
    cr_expect(strstr(drawn(&run, 1).items[1].bytes,
                     kept(text_format("\none sum (cycles): %s</title>", cycles))));
}

Test(figures, a_quick_run_fills_every_panel)
{
    struct run run = *loaded(source_path("tests/data/h100-quick"));
    const struct figures figures = drawn(&run, 1);
    for (size_t i = 0; i < figures.count; i++) {
        const struct census census = census_of(&figures.items[i]);
        cr_expect(census.points > 0 && !strstr(figures.items[i].bytes, "not measured"),
                  "%s lacks the curve%s", figures.items[i].name, census.first_empty);
    }
}

/* Every point but one in `kept_one_in` is skipped; with 0, all are. */
static struct run thinned(size_t kept_one_in)
{
    struct run *run = loaded(LATEST_H100);
    for (size_t i = 0; i < run->points_count; i++)
        for (size_t row = 0; row < table_rows(&run->points[i].table); row++)
            if (kept_one_in == 0 || row % kept_one_in != 0)
                set_cell(&run->points[i].table, row, "status", "skipped");
    return *run;
}

Test(figures, a_partial_run_shows_what_it_has)
{
    struct run half = thinned(2), one_point = thinned(SIZE_MAX), none = thinned(0);
    struct figures figures = drawn(&half, 1);
    for (size_t i = 0; i < figures.count; i++)
        cr_expect_lt(census_of(&figures.items[i]).empty, census_of(&figures.items[i]).curves, "%s",
                     figures.items[i].name);
    drawn(&one_point, 1);
    figures = drawn(&none, 1);
    for (size_t i = 1; i < figures.count; i++)
        cr_expect(strstr(figures.items[i].bytes, "not measured"), "%s", figures.items[i].name);
}

Test(figures, a_run_that_lacks_experiments_stands_beside_a_whole_one)
{
    struct run runs[] = {*loaded(LATEST_H100), *loaded(source_path("results/h200/stride.csv"))};
    const struct figures figures = drawn(runs, 2);
    for (size_t i = 1; i < figures.count; i++) {
        const struct census census = census_of(&figures.items[i]);
        cr_expect_eq(census.empty,
                     text_equal(figures.items[i].name, "stride") ? 0 : census.curves / 2, "%s",
                     figures.items[i].name);
    }
}

Test(figures, an_unknown_experiment_gets_a_figure_and_a_section)
{
    const char *folder = copied(H100, "newer"), *out = scratch_path("out");
    edit_file(folder, "experiments.csv", "\nstride,",
              "\nraster,matrices,How fast?,Higher is better.\nstride,");
    edit_file(folder, "columns.csv", "\nstride,",
              "\nraster,variant,key,,,\nraster,tile,key,count,,\nraster,rate,result,TFLOP/"
              "s,higher,\nstride,");
    put_file(scratch_path("newer/raster.csv"),
             "variant,tile,status,rate,extra\nwide,16,ok,200,x\nwide,64,ok,600,y\n");
    cr_assert_eq(WARPGAUGE("plot", "--only", "raster", "--out", out, folder).status, 0);
    const char *figure = file_text(scratch_path("out/raster.svg"));
    cr_expect(strstr(figure, ">rate (TFLOP/s)<") && strstr(figure, ">wide<") &&
              strstr(figure, ">600<"));
    cr_assert_eq(
        WARPGAUGE("report", "--out", scratch_path("out/r.html"), scratch_path("newer/raster.csv"))
            .status,
        0);
    cr_expect(strstr(file_text(scratch_path("out/r.html")), "<h2>How fast?</h2>"));
}

Test(figures, a_label_and_a_path_stay_text)
{
    struct run *run = loaded(H100);
    run_set_metadata(run, "label", "a_b `echo x` @y 80 \"'\n<i>&#x");
    const char *odd = saved(run, "it's `odd` @"), *out = scratch_path("| out'");
    cr_assert_eq(WARPGAUGE("plot", "--only", "tail", "--out", out, odd, H200).status, 0);
    cr_expect(
        strstr(file_text(scratch_path("| out'/tail.svg")), ">a_b `echo x` @y 80 \"' &lt;i>&amp;"));
}

Test(figures, png_and_pdf_are_what_they_say_and_two_runs_of_a_model_differ_in_name)
{
    const char *out = scratch_path("out");
    cr_assert_eq(
        WARPGAUGE("plot", "--format", "png", "--out", out, source_path("results/h100/tail.csv"))
            .status,
        0);
    cr_assert_eq(
        WARPGAUGE("plot", "--format", "pdf", "--out", out, source_path("results/h100/tail.csv"))
            .status,
        0);
    cr_expect_eq(strncmp(file_text(scratch_path("out/tail.png")), "\x89PNG", 4), 0);
    cr_expect_eq(strncmp(file_text(scratch_path("out/tail.pdf")), "%PDF", 4), 0);
    cr_expect(!path_exists(scratch_path("out/stride.png")));
    cr_assert_eq(
        WARPGAUGE("plot", "--only", "tail", "--out", out, H100, copied(H100, "again")).status, 0);
    const char *figure = file_text(scratch_path("out/tail.svg"));
    cr_expect(strstr(figure, " (h100)<") && strstr(figure, " (again)<"));
    cr_expect(strstr(WARPGAUGE("plot", "--only", "strid", H100).err, "the nearest is 'stride'"));
}

/* Puts a script in gnuplot's place for the rest of the test. It finds the real one on its PATH. */
static void stand_in_for_gnuplot(const char *commands)
{
    const char *path = getenv("PATH"), *script = scratch_path("gnuplot");
    put_file(script, kept(text_format("#!/bin/sh\nPATH='%s'\n%s\n", path, commands)));
    cr_assert_eq(chmod(script, 0700), 0);
    setenv("PATH", kept(text_format("%s:%s", scratch_path(""), path)), 1);
}

Test(figures, are_whole_although_the_disk_fills_while_gnuplot_writes)
{
    const char *tail = source_path("results/h100/tail.csv");
    cr_assert_eq(WARPGAUGE("plot", "--out", scratch_path("roomy"), tail).status, 0);
    cr_assert_eq(WARPGAUGE("report", "--out", scratch_path("roomy.html"), tail).status, 0);
    const char *whole = file_text(scratch_path("roomy/tail.svg"));
    cr_assert_gt(strlen(whole), 4096);
    stand_in_for_gnuplot("trap '' XFSZ; ulimit -f 2; exec gnuplot \"$@\"");
    cr_assert_eq(WARPGAUGE("plot", "--out", scratch_path("full"), tail).status, 0);
    cr_expect(text_equal(file_text(scratch_path("full/tail.svg")), whole));
    cr_assert_eq(WARPGAUGE("report", "--out", scratch_path("full.html"), tail).status, 0);
    cr_expect(
        text_equal(file_text(scratch_path("full.html")), file_text(scratch_path("roomy.html"))));
}

Test(figures, one_that_is_cut_short_is_a_failure)
{
    stand_in_for_gnuplot("gnuplot \"$@\" | head -c 9000");
    const struct outcome_of_program outcome =
        WARPGAUGE("plot", "--only", "tail", "--out", scratch_path("out"), H100);
    cr_expect(outcome.status == 1 && strstr(outcome.err, "cut short"), "%s", outcome.err);
}

Test(figures, an_empty_one_is_a_failure)
{
    stand_in_for_gnuplot("exit 0");
    const struct outcome_of_program outcome =
        WARPGAUGE("plot", "--only", "tail", "--out", scratch_path("out"), H100);
    cr_expect(outcome.status == 1 && strstr(outcome.err, "could not draw tail"), "%s", outcome.err);
    cr_expect(!path_exists(scratch_path("out/tail.svg")));
}
