#include "harness/analysis/compare/comparison_print.h"
#include "harness/analysis/figures/figures.h"
#include "harness/analysis/figures/saving.h"
#include "harness/analysis/paper/values.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/reading/commands.h"
#include "harness/cli/commands/reading/operands.h"
#include "harness/core/base/units.h"

#include <stdlib.h>
#include <string.h>

/* Any narrower, and a panel's title no longer fits. */
#define NARROWEST_INCHES 3.0
#define NARROWEST_PANEL_INCHES 2.3
#define WIDEST_INCHES 20.0
enum { MOST_CONSTANTS = 12 };

static bool choose(struct words possible, struct words asked, struct words *chosen,
                   struct error *error)
{
    for (size_t i = 0; i < asked.count; i++) {
        struct nearest nearest = {asked.items[i]};
        bool names_one = false;
        for (size_t j = 0; j < possible.count; j++) {
            nearest_offer(&nearest, possible.items[j]);
            names_one = names_one || glob_names(asked.items[i], WORDS(possible.items[j]));
        }
        if (!names_one)
            return fail_as(error, ERROR_USAGE,
                           "--only: these runs have no figure '%s'; the nearest is '%s'",
                           asked.items[i], nearest.name);
    }
    for (size_t i = 0; i < possible.count; i++)
        if (selection_takes(&(struct selection){.only = asked}, WORDS(possible.items[i])))
            words_add(chosen, possible.items[i]);
    return true;
}

static bool read_width(const struct arguments *arguments, double *inches, struct error *error)
{
    const char *text = option_text(arguments, "width", "column");
    char *number = text_copy(text);
    const size_t length = strlen(number);
    if (length > 2 && text_equal(number + length - 2, "in"))
        number[length - 2] = '\0';
    *inches = text_equal(text, "column") ? COLUMN_INCHES
              : text_equal(text, "page") ? PAGE_INCHES
                                         : parse_number(text_trim(number));
    free(number);
    const double least =
        option_given(arguments, "panels") ? NARROWEST_PANEL_INCHES : NARROWEST_INCHES;
    return (*inches >= least && *inches <= WIDEST_INCHES) ||
           fail_as(
               error, ERROR_USAGE,
               "--width must be column, page, or inches from %g (%g with --panels) to %g, not '%s'",
               NARROWEST_INCHES, NARROWEST_PANEL_INCHES, WIDEST_INCHES, text);
}

/* A new run of the same cards draws the same figure again; one of other cards draws another. */
static bool draw_and_save(const struct arguments *arguments, struct runs runs, struct words names,
                          struct figure_options options, struct error *error)
{
    struct figure_folder folder = {option_text(arguments, "out", "figures"), options.format,
                                   .replaces_others = option_given(arguments, "replace")};
    for (size_t i = 0; i < runs.count; i++) {
        words_add(&folder.subjects, run_metadata(&runs.items[i], "gpu_name"));
        words_add(&folder.subjects, run_metadata(&runs.items[i], "label"));
    }
    for (size_t i = 0; i < options.constant_titles.count; i++)
        words_add(&folder.subjects, options.constant_titles.items[i]);
    struct figures figures = {0};
    const bool ok = figures_draw_as(runs, names, options, &figures, error) &&
                    figures_save(figures, folder, error);
    figures_free(&figures);
    words_free(&folder.subjects);
    return ok;
}

static bool plot_experiments(const struct arguments *arguments, struct runs runs,
                             struct figure_options options, struct error *error)
{
    struct words possible = figures_possible(runs), chosen = {0},
                 asked = option_values(arguments, "only");
    /* The overview is first. An experiment's CSV file asks for one figure alone, and a user's
     * experiments have no costs and cures. */
    const size_t skipped = (runs.items[0].only || run_is_own(runs.items)) && asked.count == 0;
    const bool ok = choose((struct words){possible.items + skipped, possible.count - skipped},
                           asked, &chosen, error) &&
                    draw_and_save(arguments, runs, chosen, options, error);
    words_free(&chosen);
    words_free(&possible);
    return ok;
}

static bool plot_constants(const struct arguments *arguments, struct runs *runs,
                           struct figure_options options, struct error *error)
{
    struct comparison chosen = {0};
    bool ok = constants_of_cards(arguments, runs, &chosen, error) &&
              (chosen.line_count <= MOST_CONSTANTS ||
               fail_as(error, ERROR_USAGE, "a figure holds %d constants at most, not %zu",
                       MOST_CONSTANTS, chosen.line_count));
    for (size_t i = 0; ok && i < chosen.line_count; i++) {
        const struct line_up *line = &chosen.lines[i];
        words_add(&options.constant_titles, pool_adopt(&chosen.pool, values_title(line)));
        words_add(&options.constant_units, values_unit(line, runs->count).name);
    }
    for (size_t i = 0; ok && i < runs->count; i++)
        run_set_points(&runs->items[i], CONSTANTS, values_as_points(&chosen, i));
    ok = ok && draw_and_save(arguments, *runs, WORDS(CONSTANTS), options, error);
    /* Or the doubts would count these as points. */
    for (size_t i = 0; ok && i < runs->count; i++)
        run_set_points(&runs->items[i], CONSTANTS, table_with_columns("status"));
    if (ok)
        values_print_sources(&chosen, FORMAT_CSV);
    words_free(&options.constant_titles);
    words_free(&options.constant_units);
    comparison_free(&chosen);
    return ok;
}

static enum exit_status plot(const struct arguments *arguments, struct error *error)
{
    unsigned format_index = 0;
    struct runs runs;
    struct figure_options options = {.format = option_text(arguments, "format", "svg"),
                                     .panels_apart = option_given(arguments, "panels"),
                                     .shares_of_peak = option_given(arguments, "share-of-peak"),
                                     .names_are_typed = option_given(arguments, "name"),
                                     .scripts = option_text(arguments, "scripts", NULL)};
    const bool of_constants = option_given(arguments, "constant");
    if (!option_choice(arguments, "format", &format_index, error) ||
        !(*option_text(arguments, "out", "figures") ||
          fail_as(error, ERROR_USAGE, "--out needs a folder's name")) ||
        !options_exclude(arguments, "constant", "only", error) ||
        !options_exclude(arguments, "constant", "share-of-peak", error) ||
        !(of_constants || !option_given(arguments, "published") ||
          fail_as(error, ERROR_USAGE, "--published figures have no curves; add --constant")) ||
        !(arguments->operands.count + option_values(arguments, "published").count <=
              FIGURE_RUN_LIMIT ||
          !of_constants ||
          fail_as(error, ERROR_USAGE, "a figure holds %d cards at most", FIGURE_RUN_LIMIT)) ||
        !read_width(arguments, &options.width_inches, error) ||
        !runs_read_for_figures(arguments, &runs, error))
        return exit_status_of(false, error);
    const bool ok = of_constants ? plot_constants(arguments, &runs, options, error)
                                 : plot_experiments(arguments, runs, options, error);
    /* As beside CSV, to standard error: standard output is the list of files. */
    if (ok)
        print_doubts(runs, FORMAT_CSV);
    runs_free(&runs);
    return exit_status_of(ok, error);
}

const struct command plot_command = {
    .name = "plot",
    .operands = "RUN...",
    .summary = "draw every figure, with the runs overlaid",
    .description = "It takes up to eight runs, and needs gnuplot. A figure may be from 3 to 20 "
                   "inches wide, or from 2.3 with --panels.",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options =
        {
            {"out", "DIR", "the folder for the figures; figures by default"},
            {"format", "svg|png|pdf|tex",
             "svg by default; png has 300 dpi; with tex, LaTeX sets the texts and their $math$"},
            {"only", "EXPERIMENT",
             "draw only this figure, or the overview; may be a glob, and repeated"},
            {"constant", "GLOB",
             "draw one figure of these constants, in order of generation; may be repeated"},
            {"published", "FILE", PUBLISHED_HELP},
            {"panels", NULL, "write each panel to a file of its own, such as stride-a.svg"},
            {"width", "column|page|INCHES", "column, the default, is 3.5 inches, and page is 7"},
            {"name", "TEXT", NAME_HELP},
            {"share-of-peak", NULL, "draw rates as a share of each card's theoretical peak"},
            {"scripts", "DIR", "use the .gp files in here in place of the program's own"},
            {"replace", NULL, "also replace figures of other cards or constants"},
        },
    .run = plot,
};
