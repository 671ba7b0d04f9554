/* Damage that leaves a file looking whole. */

#include "harness/core/base/memory.h"
#include "harness/core/reader/csv_read.h"
#include "harness/core/store/run.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"
#include "tests/support/small_run.h"

#include <stdio.h>

Test(never_in_silence, a_clean_run_draws_no_warning)
{
    const struct outcome_of_program shown = WARPGAUGE("show", small_run("run"));
    cr_expect_eq(shown.status, 0);
    cr_expect_str_empty(shown.err);
}

Test(never_in_silence, a_cut_within_any_row_of_any_file_is_told)
{
    static const char *const files[] = {"run.csv", "experiments.csv", "columns.csv", "summary.csv",
                                        "sweep.csv"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *run = small_run("run"),
                   *text = file_text(kept(text_format("%s/%s", run, files[i])));
        for (int lost = 1; lost <= 6; lost++) {
            put_in(run, files[i], kept(text_format("%.*s", (int)strlen(text) - lost, text)));
            const char *told = WARPGAUGE("show", run).err;
            cr_expect(strstr(told, kept(text_format("%s, line ", files[i]))) &&
                          strstr(told, "cut off"),
                      "%s without %d bytes: %s", files[i], lost, told);
        }
    }
}

Test(never_in_silence, a_cut_between_rows_is_told_where_anything_shows_it)
{
    static const char *const cases[][3] = {
        {"experiments.csv", EXPERIMENTS_HEADER "\n",
         "experiments.csv may be cut off: it lacks sweep"},
        {"summary.csv", SUMMARY_HEADER "\n", "summary.csv has no constants"},
        {"sweep.csv", "variant,step,status,cycles\n", "sweep.csv has no points"},
        {"run.csv", "key,value\nformat_version,1\ngpu_name,G\n", "has no value for complete"},
        {"run.csv",
         "key,value\nformat_version,1\ncomplete,true\nmode,full\nstarted,x\ngpu_name,G\n",
         "has no value for seed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *run = small_run("run");
        put_in(run, cases[i][0], cases[i][1]);
        expect_told(WARPGAUGE("show", run), 0, cases[i][2]);
    }
}

Test(never_in_silence, lost_columns_files_and_timers_are_told)
{
    const char *run = small_run("run");
    put_in(run, "sweep.csv", "variant,step,status,cycles\na,1,ok,100\n");
    expect_told(WARPGAUGE("show", run), 0, "taken as empty: cycles_high, cycles_low");
    edit_file(run, "summary.csv", ",device,", ",gpu,");
    expect_told(WARPGAUGE("show", run), 0, "line 2: timer 'gpu' is neither");
    remove(scratch_path("run/sweep.csv"));
    cr_expect(strstr(WARPGAUGE("show", run).out, "missing from its folder: sweep.csv."));
}

Test(never_in_silence, so_are_the_lost_columns_of_the_other_files)
{
    static const char *const cases[][2] = {
        {"summary.csv", "headline"},        {"summary.csv", "pct_of_peak"},
        {"summary.csv", "description"},     {"experiments.csv", "question"},
        {"experiments.csv", "how_to_read"}, {"columns.csv", "description"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *run = small_run("run");
        edit_file(run, cases[i][0], cases[i][1], "remarks");
        expect_told(
            WARPGAUGE("show", run), 0,
            kept(text_format("%s lacks these of its columns, which are taken as empty: %s\n",
                             cases[i][0], cases[i][1])));
    }
}

Test(never_in_silence, an_interval_counts_although_columns_csv_has_lost_it)
{
    const char *wide = small_run("wide");
    edit_file(wide, "columns.csv", "sweep,cycles_low,detail,cycles,,\n", "");
    put_in(wide, "sweep.csv",
           "variant;step;status;cycles;cycles_low;cycles_high\na;1;ok;110;90,5;111\n");
    cr_expect(
        strstr(WARPGAUGE("compare", "--points", "--format", "csv", small_run("run"), wide).out,
               ",110,100,1.1,unclear,,"));
}

Test(never_in_silence, a_value_of_run_csv_is_not_taken_for_a_thousandth_of_itself)
{
    static const char *const cases[][3] = {
        {"sm_mhz,1980", "sm_mhz,\"1,980\"", "run.csv, line 9: '1,980' is ambiguous"},
        {"sm_mhz,1980", "sm_mhz,fast", "line 9: sm_mhz must be a number"},
        {"mig,false", "mig,WAHR",
         "line 11: mig must be true or false, not 'WAHR'; a spreadsheet in another language "
         "translates"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *run = small_run("run");
        edit_file(run, "run.csv", cases[i][0], cases[i][1]);
        expect_told(WARPGAUGE("show", run), 1, cases[i][2]);
    }
    const char *run = small_run("run");
    put_in(run, "run.csv",
           "key;value\nformat_version;1\ngpu_name;G\nseconds;37,81\nsm_mhz;1.980\n");
    expect_told(WARPGAUGE("show", run), 1, "line 5: '1.980' is ambiguous");
}

Test(never_in_silence, among_semicolons_a_lone_point_may_mark_thousands)
{
    const char *run = small_run("run");
    put_in(run, "sweep.csv", "variant;step;status;cycles\na;1;ok;928\na;2;ok;1.024\n");
    expect_told(WARPGAUGE("show", run), 1, "line 3: '1.024' is ambiguous");
    edit_file(run, "sweep.csv", "928", "928.5");
    cr_expect_eq(WARPGAUGE("show", run).status, 0);
}

Test(never_in_silence, what_would_multiply_the_cost_of_every_row_is_refused)
{
    const char *run = small_run("run");
    edit_file(run, "summary.csv", "GB/s", kept(text_format("%0101d", 0)));
    expect_told(WARPGAUGE("show", run), 1, "line 2: the unit is longer than the limit");

    run = small_run("run");
    char *columns = text_copy("experiment,column,role,unit,better,description");
    for (int i = 0; i < CSV_COLUMN_LIMIT; i++)
        text_append(&columns, "\n", "sweep,c%d,detail,count,,", i);
    edit_file(run, "columns.csv", "experiment,column,role,unit,better,description", kept(columns));
    expect_told(WARPGAUGE("show", run), 1, "gives sweep more columns than the limit of 256");
}
