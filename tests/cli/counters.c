#include "bench/common/counters.h"
#include "tests/cli/toy_command.h"

TestSuite(counters, .init = toys_reset);

static const struct table *ramp_of(struct outcome_of_program outcome)
{
    ASSERT_STATUS(outcome, 0);
    const struct run *run = written_run("r");
    cr_expect_eq(ok_rows(run, "ramp"), RAMP_ROWS);
    cr_expect_str_eq(run_metadata(run, "complete"), "true");
    return run_points(run, "ramp");
}

Test(counters, fill_the_chosen_points)
{
    const struct table *ramp = ramp_of(toy_command("run --out r"));
    cr_expect_eq(table_number(ramp, 3, "divergent_branches"), 4);
    cr_expect_eq(rows_with(ramp, "active_lanes", "24"), 3);
    cr_expect_eq(rows_with(ramp, "divergent_branches", ""), RAMP_ROWS - 3);
    cr_expect_eq(rows_with(ramp, "note", ""), RAMP_ROWS);
}

Test(counters, what_was_expected_is_recorded_beside_the_reading)
{
    toy_miscount = 1;
    const struct table *ramp = ramp_of(toy_command("run --out r"));
    cr_expect_eq(table_number(ramp, 3, "divergent_branches"), 5);
    cr_expect_eq(table_number(ramp, 3, "divergent_branches_least"), 4);
    cr_expect_eq(table_number(ramp, 3, "divergent_branches_most"), 4);
    cr_expect_eq(rows_with(ramp, "divergent_branches_least", ""), RAMP_ROWS - 3);
    cr_expect_eq(rows_with(ramp, "active_lanes_least", ""), RAMP_ROWS);
}

Test(counters, a_mismatch_is_noted_on_the_row_and_in_the_summary)
{
    toy_miscount = 1;
    const struct outcome_of_program outcome = toy_command("run --out r");
    cr_expect_str_eq(table_text(ramp_of(outcome), 3, "note"),
                     "counter mismatch: divergent_branches reads 5, expected 4");
    cr_expect_eq(rows_with(ramp_of(outcome), "doubts", "counter-mismatch"), 3);
    cr_expect_eq(rows_with(&written_run("r")->summary, "doubts", "counter-mismatch"), 2);
    EXPECT_HAS(outcome.out, "touches 3 points, in ramp (3)");
}

Test(counters, a_reading_that_is_no_number_is_a_mismatch)
{
    toy_miscount = NO_VALUE;
    const struct table *ramp = ramp_of(toy_command("run --out r"));
    EXPECT_HAS(table_text(ramp, 0, "note"), "divergent_branches reads nothing");
}

Test(counters, without_cupti_timing_goes_on_and_one_line_says_why)
{
    fake.counters_refusal = "they are forbidden; ask for them";
    const struct outcome_of_program outcome = toy_command("run --out r");
    cr_expect_eq(rows_with(ramp_of(outcome), "divergent_branches", ""), RAMP_ROWS);
    cr_expect_str_eq(strchr(outcome.err, '\n') + 1,
                     "warpgauge: no counters: they are forbidden; ask for them\n");
    cr_expect_str_eq(run_metadata(written_run("r"), "counters"), fake.counters_refusal);
}

Test(counters, a_card_before_volta_is_told_that_it_has_none)
{
    fake.cards[0] = fake_maxwell;
    const struct outcome_of_program outcome = toy_command("run --out r");
    cr_expect_eq(rows_with(ramp_of(outcome), "divergent_branches", ""), RAMP_ROWS);
    EXPECT_HAS(outcome.err, "no counters: they need a Volta card or later");
    cr_expect(!fake.counters_opened);
}

Test(counters, an_unknown_metric_costs_only_its_own_column)
{
    fake.unknown_metric = counter_active_lanes.per_metric;
    const struct outcome_of_program outcome = toy_command("run --out r");
    const struct table *ramp = ramp_of(outcome);
    cr_expect_eq(rows_with(ramp, "active_lanes", ""), RAMP_ROWS);
    cr_expect_eq(table_number(ramp, 7, "divergent_branches"), 8);
    cr_expect_str_eq(run_metadata(written_run("r"), "counters"), "on");
    cr_expect_str_eq(run_metadata(written_run("r"), "counters_missing"), "ramp.active_lanes");
    EXPECT_HAS(outcome.err, "ramp.active_lanes");
}

static double (*toy_metric)(const char *metric);

static double steps_as_lanes(const char *metric)
{
    return metric == counter_active_lanes.metric ? toy_metric(counter_divergent_branches.metric)
                                                 : 1;
}

Test(counters, points_that_share_passes_each_get_their_own_reading)
{
    toy_metric = fake.read_metric;
    fake.read_metric = steps_as_lanes;
    /* With its "sass" metric, and without. */
    for (size_t run = 0; run < 2; run++) {
        fake.unknown_metric = run ? counter_divergent_branches.metric : NULL;
        fake.passes = 0;
        const char *folder = kept(text_format("r%zu", run));
        ASSERT_STATUS(toy_command(kept(text_format("run ramp --set steps=1:16 --out %s", folder))),
                      0);
        const struct table *ramp = run_points(written_run(folder), "ramp");
        cr_assert_eq(table_rows(ramp), 32);
        for (size_t row = 0; row < table_rows(ramp); row++)
            cr_expect_eq(table_number(ramp, row, "active_lanes"), table_number(ramp, row, "steps"));
        cr_expect_lt(fake.passes, table_rows(ramp));
    }
}

Test(counters, can_be_left_out)
{
    const struct table *ramp = ramp_of(toy_command("run --no-counters --out r"));
    cr_expect_eq(rows_with(ramp, "divergent_branches", ""), RAMP_ROWS);
    cr_expect_str_eq(run_metadata(written_run("r"), "counters"), "off, by --no-counters");
}

static void dawdle(uint32_t *out)
{
    (void)out;
    fake.now_us += 1000;
}

Test(counters, the_profiled_pass_changes_no_time)
{
    toy_mishap = (struct mishap){dawdle, 4, .while_counting = true};
    cr_expect_eq(table_number(ramp_of(toy_command("run --out r")), 3, "time_us"), 32);
}
