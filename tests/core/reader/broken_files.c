#include "harness/core/base/files.h"
#include "harness/core/reader/csv_read.h"
#include "tests/support/program.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#define HEADER "variant,early_lanes,status,note,cycles\n"

static void expect_refusal(const char *folder, const char *wanted)
{
    const struct outcome_of_program shown = WARPGAUGE("show", folder);
    cr_expect_eq(shown.status, 1);
    cr_expect(strstr(shown.err, wanted), "wanted '%s' in: %s", wanted, shown.err);
    cr_expect_str_empty(shown.out);
}

Test(broken_files, each_fault_is_named_with_its_file_and_line)
{
    static const char *const cases[][2] = {
        {HEADER "single,0,ok,,928\nsingle,1,o", "loop.csv, line 3: the row is cut off"},
        {HEADER "single,0,ok,\"two\nlines\",928\n\nsingle,1,ok,,fast\n",
         "loop.csv, line 5: cycles must be a number or empty, not 'fast'"},
        {HEADER "single,0,ok,,nan\n", "line 2: cycles must be a number"},
        {HEADER "single,10,ok,,928\nSINGLE,1.0E+01,ok,,929\n", "line 3: a duplicate point: line 2"},
        {HEADER "single,0,ok,,928,5\n", "line 2: the row has 6 cells"},
        {HEADER "single,0,ok,,\"1,024\"\n", "line 2: '1,024' is ambiguous"},
        {"variant;early_lanes;status;cycles\nsingle;0;ok;928,5\nsingle;1;ok;1.024\n",
         "line 3: '1.024' is ambiguous"},
        {HEADER "single,0,ok,\"never closed,928\nsingle,1,ok,,941\n",
         "a quote is out of place, or is never closed"},
        {HEADER "single,0,fine,,928\n", "line 2: status must be"},
        {HEADER "single,0,ok,,\n", "line 2: the point is ok, yet its cycles is empty"},
        {HEADER "single,0,ok,,928\nsingle,1,ok,5 \xB5s,941\n", "line 3: the text is not UTF-8"},
        {"variant,early_lanes,status\nsingle,0,ok\n", "line 1: the header has no column 'cycles'"},
        {"variant,early_lanes,status,cycles,Cycles\n", "line 1: two columns are named 'cycles'"},
        {"", "loop.csv, line 1: the file is empty"},
    };
    const char *folder = copied(H100, "run");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_file(scratch_path("run/divergence-loop.csv"), cases[i][0]);
        expect_refusal(folder, cases[i][1]);
    }
}

Test(broken_files, utf16_is_refused)
{
    const char *folder = copied(H100, "run");
    struct error error;
    cr_assert(write_file(scratch_path("run/summary.csv"),
                         "\xFF\xFE"
                         "e\0x\0p\0",
                         8, &error));
    expect_refusal(folder, "summary.csv, line 1: the text is not UTF-8; save it as CSV in UTF-8");
}

Test(broken_files, a_newer_format_is_refused)
{
    const char *folder = copied(H100, "run");
    edit_file(folder, "run.csv", "format_version,1", "format_version,2");
    expect_refusal(folder, "run.csv, line 2: format_version 2 is newer");
}

Test(broken_files, a_size_that_lost_its_digits_is_not_taken_for_another_point)
{
    const char *folder = copied(H100, "run");
    edit_file(folder, "transfer.csv", "pinned,1073741824,", "pinned,1.07E+09,");
    expect_refusal(folder, "size_bytes '1.07E+09' was rounded");
}

Test(broken_files, an_experiment_cannot_name_a_file_outside_the_run)
{
    const char *folder = copied(H100, "run");
    edit_file(folder, "experiments.csv", "\nstride,", "\n../stride,");
    expect_refusal(folder, "experiment '../stride' is not a name");
}

Test(broken_files, the_limits_on_a_file_a_cell_and_the_rows_hold)
{
    const char *folder = copied(H100, "run"), *path = scratch_path("run/divergence-loop.csv");
    cr_assert_eq(truncate(path, (off_t)CSV_FILE_LIMIT + 1), 0);
    expect_refusal(folder, "the limit for a file is 64 MiB");

    put_file(path, kept(text_format(HEADER "single,0,ok,%0*d,928\n", (int)CSV_CELL_LIMIT + 1, 0)));
    expect_refusal(folder, "line 2: a cell is longer than the limit of 64 KiB");

    FILE *file = fopen(path, "we");
    fputs(HEADER, file);
    for (int row = 0; row <= CSV_ROW_LIMIT; row++)
        fprintf(file, "single,%d,ok,,1\n", row);
    fclose(file);
    expect_refusal(folder, "more rows than the limit of 200000");
}

Test(broken_files, what_is_no_run_is_said_to_be_none)
{
    expect_refusal(scratch_path("nothing"), "there is no run at");
    expect_refusal(SOURCE_FOLDER "/plots", "is not a run's folder: it has no run.csv");
}

Test(broken_files, a_constant_that_lost_its_value_does_not_just_vanish)
{
    const char *folder = copied(H100, "run");
    edit_file(folder, "summary.csv", "divergent_branch_cycles,13,", "divergent_branch_cycles,,");
    expect_refusal(folder, "summary.csv, line 2: divergent_branch_cycles has no value");
}

Test(broken_files, all_lost_files_of_points_share_one_warning)
{
    const struct run *run = loaded(H100_PRICES);
    cr_assert_eq(run->warning_count, 1);
    cr_expect_eq(count_of(run->warnings[0], ".csv, "), 9, "%s", run->warnings[0]);
    cr_expect(strstr(run->warnings[0],
                     kept(text_format(".csv and %zu more", table_rows(&run->experiments) - 10))),
              "%s", run->warnings[0]);
}
