/* `run FILE.cu` on the fake GPU, with the host's compiler in place of nvcc. */

#include "harness/core/base/files.h"
#include "harness/suite/experiment.h"
#include "tests/support/command.h"
#include "tests/support/fake/fake.h"
#include "tests/support/scratch.h"
#include "tests/support/wrap.h"
#include "tests/support/written.h"

#include <stdlib.h>
#include <unistd.h>

#define HERE SOURCE_FOLDER "/tests/suite/own"

void write_late(float *element);
void lose_the_card(void);

static float *late;

void write_late(float *element)
{
    late = element;
}

void lose_the_card(void)
{
    fake.lost = true;
}

REAL_AND_WRAPPED(bool, gpu_wait_for_all, (struct error * error))
{
    if (late)
        *late += 1;
    late = NULL;
    return real_gpu_wait_for_all(error);
}

static void accept_all(struct trial *trial, const void *context)
{
    (void)trial, (void)context;
}

/* 2000 and 4000 of its unit. */
static void measure_ceiling(struct trial *trial, struct point point)
{
    trial_measure(trial, &(struct measurement){.reported_us = &(double){1},
                                               .reported_count = 1,
                                               .amount = 2e6 * (point.variant + 1),
                                               .verify = accept_all});
}

static void fit_bandwidth(struct results *results)
{
    results_add_constant(results, "dram_read_gb_per_s", results_at(results, (struct point){0}));
    results_add_constant(results, "dram_write_gb_per_s", results_at(results, (struct point){1}));
}

static void fit_roofline(struct results *results)
{
    results_add_constant(results, "fp64_gflop_per_s",
                         estimate_scale(results_at(results, (struct point){0}), 10));
}

#define CEILINGS(name_, fit_, ...)                                                                 \
    {                                                                                              \
        .name = (name_), .variants = {{.name = "read"}, {.name = "write"}},                        \
        .quick = {{.variants = ALL_VARIANTS}}, .result = {.name = "rate", .unit = UNIT_GB_PER_S},  \
        .constants = {__VA_ARGS__}, .measure = measure_ceiling, .fit = (fit_)                      \
    }

static const struct experiment bandwidth = CEILINGS("bandwidth", fit_bandwidth,
                                                    {.name = "dram_read_gb_per_s"},
                                                    {.name = "dram_write_gb_per_s"}),
                               roofline =
                                   CEILINGS("roofline", fit_roofline,
                                            {.name = "fp64_gflop_per_s", .kind = KIND_CEILING});
static const struct suite built_in = {(const struct experiment *const[]){&bandwidth, &roofline}, 2};

static void set_up(void)
{
    fake_reset();
    setenv("CUDACXX", HERE "/stand_in/nvcc.sh", 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    cr_assert_eq(symlink(HERE "/on_fake.cu", scratch_path("mine.cu")), 0);
}

TestSuite(own, .init = set_up);

static struct outcome_of_program command(const char *line)
{
    return command_run(built_in, line);
}

static const char *cell(const struct table *points, const char *variant, const char *column)
{
    for (size_t row = 0; row < table_rows(points); row++)
        if (text_equal(table_text(points, row, "variant"), variant))
            return table_text(points, row, column);
    return "no such row";
}

Test(own, a_file_gives_an_ordinary_run_with_shares_constants_and_its_best_point)
{
    const struct outcome_of_program outcome = command("run mine.cu scale --out r -- -DX=1 -I /tmp");
    ASSERT_STATUS(outcome, 0);
    const struct run *run = written_run("r");
    const struct table *points = run_points(run, "scale");
    cr_assert_eq(table_rows(points), 4);
    cr_expect_eq(table_number(points, 0, "gb_per_s"), 250);
    cr_expect_eq(table_number(points, 3, "pct_of_ceiling"), 25);
    cr_expect_eq(rows_with(points, "checked_pct", "100"), 4);
    cr_expect_eq(rows_with(points, "cold_l2", "1"), 4);
    cr_expect_eq(written_constant(run, "narrow_gb_per_s"), 500);
    cr_expect_eq(run->points_count, 1);
    cr_expect_str_eq(run_about(run, "scale", "question"), "How <fast>?");
    cr_expect_str_eq(run_metadata(run, "source"), "mine.cu");
    cr_expect_str_eq(text_after(run_metadata(run, "build_flags"), "'"), "-DX=1");
    cr_expect_str_eq(run_metadata(run, "toolkit_version"), "12.6");
    EXPECT_HAS(outcome.out, "The best point of scale is threads=256, with 1000 GB/s, 25% of");
    EXPECT_HAS(outcome.out, "with threads=128.\n");
    EXPECT_HAS(outcome.out, "no doubts");
    EXPECT_LACKS(outcome.out, "remarks");
}

Test(own, every_type_is_verified_also_where_the_work_changes_its_input)
{
    ASSERT_STATUS(command("run mine.cu typed restored --out r"), 0);
    const struct table *points = written_table("r/typed.csv");
    cr_expect_eq(rows_with(points, "gflop_per_s", "10000"), 12);
    cr_expect_eq(rows_with(points, "gb_per_s", "1000"), 12);
    cr_expect_eq(rows_with(points, "pct_of_ceiling", "50"), 12);
    cr_expect_eq(rows_with(points, "type", "unsigned_long_long"), 2);
    cr_expect_eq(rows_with(points, "cold_l2", "0"), 12);
    cr_expect_eq(rows_with(written_table("r/restored.csv"), "time_us", "10"), 3);
}

Test(own, a_rate_that_the_card_cannot_reach_is_doubted)
{
    const struct outcome_of_program outcome = command("run mine.cu rates --out r");
    const struct table *points = run_points(written_run("r"), "rates");
    cr_expect_str_eq(cell(points, "near", "doubts"), "");
    cr_expect_str_eq(cell(points, "cached", "doubts"), "");
    cr_expect_str_eq(cell(points, "bytes", "doubts"), "above-ceiling");
    cr_expect_str_eq(cell(points, "flops", "doubts"), "above-ceiling");
    EXPECT_HAS(outcome.out, "(doubted:");
}

static double read_metric(const char *metric)
{
    return text_equal(metric, "dram__bytes_read.sum") ? 4096 : 0;
}

Test(own, cycles_and_counters_are_read_and_a_point_without_expect_is_marked)
{
    fake.read_metric = read_metric;
    const struct outcome_of_program outcome =
        command("run mine.cu counted --set share=2 --out r -- -G");
    ASSERT_STATUS(outcome, 0);
    const struct table *points = run_points(written_run("r"), "counted");
    cr_expect_eq(table_number(points, 0, "cycles_each"), 40);
    cr_expect_eq(table_number(points, 0, "dram__bytes_read.sum"), 4096);
    cr_expect_str_eq(table_text(points, 0, "doubts"), "debug-build unverified");
    EXPECT_HAS(outcome.out, "4096");
}

Test(own, a_mistake_fails_its_point_with_the_cause_and_the_run_goes_on)
{
    static const char *const causes[][2] = {
        {"one-wrong", "element 12345 is"},
        {"unwritten", "element 777 is"},
        {"tiny", "is 0, and the reference gives"},
        {"first-only", "until it is written"},
        {"refused", "invalid configuration argument"},
        {"thrown", "exception: no handle"},
        {"late", "another stream"},
        {"nothing", "nothing ran"},
        {"untimed", "neither time nor cycles"},
        {"twice", "timed once"},
        {"early", "expect must come after"},
        {"past", "past the array's end"},
        {"overflow", "overflow"},
        {"untrue", "the sum is right"},
        {"overrun", "past the end of the body's array number 2"},
        {"late-cold", "before time or cycles"},
        {"unit", "one point gives time_us and another gb_per_s"},
    };
    char *line = text_copy("run mine.cu mistakes --out r --variant skipped --variant z-sound");
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        text_append(&line, " ", "--variant=%s", causes[i][0]);
    const struct outcome_of_program outcome = command(kept(line));
    ASSERT_STATUS(outcome, 1);
    EXPECT_HAS(outcome.out, "  nothing: nothing ran");
    const struct table *points = run_points(written_run("r"), "mistakes");
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        EXPECT_HAS(cell(points, causes[i][0], "note"), causes[i][1]);
        cr_expect_str_eq(cell(points, causes[i][0], "time_us"), "");
    }
    cr_expect_str_eq(cell(points, "skipped", "status"), "skipped");
    cr_expect_str_eq(cell(points, "z-sound", "time_us"), "100");
}

Test(own, what_ends_the_run_is_named_and_the_points_before_it_are_saved)
{
    static const char *const causes[][2] = {{"fault", "compute-sanitizer"},
                                            {"crash", "crashed on the host"},
                                            {"exit", "called exit"},
                                            {"hang", "raise --time-limit"}};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        const char *kind = causes[i][0];
        const struct outcome_of_program outcome = command(kept(text_format(
            "run mine.cu mistakes --variant a-sound --variant %s --time-limit 2s --out %s", kind,
            kind)));
        ASSERT_STATUS(outcome, 1);
        EXPECT_HAS(outcome.err, kept(text_format("mistakes %s ended the run", kind)));
        EXPECT_HAS(outcome.err, causes[i][1]);
        const struct table *points = run_points(written_run(kind), "mistakes");
        cr_expect_str_eq(cell(points, "a-sound", "time_us"), "100");
        cr_expect_str_eq(cell(points, kind, "status"), "failed");
    }
}

Test(own, listing_needs_no_gpu_and_repeats_get_processes_of_their_own)
{
    ASSERT_STATUS(command("run mine.cu scale --repeat 2 --out r"), 0);
    cr_expect_eq(written_constant(written_run("r/repeat-2"), "narrow_gb_per_s"), 500);
    EXPECT_HAS(command("run mine.cu late_axis --out late").err, "at the top of the body");
    fake.card_count = 0;
    EXPECT_HAS(command("list mine.cu").out, "How <fast>?");
    EXPECT_HAS(command("list mine.cu typed").out, "pct_of_ceiling");
    cr_expect_str_eq(command("run mine.cu counted --dry-run").out,
                     "counted share=0.5\ncounted share=1\n");
    ASSERT_STATUS(command("run mine.cu"), 3);
    ASSERT_STATUS(command("run mine.cu bandwidth"), 2);
    ASSERT_STATUS(command("run scale mine.cu"), 2);
    ASSERT_STATUS(command("run absent.cu"), 2);
    EXPECT_HAS(command("run mine.cu -lcublas").err, "go after --");
}

static void put_experiment(const char *name, const char *text)
{
    put_file(scratch_path(name), kept(text_format("#include <warpgauge.cuh>\n%s\n", text)));
}

Test(own, a_wrong_declaration_is_refused_before_anything_is_measured)
{
    static const char *const cases[][2] = {
        {"WARPGAUGE(a) { trial.oops(); }", "nvcc could not build it"},
        {"", "it has no experiment"},
        {"WARPGAUGE(bandwidth) { trial.warm(); }", "is named 'bandwidth'"},
        {"WARPGAUGE(summary) { trial.warm(); }", "is named 'summary'"},
        {"WARPGAUGE(a) { trial.warm(); } WARPGAUGE(A) { trial.warm(); }", "is named 'a'"},
        {"WARPGAUGE(a) { trial.axis(\"status\", \"1\"); }", "a column 'status'"},
        {"WARPGAUGE(a) { trial.axis(\"cycles\", \"1\"); trial.cycles([] {}); }",
         "a column 'cycles'"},
        {"WARPGAUGE(a) { trial.constant(\"dram_read_gb_per_s\"); }", "bandwidth has a constant"},
        {"WARPGAUGE(a) { trial.axis(\"n\", \"1:x\"); }", "the axis n"},
        {"WARPGAUGE(a) { trial.axis(\"n\", \"1\"); trial.axis(\"N\", \"2\"); }", "declared both"},
        {"WARPGAUGE(a) { trial.variant(\"b,B\"); }", "has 'b' twice"},
        {"WARPGAUGE(a) { trial.cold(trial.variant(\"b,c\") == \"d\"); }", "none of its words"},
        {"WARPGAUGE(a) { trial.flops(1, \"fp65\").time([] {}); }", "can be of fp64"},
        {"WARPGAUGE(a) { trial.counter(\"dram\"); }", "no metric's whole name"},
        {"int x = (abort(), 0); WARPGAUGE(a) { trial.warm(); }", "global variable"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_experiment("wrong.cu", cases[i][0]);
        const struct outcome_of_program outcome = command("run wrong.cu --out r");
        cr_expect(outcome.status == 1 && !path_exists(scratch_path("r")), "%s", cases[i][0]);
        EXPECT_HAS(outcome.err, cases[i][1]);
    }
}

static void expect_build(const char *options, bool compiles, const char *points)
{
    const struct outcome_of_program outcome =
        command(kept(text_format("run mine.cu --dry-run%s", options)));
    cr_expect_eq(strstr(outcome.err, "compiling") != NULL, compiles, "%s", outcome.err);
    cr_expect_str_eq(outcome.out, points);
}

Test(own, a_build_is_kept_until_a_file_or_an_option_changes)
{
    cr_assert(make_folders(scratch_path("a `b` c"), &(struct error){0}));
    const char *header = scratch_path("a `b` c/values.h");
    put_file(header, "#define VALUES \"1\"\n");
    put_experiment("a `b` c/it.cu",
                   "#include \"values.h\"\nWARPGAUGE(a) { trial.axis(\"n\", VALUES); }");
    cr_assert(unlink(scratch_path("mine.cu")) == 0 &&
              symlink("a `b` c/it.cu", scratch_path("mine.cu")) == 0);
    expect_build("", true, "a n=1\n");
    expect_build("", false, "a n=1\n");
    put_file(header, "#define VALUES \"2\"\n");
    expect_build("", true, "a n=2\n");
    expect_build(" -- -DX", true, "a n=2\n");
    expect_build(" -- -DX", false, "a n=2\n");
    expect_build(" -- -L.", true, "a n=2\n");
    expect_build(" -- -L.", true, "a n=2\n");
}
