#include "harness/suite/points/plan.h"
#include "tests/support/fake/toys.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static struct plan plan;

static void free_plan(void)
{
    plan_free(&plan);
}

TestSuite(plan, .fini = free_plan);

static const struct plan *planned(struct request request)
{
    struct error error;
    plan_free(&plan);
    cr_assert(plan_make(toy_suite, &request, &plan, &error), "%s", error.message);
    return &plan;
}

/* The first key of each row, with a star where it gets counters. */
static const char *keys_of(const struct point_table *table)
{
    char *text = NULL;
    for (size_t i = 0; i < table->row_count; i++)
        text_append(&text, " ", "%g%s", table->rows[i].point.keys[0],
                    table->rows[i].counted ? "*" : "");
    return kept(text);
}

static const char *plain_ramp(struct words settings, bool quick)
{
    return keys_of(&planned((struct request){{0}, WORDS("plain"), settings, quick})->tables[0]);
}

Test(plan, the_mode_is_full_only_where_nothing_was_left_out)
{
    cr_expect_eq(planned((struct request){0})->mode, MODE_FULL);
    cr_expect_eq(plan.point_count, COPY_ROWS + RAMP_ROWS + 1);
    cr_expect_eq(planned((struct request){WORDS("*")})->mode, MODE_FULL);
    cr_expect_eq(planned((struct request){WORDS("ramp")})->mode, MODE_CUSTOM);
    cr_expect_eq(planned((struct request){.quick = true})->mode, MODE_QUICK);
    cr_expect_eq(planned((struct request){.settings = WORDS("steps=1"), .quick = true})->mode,
                 MODE_CUSTOM);
    cr_expect_eq(planned((struct request){.quick = true, .once = true})->mode, MODE_ONCE);
}

Test(plan, experiments_run_once_and_in_the_suites_order)
{
    cr_assert_eq(planned((struct request){WORDS("flat", "*a*", "ramp")})->table_count, 2);
    cr_expect_str_eq(plan.tables[0].experiment->name, "ramp");
    cr_expect_str_eq(plan.tables[1].experiment->name, "flat");
}

Test(plan, a_variant_leaves_out_the_experiments_that_lack_it)
{
    cr_expect_eq(planned((struct request){.variants = WORDS("doubled", "only")})->table_count, 2);
    cr_expect_eq(plan.point_count, RAMP_STEPS + 1);
}

Test(plan, settings_of_one_axis_add_up_sorted_and_without_repeats)
{
    cr_expect_str_eq(plain_ramp(WORDS("steps=9,2", "steps=1:3"), false), "1* 2* 3* 9*");
}

Test(plan, counters_go_to_the_chosen_points_or_to_the_ends_of_a_quick_run)
{
    cr_expect_str_eq(plain_ramp((struct words){0}, false), "1* 2 3 4* 5 6 7 8*");
    cr_expect_str_eq(plain_ramp((struct words){0}, true), "1* 2 4 8*");
    cr_expect_str_eq(plain_ramp(WORDS("steps=7:40"), false),
                     "7 8* 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 "
                     "33 34 35 36 37 38 39 40");
}

static bool is_even(struct point point)
{
    return point.variant == 1 || fmod(point.keys[0], 2) == 0;
}

static const struct experiment partial = {
    .name = "partial",
    .variants = {{.name = "with", .description = ""},
                 {.name = "without", .description = "", .without_axes = ONLY(0)}},
    .axes = {{.name = "width", .unit = UNIT_COUNT, .description = "", .allowed = "1:4,16"}},
    .full = {{.variants = ALL_VARIANTS, .values = {"1:4"}},
             {.variants = ALL_VARIANTS, .values = {"4,16"}}},
    .applies = is_even,
};

Test(plan, sweeps_merge_and_a_variant_without_an_axis_has_one_point)
{
    struct point_table table = point_table_of(&partial, partial.full);
    cr_expect_str_eq(keys_of(&table), "2 4 16 nan");
    cr_expect_eq(point_table_find(&table, (struct point){1, {99}}), &table.rows[3]);
    cr_expect_null(point_table_find(&table, (struct point){0, {3}}));
    point_table_free(&table);
}

static const char *refusal(struct words variants, struct words settings)
{
    const struct suite suite = {(const struct experiment *[]){&partial}, 1};
    struct error error;
    cr_assert(!plan_make(suite, &(struct request){{0}, variants, settings}, &plan, &error));
    cr_expect_eq(error.kind, ERROR_USAGE);
    return kept(text_copy(error.message));
}

Test(plan, a_setting_that_could_change_nothing_is_refused)
{
    cr_expect(strstr(refusal(WORDS("with"), WORDS("width=5")), "it takes 1:4,16"));
    cr_expect(strstr(refusal(WORDS("with"), WORDS("width=3")), "leave no point"));
    cr_expect(strstr(refusal(WORDS("without"), WORDS("width=2")), "no axis at all"));
}
