#include "harness/analysis/fleet_print.h"
#include "harness/cli/arguments.h"
#include "harness/cli/operands.h"

/* Enough to see what went wrong; the table has the rest. */
enum { MOST_NAMED = 10 };

struct gate {
    /* NAN without --fail-above. */
    double allowed_loss;
    size_t failures;
};

static void pass_through(struct gate *gate, const char *run, const char *experiment,
                         const char *name, struct judgement judgement)
{
    if (isnan(gate->allowed_loss) || !judgement_fails(judgement, gate->allowed_loss) ||
        gate->failures++ >= MOST_NAMED)
        return;
    fflush(stdout);
    if (judgement.verdict == VERDICT_WORSE)
        tell("%s: %s %s is worse by %.1f%%", run, experiment, name, 100 * judgement.loss);
    else
        tell("%s: %s %s %s", run, experiment, name,
             judgement.verdict == VERDICT_FAILED ? "failed" : "is missing");
}

static void pass_all(struct gate *gate, const struct comparison *comparison, bool losses_too)
{
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line_up *line = &comparison->lines[i];
        for (size_t run = 1; run < comparison->runs.count; run++) {
            const struct entry entry = line->entries[run];
            if (entry.judged && (losses_too || entry.judgement.verdict != VERDICT_WORSE))
                pass_through(gate, comparison->runs.items[run].name, line->experiment, line->name,
                             entry.judgement);
        }
    }
}

static bool compare_runs(const struct arguments *arguments, enum text_format format,
                         struct gate *gate, struct error *error)
{
    const bool by_point = option_given(arguments, "points");
    struct runs runs;
    if (!runs_read(arguments, RUN_WITH_POINTS, &runs, error))
        return false;
    struct comparison constants = compare_constants(runs), points = compare_points(runs);
    comparison_print(by_point ? &points : &constants, by_point ? "point" : "constant", format);
    /* Of thousands of points a few always stray, so their losses count only when asked for. A point
     * that is gone or wrong counts either way. */
    pass_all(gate, &constants, true);
    pass_all(gate, &points, by_point);
    const bool ok =
        isnan(gate->allowed_loss) || constants.line_count + points.line_count > 0 ||
        fail(error, "these runs have nothing to compare, so --fail-above cannot vouch for them");
    comparison_free(&constants);
    comparison_free(&points);
    runs_free(&runs);
    return ok;
}

static bool compare_fleet(const struct arguments *arguments, enum text_format format,
                          struct gate *gate, struct error *error)
{
    struct runs runs;
    const bool ok = runs_read_all_that_open(arguments, &runs, error);
    struct fleet fleet = fleet_survey(runs);
    fleet_print(&fleet, format);
    for (size_t i = 0; i < fleet.group_count; i++) {
        for (size_t j = 0; j < fleet.groups[i].deviation_count; j++) {
            const struct deviation *deviation = &fleet.groups[i].deviations[j];
            pass_through(gate, deviation->run->name, deviation->experiment, deviation->name,
                         deviation->judgement);
        }
    }
    fleet_free(&fleet);
    runs_free(&runs);
    return ok;
}

static enum exit_status compare(const struct arguments *arguments, struct error *error)
{
    unsigned format = FORMAT_TABLE;
    double allowed_pct = NO_VALUE;
    if (!option_choice(arguments, "format", &format, error) ||
        !options_exclude(arguments, "fleet", "points", error) ||
        !option_number(arguments, "fail-above", QUANTITY_PERCENT,
                       (struct bounds){0, HUGE_VAL, false, "a percentage of 0 or more"},
                       &allowed_pct, error))
        return EXIT_USAGE;
    struct gate gate = {allowed_pct / 100};
    if (!(option_given(arguments, "fleet") ? compare_fleet : compare_runs)(arguments, format, &gate,
                                                                           error))
        return EXIT_FAILED;
    if (gate.failures == 0)
        return EXIT_DONE;
    fail(error, "%zu figure%s worse by more than %s%%, missing or failed", gate.failures,
         gate.failures == 1 ? " is" : "s are", as_key(allowed_pct).text);
    return EXIT_WORSE;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "RUN RUN...",
    .summary = "set runs side by side, each judged against the first",
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .options =
        {
            {"format", "table|csv|markdown", "table by default"},
            {"points", NULL, "compare every point, not the constants"},
            {"fail-above", "PCT",
             "exit with 4 if anything is worse by more than this, missing or failed"},
            {"fleet", NULL, "group the runs by card, and name those far from their group's median"},
        },
    .run = compare,
};
