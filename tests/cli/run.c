/* What `run` writes when nothing goes wrong. */

#include "harness/core/base/memory.h"
#include "tests/cli/toy_command.h"

#include <fnmatch.h>
#include <locale.h>
#include <stdlib.h>

TestSuite(run, .init = toys_reset);

static const struct run *measured(const char *options)
{
    static unsigned serial;
    const char *folder = kept(text_format("r%u", ++serial));
    const struct outcome_of_program outcome =
        toy_command(kept(text_format("run --out %s %s", folder, options)));
    ASSERT_STATUS(outcome, 0);
    return written_run(folder);
}

Test(run, writes_a_named_folder_with_these_files_and_no_others)
{
    const struct outcome_of_program outcome = toy_command("run");
    ASSERT_STATUS(outcome, 0);
    const struct words folders = written_paths("results/*");
    cr_assert_eq(folders.count, 1);
    cr_expect_eq(fnmatch("results/h100-fake-2[0-9][0-9][0-9][01][0-9][0-3][0-9]-[0-2][0-9]????",
                         folders.items[0], 0),
                 0, "%s", folders.items[0]);
    EXPECT_HAS(outcome.out, folders.items[0]);
    cr_expect_eq(written_paths("results/*/{*,.[!.]*}").count, 7);
    const struct run *run = written_run(folders.items[0]);
    cr_expect_eq(ok_rows(run, "copy"), COPY_ROWS);
    cr_expect_eq(ok_rows(run, "ramp"), RAMP_ROWS);
    cr_expect_eq(ok_rows(run, "flat"), 1);
}

Test(run, prints_the_summary_without_colour_or_doubts)
{
    const struct outcome_of_program outcome = toy_command("run");
    EXPECT_HAS(outcome.out, "NVIDIA H100 Fake");
    EXPECT_HAS(outcome.out, "3.06x  eight steps");
    EXPECT_HAS(outcome.out, "pinned upload");
    EXPECT_HAS(outcome.out, "This run has no doubts.");
    EXPECT_HAS(outcome.err, "measuring 25 points");
    cr_expect(!strpbrk(outcome.out, "\033\r") && !strpbrk(outcome.err, "\033\r"));
}

Test(run, records_the_keys_that_the_format_promises)
{
    static const char *const metadata[][2] = {
        {"format_version", "1"},
        {"complete", "true"},
        {"mode", "full"},
        {"label", "a,\"b\";é"},
        {"gpu_name", "NVIDIA H100 Fake"},
        {"compute_capability", "9.0"},
        {"sm_count", "132"},
        {"counters", "on"},
        {"peak_dram_gb_per_s", "3352.32"},
        {"driver_cuda_version", "13.1"},
        {"toolkit_version", "12.6"},
        {"uuid", "GPU-fa00-0123"},
        {"other_processes", "0"},
        {"event_overhead_us", "2"},
        {"options", "'--seed 7"},
        {"seed", "7"},
    };
    const struct run *run = measured("--label a,\"b\";é --seed 7");
    for (size_t i = 0; i < COUNT_OF(metadata); i++)
        cr_expect_str_eq(run_metadata(run, metadata[i][0]), metadata[i][1], "%s is '%s'",
                         metadata[i][0], run_metadata(run, metadata[i][0]));
    cr_expect_gt(parse_number(run_metadata(run, "seconds")), 0);
    cr_expect_str_not_empty(run_metadata(run, "host"));
}

Test(run, finds_the_planted_times)
{
    const struct run *run = measured("");
    const struct table *ramp = run_points(run, "ramp");
    for (size_t row = 0; row < RAMP_STEPS; row++) {
        const double time_us = 12 + 5 * table_number(ramp, row, "steps");
        cr_expect_float_eq(table_number(ramp, row, "time_us"), time_us, 1e-6);
        cr_expect_float_eq(table_number(ramp, row, "model"), time_us, 1e-4);
        cr_expect_float_eq(table_number(ramp, row, "slowdown"), time_us / 17, 1e-5);
        cr_expect_eq(table_number(ramp, row, "sm_mhz"), 1980);
    }
    cr_expect_float_eq(written_constant(run, "ramp_step_us"), 5, 1e-6);
    cr_expect_float_eq(written_constant(run, "copy_gb_per_s"), 262.144 / (2 + 262.144 / 25), 0.1);
    cr_expect_eq(table_number(run_points(run, "flat"), 0, "cycles"), 1000);
    cr_expect_eq(rows_with(&run->summary, "timer", "host"), 1);
    cr_expect_eq(rows_with(&run->columns, "better", "higher"), 1);
    cr_expect_eq(rows_with(&run->columns, "better", "lower"), 2);
}

Test(run, anonymous_names_no_machine_and_no_run_names_a_path)
{
    const char *folder = scratch_path("absolute");
    const struct outcome_of_program outcome = toy_command(
        kept(text_format("run --anonymous --device GPU-fa00 --quick --out %s", folder)));
    ASSERT_STATUS(outcome, 0);
    cr_expect_str_empty(run_metadata(written_run("absolute"), "host"));
    const char *metadata = file_text(scratch_path("absolute/run.csv"));
    EXPECT_LACKS(metadata, "GPU-fa");
    EXPECT_LACKS(metadata, "fake:0");
    EXPECT_LACKS(metadata, scratch_path(""));
    EXPECT_LACKS(metadata, ",/");
}

Test(run, the_power_limit_in_force_and_the_default_one_are_both_recorded)
{
    const struct run *run = measured("");
    cr_expect_str_eq(run_metadata(run, "power_limit_w"), "700");
    cr_expect_str_eq(run_metadata(run, "default_power_limit_w"), "750");
}

Test(run, a_figure_that_nobody_knows_is_an_empty_cell)
{
    fake.cards[0] = fake_future;
    fake.without_nvml = true;
    const struct run *run = measured("");
    static const char *const unknown[] = {
        "sm_mhz",        "peak_dram_gb_per_s",    "peak_fp32_gflop_per_s",
        "power_limit_w", "default_power_limit_w", "other_processes"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        cr_expect_eq(rows_with(&run->metadata, "key", unknown[i]), 1);
        cr_expect_str_empty(run_metadata(run, unknown[i]), "%s", unknown[i]);
    }
    cr_expect_eq(rows_with(run_points(run, "ramp"), "throttled", ""), RAMP_ROWS);
}

Test(run, raw_keeps_every_sample_in_the_order_taken)
{
    fake.jitter = 0.05;
    const struct table *ramp =
        run_points(measured("ramp --raw --variant plain --set steps=3"), "ramp");
    const struct table *samples = written_table("r1/samples/ramp.csv");
    const size_t count = table_rows(samples);
    cr_assert_eq((double)count, table_number(ramp, 0, "samples"));
    cr_expect_eq(rows_with(samples, "steps", "3"), count);
    double *times_us = allocate(count, sizeof *times_us);
    size_t falls = 0;
    for (size_t i = 0; i < count; i++) {
        cr_expect_eq(table_number(samples, i, "sample"), (double)i + 1);
        times_us[i] = table_number(samples, i, "time_us");
        falls += i > 0 && times_us[i] < times_us[i - 1];
    }
    cr_expect_gt(falls, count / 4);
    cr_expect_float_eq(median_of(times_us, count).value, table_number(ramp, 0, "time_us"), 1e-4);
    free(times_us);
}

Test(run, once_gives_one_sample_and_no_interval_counter_or_constant)
{
    const struct run *run = measured("--once");
    const struct table *ramp = run_points(run, "ramp");
    cr_expect_str_eq(run_metadata(run, "mode"), "once");
    cr_expect_str_eq(run_metadata(run, "counters"), "off, by --once");
    cr_expect_eq(rows_with(ramp, "samples", "1"), RAMP_ROWS);
    cr_expect_eq(rows_with(ramp, "time_us_low", ""), RAMP_ROWS);
    cr_expect_eq(rows_with(ramp, "divergent_branches", ""), RAMP_ROWS);
    cr_expect_eq(table_rows(&run->summary), 0);
}

Test(run, a_cut_down_sweep_yields_no_constant)
{
    cr_expect_eq(table_rows(&measured("--quick")->summary), 3);
    const struct run *cut = measured("--set steps=1:7 --set size_bytes=4KiB:64KiB:x4");
    cr_expect_str_eq(run_metadata(cut, "mode"), "custom");
    cr_expect_eq(table_rows(&cut->summary), 0);
    cr_expect_eq(rows_with(run_points(cut, "ramp"), "model", ""), 14);
    cr_expect_eq(table_rows(&measured("--variant doubled")->summary), 0);
    cr_expect_eq(rows_with(run_points(measured("ramp --set steps=8"), "ramp"), "slowdown", ""), 2);
}

Test(run, the_seed_chooses_the_inputs)
{
    const double first = table_number(run_points(measured("ramp"), "ramp"), 0, "input_seed");
    cr_expect_eq(table_number(run_points(measured("ramp --seed 1"), "ramp"), 0, "input_seed"),
                 first);
    cr_expect_neq(table_number(run_points(measured("ramp --seed 2"), "ramp"), 0, "input_seed"),
                  first);
}

Test(run, never_overwrites)
{
    measured("flat");
    const char *before = file_text(scratch_path("r1/run.csv"));
    const struct outcome_of_program outcome = toy_command("run --out r1");
    ASSERT_STATUS(outcome, 1);
    EXPECT_HAS(outcome.err, "r1 is not empty");
    cr_expect_str_eq(file_text(scratch_path("r1/run.csv")), before);
    cr_expect_eq(written_paths("r1/*").count, 5);
}

enum { RIVALS = 6 };

static unsigned successes_at_once(const char *line)
{
    struct started_command rivals[RIVALS];
    for (size_t i = 0; i < RIVALS; i++)
        rivals[i] = command_start(toy_suite, line, NULL);
    unsigned successes = 0;
    for (size_t i = 0; i < RIVALS; i++)
        successes += command_finish(rivals[i]).status == 0;
    return successes;
}

Test(run, runs_that_start_together_get_a_folder_each)
{
    cr_expect_eq(successes_at_once("run --into shared/deep"), RIVALS);
    const struct words folders = written_paths("shared/deep/*");
    cr_assert_eq(folders.count, RIVALS);
    for (size_t i = 0; i < RIVALS; i++)
        cr_expect_str_eq(run_metadata(written_run(folders.items[i]), "complete"), "true");
}

Test(run, of_runs_that_are_given_one_folder_only_one_gets_it)
{
    cr_expect_eq(successes_at_once("run --out one"), 1);
    cr_expect_str_eq(run_metadata(written_run("one"), "complete"), "true");
    cr_expect_eq(written_paths("one/{*,.[!.]*}").count, 7);
}

Test(run, a_decimal_comma_locale_changes_nothing)
{
    put_file(scratch_path("source"), "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                                     "grouping 3\nEND LC_NUMERIC\n");
    put_file(scratch_path("map"), "<code_set_name> TINY\n<escape_char> /\nCHARMAP\n"
                                  "<U002C> /x2c\n<U002E> /x2e\nEND CHARMAP\n");
    run_program((const char *const[]){"env", "localedef", "-c", "-f", scratch_path("map"), "-i",
                                      scratch_path("source"), scratch_path("comma"), NULL});
    setenv("LOCPATH", scratch_path(""), 1);
    setenv("LANG", "C", 1);
    setenv("LC_NUMERIC", "comma", 1);
    unsetenv("LC_ALL");
    if (!setlocale(LC_NUMERIC, ""))
        cr_skip_test("localedef could not make a locale");
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");

    const struct run *run = measured("--precision 0.25");
    cr_expect_str_eq(run_metadata(run, "precision_pct"), "0.25");
    cr_expect_str_eq(table_text(run_points(run, "ramp"), 1, "slowdown"), "1.294118");
}
