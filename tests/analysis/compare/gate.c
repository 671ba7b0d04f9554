/* `compare --fail-above` passes only what it has looked at. */

#include "harness/core/base/text.h"
#include "harness/core/store/run.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"
#include "tests/support/small_run.h"

static struct outcome_of_program gate(const char *before, const char *after)
{
    return WARPGAUGE("compare", "--fail-above", "3", before, after);
}

Test(gate, a_value_that_left_its_interval_behind_is_judged_by_the_value)
{
    const char *before = small_run("before"), *after = small_run("after");
    edit_file(after, "summary.csv", ",1000,", ",950,");
    expect_told(gate(before, after), 4, "read_rate is worse by 5.0%");
    edit_file(after, "summary.csv", ",950,999,1001,", ",950,960,1200,");
    cr_expect_eq(gate(before, after).status, 0);
}

Test(gate, a_loss_within_the_noise_passes_with_a_word)
{
    const char *before = small_run("before"), *after = small_run("after");
    cr_expect_str_empty(gate(before, after).err);
    edit_file(after, "summary.csv", ",10,10,10,", ",11.5,11.5,11.5,");
    expect_told(gate(before, after), 0, "1 unclear figure lost up to 15.0%");
}

Test(gate, a_figure_in_another_unit_is_another_figure)
{
    const char *first = small_run("first"), *second = small_run("second"), *odd = small_run("odd");
    edit_file(odd, "summary.csv", ",10,10,10,us,", ",10,10,10,ms,");
    expect_told(gate(first, odd), 4, "launch_wait_us is missing");
    expect_told(WARPGAUGE("compare", "--fleet", "--fail-above", "3", first, second, odd), 4,
                "launch_wait_us is missing");
}

Test(gate, unlike_units_are_named_by_every_command_that_sets_runs_side_by_side)
{
    const char *first = small_run("first"), *odd = small_run("odd");
    edit_file(odd, "summary.csv", ",1000,999,1001,GB/s,", ",1000,999,1001,Gb/s,");
    edit_file(odd, "columns.csv", ",result,cycles,", ",result,ns,");
    const char *told =
        kept(text_format("read_rate is in 'GB/s' in %s, but in 'Gb/s' in %s", first, odd));
    expect_told(WARPGAUGE("compare", first, odd), 0, told);
    expect_told(WARPGAUGE("compare", "--fleet", first, first, odd), 0, told);
    expect_told(WARPGAUGE("report", "--out", scratch_path("r.html"), first, odd), 0, told);
    expect_told(WARPGAUGE("compare", "--points", first, odd), 0,
                "the result of sweep is in 'cycles'");
    cr_expect_str_empty(WARPGAUGE("compare", first, first).err);
}

Test(gate, it_does_not_vouch_for_runs_that_it_held_against_nothing)
{
    const char *empty = small_run("empty"), *whole = small_run("whole");
    put_in(empty, "summary.csv", SUMMARY_HEADER "\n");
    put_in(empty, "sweep.csv", "variant,step,status,cycles\na,1,failed,\n");
    expect_told(gate(empty, whole), 1, "cannot vouch");
    expect_told(WARPGAUGE("compare", "--fleet", "--fail-above", "3", whole, whole), 1,
                "no card model has 3 runs");
    cr_expect_eq(WARPGAUGE("compare", "--fleet", "--fail-above", "3", whole, whole, whole).status,
                 0);
}
