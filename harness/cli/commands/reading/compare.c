#include "harness/analysis/checks/against.h"
#include "harness/analysis/compare/gate.h"
#include "harness/analysis/fleet/fleet_gate.h"
#include "harness/analysis/fleet/fleet_print.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/reading/captures.h"
#include "harness/cli/commands/reading/commands.h"
#include "harness/cli/commands/reading/operands.h"

static const char NOTHING_JUDGED[] = "figure and no experiment that is judged here";

static bool names_a_line(const char *glob, const void *context)
{
    const struct comparison *comparison = context;
    for (size_t i = 0; i < comparison->line_count; i++)
        if (glob_names(glob, comparison->lines[i].experiment, comparison->lines[i].name))
            return true;
    return false;
}

/* What --ignore may leave out: more than is shown, since the gate looks at more. */
struct ignorable {
    const struct comparison *constants, *points;
    bool checks_too;
};

static bool names_ignorable(const char *glob, const void *context)
{
    const struct ignorable *all = context;
    return names_a_line(glob, all->constants) || names_a_line(glob, all->points) ||
           (all->checks_too && (glob_names_own_check(glob) || glob_names_trait(glob)));
}

static bool names_part_of_fleet(const char *glob, const void *fleet)
{
    return fleet_knows(fleet, glob);
}

/* The gate's status rests on figures alone, as scripts expect, so these are only told. */
static void tell_of_failed_checks(struct runs runs, const struct selection *selection)
{
    fflush(stdout);
    for (const struct run *run = runs.items + 1; run < runs.items + runs.count; run++) {
        struct checklist card;
        check_since(run, runs.items, &card);
        checklist_narrow(&card, &(struct selection){.ignored = selection->ignored});
        for (size_t i = 0; i < card.count; i++)
            tell("%s: %s", run->name, card.checks[i].words);
        if (card.count > 0)
            tell("--fail-above judges only figures, but `warpgauge check --against` fails %s for "
                 "that",
                 run->name);
    }
}

static bool compare_runs(const struct arguments *arguments, enum text_format format,
                         struct gate *gate, struct error *error)
{
    const bool by_point = option_given(arguments, "points");
    struct runs runs;
    if (!runs_read_named(arguments, &runs, error))
        return false;
    const struct selection selection = selection_of(arguments);
    struct comparison constants = compare_constants(runs);
    struct comparison points =
        by_point || gate_is_set(gate) ? compare_points(runs) : (struct comparison){runs};
    const struct comparison *shown = by_point ? &points : &constants;
    const bool ok =
        selection_check_globs(&(struct selection){.only = selection.only}, names_a_line, shown,
                              NOTHING_JUDGED, error) &&
        selection_check_globs(&(struct selection){.ignored = selection.ignored}, names_ignorable,
                              &(struct ignorable){&constants, &points, gate_is_set(gate)},
                              NOTHING_JUDGED, error);
    if (ok) {
        comparison_narrow(&constants, &selection);
        comparison_narrow(&points, &selection);
        comparison_print(shown, by_point ? "point" : "constant", format);
        if (gate_is_set(gate))
            tell_of_failed_checks(runs, &selection);
        /* Of thousands of points a few always stray, so their losses count only when asked for. A
         * point that is gone or wrong counts either way. */
        gate_judge_all(gate, &constants, true);
        gate_judge_all(gate, &points, by_point);
    }
    comparison_free(&constants);
    comparison_free(&points);
    runs_free(&runs);
    return ok &&
           (!gate_is_set(gate) || gate->judged + gate->failures > 0 ||
            fail(error,
                 "these runs have nothing to compare%s, so --fail-above cannot vouch for them",
                 gate->judges_host ? "" : " of the card or its link"));
}

static bool compare_fleet(const struct arguments *arguments, enum text_format format,
                          struct gate *gate, struct error *error)
{
    struct fleet fleet =
        fleet_with_room(arguments->operands.count, selection_of(arguments), gate->judges_host);
    bool ok = fleet_read(arguments, &fleet, error) &&
              selection_check_globs(&fleet.selection, names_part_of_fleet, &fleet,
                                    "check, figure or experiment that is judged here", error);
    if (ok || error->kind != ERROR_USAGE)
        fleet_print(&fleet, format);
    ok = ok && fleet_pass_gate(&fleet, gate, error);
    fleet_free(&fleet);
    return ok;
}

static enum exit_status compare(const struct arguments *arguments, struct error *error)
{
    if (operands_are_captures(arguments))
        return exit_status_of(compare_captures(arguments, error), error);
    unsigned format = FORMAT_TABLE;
    double allowed_pct = NO_VALUE;
    if (!option_choice(arguments, "format", &format, error) ||
        !options_exclude(arguments, "fleet", "points", error) ||
        !options_exclude(arguments, "fleet", "name", error) ||
        !option_number(arguments, "fail-above", QUANTITY_PERCENT,
                       (struct bounds){0, HUGE_VAL, false, "a percentage of 0 or more"},
                       &allowed_pct, error))
        return EXIT_USAGE;
    struct gate gate = {allowed_pct / 100, option_given(arguments, "host")};
    if (!(option_given(arguments, "fleet") ? compare_fleet : compare_runs)(arguments, format, &gate,
                                                                           error))
        return exit_status_of(false, error);
    return gate_conclude(&gate, error) ? EXIT_DONE : EXIT_WORSE;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "RUN RUN...",
    .summary = "set runs side by side, each judged against the first",
    .description = "Each constant gets its ratio to the first run's, and a verdict: same, better, "
                   "worse, differs or unclear. The host's figures are shown apart. Given two "
                   "captures of diagnose, it compares the program's times, kernel by kernel.",
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .options =
        {
            {"format", "table|csv|markdown|latex", "the form of the output; table by default"},
            {"points", NULL, "compare point by point, in place of the constants"},
            {"fail-above", "PCT",
             "exit with 4 if a figure of the card or its link is worse by more than this, missing "
             "or failed"},
            {"host", NULL, "also judge the figures of the host's cores and memory"},
            {"only", "GLOB", "take only these figures or experiments; may be repeated"},
            {"ignore", "GLOB", "leave out these figures or experiments; may be repeated"},
            {"fleet", NULL,
             "check every run, and name each card that falls short of its model, with the cause"},
            {"name", "TEXT", NAME_HELP},
        },
    .run = compare,
};
