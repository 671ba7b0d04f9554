#include "harness/cli/commands/reading/operands.h"

#include "harness/analysis/figures/figures.h"
#include "harness/analysis/paper/values.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/reading/for_check.h"
#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/reader/many_runs.h"
#include "harness/core/reader/published.h"
#include "harness/core/store/unlike_units.h"

#include <stdlib.h>
#include <string.h>

/* The places are seen from the program's folder, installed or in the checkout. */
static char *shipped_or_own(const char *operand, struct words places, const char *ending)
{
    char *name = text_format("%s%s", operand, ending);
    char *found = *operand && !path_exists(operand) && !strchr(operand, '/')
                      ? find_beside_program(places, name)
                      : NULL;
    free(name);
    return found ? found : text_copy(operand);
}

char *run_path(const char *operand)
{
    return shipped_or_own(operand, WORDS("../share/warpgauge/results", "../results"), "");
}

struct selection selection_of(const struct arguments *arguments)
{
    return (struct selection){option_values(arguments, "only"), option_values(arguments, "ignore")};
}

static void tell_warnings(const struct run *run)
{
    for (size_t i = 0; i < run->warning_count; i++)
        tell("%s", run->warnings[i]);
}

bool read_for_check(const char *operand, struct run *run, struct error *error)
{
    char *path = run_path(operand);
    const bool ok = run_read(path, RUN_WITH_POINTS, run, error);
    free(path);
    if (ok)
        tell_warnings(run);
    return ok;
}

static bool read_next(const char *operand, struct runs *runs, struct error *error)
{
    struct run *run = &runs->items[runs->count];
    if (!read_for_check(operand, run, error))
        return false;
    runs->count++;
    if (text_equal(run_metadata(run, "complete"), "false"))
        tell("%s is incomplete: it was stopped before its end", run->folder);
    if (*run_metadata(run, "mode") &&
        !text_equal(run_metadata(run, "mode"), mode_names[MODE_FULL]) && !run_is_own(run))
        tell("%s is a %s run, not a full one: points and constants may be missing", run->folder,
             run_metadata(run, "mode"));
    return true;
}

bool runs_read(const struct arguments *arguments, struct runs *runs, struct error *error)
{
    *runs = (struct runs){allocate(arguments->operands.count, sizeof *runs->items)};
    for (size_t i = 0; i < arguments->operands.count; i++) {
        if (!read_next(arguments->operands.items[i], runs, error)) {
            runs_free(runs);
            return false;
        }
    }
    runs_give_names(*runs);
    tell_of_unlike_units(*runs);
    return true;
}

static bool check_names(struct words names, size_t run_count, struct error *error)
{
    if (names.count > 0 && names.count != run_count)
        return fail_as(error, ERROR_USAGE, "give one --name for each run: %zu, not %zu", run_count,
                       names.count);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!name[strspn(name, " \t\r\n")] || !text_is_utf8(name))
            return fail_as(error, ERROR_USAGE, "--name needs some text, in UTF-8");
        if (words_have((struct words){names.items, i}, name))
            return fail_as(error, ERROR_USAGE, "--name: two runs would both be called '%s'", name);
    }
    return true;
}

static void rename_runs(struct runs runs, struct words names)
{
    for (size_t i = 0; i < names.count; i++) {
        free(runs.items[i].name);
        runs.items[i].name = text_copy(names.items[i]);
        text_flatten(runs.items[i].name);
    }
}

bool runs_read_named(const struct arguments *arguments, struct runs *runs, struct error *error)
{
    const struct words names = option_values(arguments, "name");
    if (!check_names(names, arguments->operands.count, error) || !runs_read(arguments, runs, error))
        return false;
    rename_runs(*runs, names);
    return true;
}

static bool add_published(struct words files, struct runs *runs, struct error *error)
{
    const size_t measured = runs->count;
    runs->items = must_have(reallocarray(runs->items, measured + files.count, sizeof *runs->items));
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++) {
        char *path = shipped_or_own(
            files.items[i], WORDS("../share/warpgauge/published", "../docs/published"), ".csv");
        ok = published_read(path, (struct runs){runs->items, measured}, &runs->items[runs->count],
                            error);
        if (ok)
            tell_warnings(&runs->items[runs->count++]);
        free(path);
    }
    runs_give_names((struct runs){runs->items + measured, runs->count - measured});
    return ok;
}

bool constants_of_cards(const struct arguments *arguments, struct runs *runs,
                        struct comparison *chosen, struct error *error)
{
    if (!add_published(option_values(arguments, "published"), runs, error))
        return false;
    runs_sort_by_generation(*runs);
    return values_choose(*runs, option_values(arguments, "constant"), chosen, error);
}

bool runs_read_for_gate(const struct arguments *arguments, struct runs *runs, struct error *error)
{
    const struct words given = arguments->operands, names = option_values(arguments, "name");
    if (!check_names(names, given.count, error))
        return false;
    *runs = (struct runs){allocate(given.count, sizeof *runs->items)};
    struct words kept_names = {0};
    for (size_t i = 0; i < given.count && (i == 0 || runs->count > 0); i++) {
        if (!read_next(given.items[i], runs, error))
            tell("%s", error->message);
        else if (names.count > 0)
            words_add(&kept_names, names.items[i]);
    }
    const size_t read = runs->count;
    runs_give_names(*runs);
    tell_of_unlike_units(*runs);
    rename_runs(*runs, kept_names);
    words_free(&kept_names);
    if (read > 1)
        return true;
    runs_free(runs);
    return fail(error, "%s could be read, so nothing was judged",
                read == 0 ? "no baseline" : "only the baseline");
}

static void enlist(const char *path, struct run *run, const struct error *error, void *context)
{
    struct fleet *fleet = context;
    if (run) {
        tell_warnings(run);
        fleet_add(fleet, *run);
    } else {
        tell("%s", error->message);
        fleet_add_unread(fleet, path, error);
    }
}

static bool names_part_of_fleet(const char *glob, const void *fleet)
{
    return fleet_knows(fleet, glob);
}

bool fleet_read(const struct arguments *arguments, struct fleet *fleet, struct error *error)
{
    const size_t given = arguments->operands.count;
    struct pool pool = {0};
    struct words paths = {0};
    for (size_t i = 0; i < given; i++)
        words_add(&paths, pool_adopt(&pool, run_path(arguments->operands.items[i])));
    runs_read_each(paths, enlist, fleet);
    words_free(&paths);
    pool_free(&pool);
    fleet_judge(fleet);
    return (fleet->runs.count == 0 ||
            selection_check_globs(&fleet->terms.selection, names_part_of_fleet, fleet,
                                  "check, figure or experiment that is judged here", error)) &&
           (fleet->unread_count == 0 ||
            fail(error, "%zu of the %zu runs could not be read", fleet->unread_count, given));
}

bool runs_read_for_figures(const struct arguments *arguments, struct runs *runs,
                           struct error *error)
{
    if (arguments->operands.count > FIGURE_RUN_LIMIT)
        return fail_as(
            error, ERROR_USAGE,
            "a figure holds %d runs at most, not %zu; for more, use --fleet with compare or report",
            FIGURE_RUN_LIMIT, arguments->operands.count);
    return runs_read_named(arguments, runs, error);
}
