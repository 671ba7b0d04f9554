#include "harness/analysis/compare/comparison.h"
#include "tests/support/program.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

/* Two H100s on two hosts. The second reads DRAM 1.5% slower, and its host was busy. */
#define FIRST_SITTING source_path("tests/data/h100-first")
#define SECOND_SITTING source_path("tests/data/h100-second")

static enum verdict verdict_for(double low, double value, double high, enum better better)
{
    return difference_of(estimate_exact(100), (struct estimate){value, low, high}, better, 0.025)
        .verdict;
}

Test(compare, a_verdict_follows_the_direction_and_the_noise)
{
    cr_expect_eq(verdict_for(100.5, 101, 101.5, BETTER_HIGHER), VERDICT_SAME);
    cr_expect_eq(verdict_for(109, 110, 111, BETTER_HIGHER), VERDICT_BETTER);
    cr_expect_eq(verdict_for(109, 110, 111, BETTER_LOWER), VERDICT_WORSE);
    cr_expect_eq(verdict_for(109, 110, 111, BETTER_NEITHER), VERDICT_DIFFERS);
    cr_expect_eq(verdict_for(95, 110, 120, BETTER_LOWER), VERDICT_UNCLEAR);
    cr_expect_eq(verdict_for(80, 101, 120, BETTER_LOWER), VERDICT_UNCLEAR);
}

static struct difference difference_for(const struct run *first, const struct run *second,
                                        const char *name)
{
    struct run both[] = {*first, *second};
    struct comparison comparison = compare_constants((struct runs){both, 2});
    struct difference difference = {VERDICT_COUNT};
    for (size_t i = 0; i < comparison.line_count; i++)
        if (text_equal(comparison.lines[i].name, name))
            difference = comparison.lines[i].entries[1].difference;
    comparison_free(&comparison);
    return difference;
}

Test(compare, two_sittings_are_no_better_or_worse_in_anything_timed_on_the_device)
{
    const struct run *first = loaded(FIRST_SITTING), *second = loaded(SECOND_SITTING);
    struct constants constants = run_constants(first);
    size_t same = 0;
    for (size_t i = 0; i < constants.count; i++) {
        const enum verdict verdict = difference_for(first, second, constants.items[i].name).verdict;
        if (constants.items[i].side == SIDE_DEVICE)
            cr_expect(verdict != VERDICT_BETTER && verdict != VERDICT_WORSE, "%s",
                      constants.items[i].name);
        same += verdict == VERDICT_SAME;
    }
    cr_expect_gt(same, 40);
    constants_free(&constants);
}

Test(compare, a_loss_of_five_percent_is_caught_in_every_ceiling_and_cycle_cost)
{
    struct run *sittings[] = {loaded(FIRST_SITTING), loaded(SECOND_SITTING)};
    struct constants constants = run_constants(sittings[0]);
    size_t planted = 0;
    for (size_t i = 0; i < 2 * constants.count; i++) {
        const struct constant *constant = &constants.items[i / 2];
        if (constant->side != SIDE_DEVICE ||
            (constant->kind != KIND_CEILING && !text_equal(constant->unit, "cycles")))
            continue;
        const double loss = constant->better == BETTER_HIGHER ? 0.95 : 1.05;
        scale_constant(sittings[i % 2], constant->name, loss);
        cr_expect(difference_fails(
                      difference_for(sittings[1 - i % 2], sittings[i % 2], constant->name), 0.03),
                  "%s", constant->name);
        scale_constant(sittings[i % 2], constant->name, 1 / loss);
        planted++;
    }
    cr_expect_gt(planted, 30);
    constants_free(&constants);
}

Test(compare, memory_differs_between_the_recorded_cards_and_divergence_does_not)
{
    const struct outcome_of_program table = WARPGAUGE("compare", H100, H200);
    cr_assert_eq(table.status, 0);
    cr_expect_lt(strstr(table.out, "memory_mhz"), strstr(table.out, "dram_read_gb_per_s"));
    cr_expect_eq(difference_for(loaded(H100), loaded(H200), "dram_read_gb_per_s").verdict,
                 VERDICT_BETTER);
    cr_expect_eq(difference_for(loaded(H100), loaded(H200), "divergent_branch_cycles").verdict,
                 VERDICT_SAME);
}

Test(compare, the_gate_stops_at_a_loss_above_its_limit)
{
    struct run *run = loaded(H100);
    scale_constant(run, "divergent_branch_cycles", 1.1);
    run_set_metadata(run, "label", "upgraded");
    const char *slower = saved(run, "slower");
    const struct outcome_of_program stopped =
        WARPGAUGE("compare", "--format", "csv", "--fail-above", "5", H100, slower);
    cr_expect_eq(stopped.status, 4);
    cr_expect_eq(strstr(stopped.out, "experiment,name,run,value,baseline,ratio,verdict,doubts,"
                                     "subject,unit,low,high,baseline_low,baseline_high,"
                                     "case_value,case_baseline,case_unit\n"),
                 stopped.out);
    cr_expect(
        strstr(stopped.out,
               "\ndivergence-loop,divergent_branch_cycles,upgraded,14.3,13,1.1,worse,,card,"));
    cr_expect(strstr(stopped.err, "divergent_branch_cycles is worse by 10.0%"));
    cr_expect_eq(WARPGAUGE("compare", "--fail-above", "15", H100, slower).status, 0);
    cr_expect_eq(WARPGAUGE("compare", "--fail-above", "5", slower, H100).status, 0);
    cr_expect_eq(WARPGAUGE("compare", H100, slower).status, 0);
    cr_expect_eq(WARPGAUGE("compare", "--fail-above", "-5", H100, slower).status, 2);
}

Test(compare, the_gate_stops_at_what_is_missing_or_failed)
{
    const char *lacking = copied(H100, "lacking"), *failing = copied(H100, "failing");
    edit_file(lacking, "summary.csv", ",tail_step_slowdown,", ",renamed,");
    edit_file(failing, "divergence-loop.csv", "single,3,ok,", "single,3,failed,wrong result");
    cr_expect(strstr(WARPGAUGE("compare", "--fail-above", "50", H100, lacking).err,
                     "tail_step_slowdown is missing"));
    const struct outcome_of_program failed =
        WARPGAUGE("compare", "--fail-above", "50", H100, failing);
    cr_expect_eq(failed.status, 4);
    cr_expect(strstr(failed.err, "variant=single early_lanes=3 failed"), "%s", failed.err);
    cr_expect(strstr(WARPGAUGE("show", failing).out, "1 point failed: divergence-loop (1)"));
}

Test(compare, points_match_on_their_keys_and_a_file_stands_for_its_experiment)
{
    edit_file(copied(H100, "other"), "divergence-loop.csv", "single,3,", "single,3.5,");
    const struct outcome_of_program points = WARPGAUGE(
        "compare", "--points", "--format", "csv", H100, scratch_path("other/divergence-loop.csv"));
    cr_expect_eq(count_of(points.out, "\n"), 1 + 65);
    cr_expect(strstr(points.err, "63 same, 1 only in the first run, 1 only in this run"), "%s",
              points.err);
}

Test(compare, a_label_stays_text_in_every_format)
{
    struct run *run = loaded(H100);
    run_set_metadata(run, "label", "=A1|<b>\033[31m\n*x*");
    const char *odd = saved(run, "odd");
    cr_expect(
        strstr(WARPGAUGE("compare", "--format", "csv", H100, odd).out, ",'=A1|<b> [31m *x*,"));
    cr_expect(strstr(WARPGAUGE("compare", "--format", "markdown", H100, odd).out,
                     "| =A1\\|\\<b\\> \\[31m \\*x\\* |"));
    cr_expect_null(strchr(WARPGAUGE("compare", H100, odd).out, '\033'));
    cr_expect_null(strchr(WARPGAUGE("show", odd).out, '\033'));
}

Test(compare, an_energy_may_differ_between_sound_chips_as_a_point_too)
{
    struct run *run = loaded(LATEST_H200);
    struct table *points = (struct table *)run_points(run, "energy");
    set_cell(points, 0, "energy_pj",
             kept(text_format("%g", 0.9 * table_number(points, 0, "energy_pj"))));
    const char *table =
        WARPGAUGE("compare", "--points", "--only", "energy", LATEST_H200, saved(run, "cooler")).out;
    cr_expect(strstr(table, "0.900  unclear"), "%s", table);
}
