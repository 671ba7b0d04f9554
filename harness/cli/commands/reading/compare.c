#include "harness/analysis/checks/gate.h"
#include "harness/analysis/checks/judge.h"
#include "harness/analysis/fleet/fleet_print.h"
#include "harness/analysis/fleet/fleet_words.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/reading/captures.h"
#include "harness/cli/commands/reading/commands.h"
#include "harness/cli/commands/reading/operands.h"

#include <stdlib.h>

/* The gate looks at more than is shown. */
struct nameable {
    const struct comparison *constants, *points;
    bool checks_too;
};

static bool names_a_line(const char *glob, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->line_count; i++)
        if (glob_names(glob, WORDS(comparison->lines[i].experiment, comparison->lines[i].name)))
            return true;
    return false;
}

static bool names_anything(const char *glob, const void *context)
{
    const struct nameable *all = context;
    return names_a_line(glob, all->constants) || names_a_line(glob, all->points) ||
           (all->checks_too && glob_names_check(glob, true));
}

static void tell_what_passes_unproven(const struct comparison *shown, struct terms terms)
{
    size_t unclear = 0, of_host = 0;
    double greatest = 0;
    for (const struct line_up *line = shown->lines; line < shown->lines + shown->line_count;
         line++) {
        for (size_t run = 1; run < shown->runs.count; run++) {
            const struct difference difference = line->entries[run].difference;
            if (line_part(line) == PART_HOST && !terms.judges_host) {
                of_host +=
                    line->entries[run].compared && difference_fails(difference, terms.allowed_loss);
            } else if (difference.verdict == VERDICT_UNCLEAR &&
                       difference.loss > terms.allowed_loss) {
                unclear++;
                greatest = fmax(greatest, difference.loss);
            }
        }
    }
    if (unclear > 0)
        tell("%zu unclear figure%s lost up to %.1f%%, which noise may explain", unclear,
             unclear == 1 ? "" : "s", 100 * greatest);
    if (of_host > 0)
        tell("%zu of the host's figures %s worse or missing; only --host makes that count", of_host,
             of_host == 1 ? "is" : "are");
}

/* Without a gate, `gate` is NULL. */
static bool compare_runs(const struct arguments *arguments, enum text_format format,
                         struct terms terms, struct gate *gate, struct error *error)
{
    struct runs runs;
    if (!(gate ? runs_read_for_gate : runs_read_named)(arguments, &runs, error))
        return false;
    if (gate)
        gate->unread = arguments->operands.count - runs.count;
    /* The constants of a user's experiment are a few of its points, and say nothing of the rest. */
    terms.by_point = terms.by_point || run_is_own(runs.items);
    struct comparison constants = compare_constants(runs);
    struct comparison points = terms.by_point || (gate && terms.selection.ignored.count > 0)
                                   ? compare_points(runs)
                                   : (struct comparison){runs};
    struct comparison *shown = terms.by_point ? &points : &constants;
    const bool ok = selection_check_globs(&terms.selection, names_anything,
                                          &(struct nameable){&constants, &points, gate},
                                          "figure and no experiment that is judged here", error);
    if (ok) {
        comparison_narrow(shown, &terms.selection);
        comparison_print(shown, terms.by_point ? "point" : "constant", format);
    }
    for (const struct run *run = runs.items + 1; ok && gate && run < runs.items + runs.count;
         run++) {
        struct checklist card;
        struct deviations deviations = {0};
        judge_run(run, runs.items, terms, &card, &deviations);
        gate_take(gate, run->name, checklist_verdict(&card), &deviations);
        deviations_free(&deviations);
    }
    if (ok && gate)
        tell_what_passes_unproven(shown, terms);
    comparison_free(&constants);
    comparison_free(&points);
    runs_free(&runs);
    return ok;
}

static bool compare_fleet(const struct arguments *arguments, enum text_format format,
                          struct terms terms, struct gate *gate, struct error *error)
{
    struct fleet fleet = fleet_with_room(arguments->operands.count, terms);
    const bool all_read = fleet_read(arguments, &fleet, error),
               is_judged = all_read || error->kind != ERROR_USAGE;
    if (is_judged)
        fleet_print(&fleet, format);
    if (gate)
        gate->unread = fleet.unread_count;
    for (const struct member *member = fleet.members;
         is_judged && gate && member < fleet.members + fleet.runs.count; member++) {
        char *place = member_place(member);
        gate_take(gate, place, member->verdict, &member->deviations);
        free(place);
    }
    fleet_free(&fleet);
    return gate ? is_judged : all_read;
}

static enum exit_status compare(const struct arguments *arguments, struct error *error)
{
    unsigned format = FORMAT_TABLE;
    double allowed_pct = NO_VALUE;
    if (!option_choice(arguments, "format", &format, error) ||
        !options_exclude(arguments, "fleet", "points", error) ||
        !options_exclude(arguments, "fleet", "name", error) ||
        !option_number(arguments, "fail-above", QUANTITY_PERCENT,
                       (struct bounds){0, HUGE_VAL, false, "a percentage of 0 or more"},
                       &allowed_pct, error))
        return EXIT_USAGE;
    /* A gate that is given a program must not judge its prices instead. */
    if (count_captures(arguments->operands) >= (isnan(allowed_pct) ? arguments->operands.count : 1))
        return compare_captures(arguments, allowed_pct / 100, error);
    const struct terms terms = {selection_of(arguments),
                                isnan(allowed_pct) ? USUAL_ALLOWED_LOSS : allowed_pct / 100,
                                option_given(arguments, "host"), option_given(arguments, "points")};
    struct gate gate = {0};
    if (!(option_given(arguments, "fleet") ? compare_fleet : compare_runs)(
            arguments, format, terms, isnan(allowed_pct) ? NULL : &gate, error))
        return exit_status_of(false, error);
    const enum card_verdict verdict = gate_conclude(&gate, error);
    return verdict == CARD_BAD ? EXIT_WORSE : exit_status_of(verdict == CARD_SOUND, error);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "RUN RUN...",
    .summary = "set runs side by side, each judged against the first",
    .description =
        "Each constant gets its ratio to the first run's, and a verdict: same, better, "
        "worse, differs or unclear. The host's figures are shown apart. Given two "
        "captures of diagnose, it compares the program's times, by step, line and kernel.",
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .options =
        {
            {"format", "table|csv|markdown|latex", "the form of the output; table by default"},
            {"points", NULL, "compare point by point, in place of the constants"},
            {"fail-above", "PCT",
             "judge each run as check does, or a capture by its time, allowing this loss; exit "
             "with 4 if one fails, and with "
             "1 if one cannot be judged"},
            {"host", NULL, "also judge the figures of the host's cores and memory"},
            {"only", "GLOB", "take only these figures, experiments or checks; may be repeated"},
            {"ignore", "GLOB", "leave out these figures, experiments or checks; may be repeated"},
            {"fleet", NULL,
             "check every run, and name each card that falls short of its model, with the cause"},
            {"name", "TEXT", NAME_HELP},
        },
    .run = compare,
};
