/* Experiments that use the constants of others. */

#include "harness/suite/experiment.h"
#include "harness/suite/runner/runner.h"
#include "tests/support/fake/toys.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

TestSuite(order, .init = cr_redirect_stderr);

static bool is_ramp(const char *experiment)
{
    return text_equal(experiment, "ramp");
}

static bool is_user(const char *experiment)
{
    return text_equal(experiment, "user");
}

static bool is_any(const char *experiment)
{
    (void)experiment;
    return true;
}

static double step_us_seen;

static void look_at_constants(struct trial *trial, struct point point)
{
    (void)point;
    step_us_seen = constants_value(trial_constants(trial), "ramp_step_us");
    trial_skip(trial, "it only looks");
}

static struct experiment waiting(const char *name, bool (*runs_after)(const char *))
{
    return (struct experiment){.name = name,
                               .question = "",
                               .how_to_read = "",
                               .variants = {{.name = "only", .description = ""}},
                               .full = {{.variants = ALL_VARIANTS}},
                               .result = {.name = "time_us", .unit = UNIT_US, .description = ""},
                               .runs_after = runs_after,
                               .measure = look_at_constants};
}

/* The toys are copy, ramp and flat. These two stand before them, in this order. */
static struct plan planned(const struct experiment *first, const struct experiment *second,
                           struct words chosen)
{
    const struct experiment *const *toys = toy_suite.experiments;
    const struct experiment *experiments[] = {first, second, toys[0], toys[1], toys[2]};
    struct plan plan;
    struct error error;
    cr_assert(plan_make((struct suite){experiments, 5}, &(struct request){.experiments = chosen},
                        &plan, &error),
              "%s", error.message);
    return plan;
}

static const char *order_of(struct experiment first, struct experiment second, struct words chosen)
{
    struct plan plan = planned(&first, &second, chosen);
    char *names = NULL;
    for (size_t i = 0; i < plan.table_count; i++)
        text_append(&names, " ", "%s", plan.tables[i].experiment->name);
    plan_free(&plan);
    return kept(names);
}

Test(order, an_experiment_waits_for_those_it_names_and_the_others_keep_their_places)
{
    const struct experiment user = waiting("user", is_ramp);
    cr_expect_str_eq(order_of(user, waiting("free", NULL), WORDS("*")), "free copy ramp user flat");
    cr_expect_str_eq(order_of(waiting("next", is_user), user, WORDS("*")),
                     "copy ramp user next flat");
    cr_expect_str_eq(order_of(waiting("last", is_any), user, WORDS("*")),
                     "copy ramp user flat last");
}

Test(order, what_was_not_chosen_is_neither_waited_for_nor_added)
{
    cr_expect_str_eq(
        order_of(waiting("user", is_ramp), waiting("free", NULL), WORDS("flat", "user")),
        "user flat");
}

Test(order, the_one_that_waited_reads_the_constants_of_the_other)
{
    toys_reset();
    const struct experiment user = waiting("user", is_ramp), unused = waiting("unused", NULL);
    struct plan plan = planned(&user, &unused, WORDS("user", "ramp"));
    const struct run_options options = {.destination = {.out = scratch_path("run")},
                                        .sampling = {.precision = 0.005, .seed = 1},
                                        .label = "",
                                        .choices = ""};
    struct run run;
    struct error error;
    cr_assert(runner_run(&plan, &options, &run, &error), "%s", error.message);
    cr_expect_float_eq(step_us_seen, 5, 1e-6);
    run_free(&run);
    plan_free(&plan);
}
