#include "harness/analysis/compare/comparison_print.h"
#include "harness/analysis/summary/export.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/reading/commands.h"
#include "harness/cli/commands/reading/operands.h"

#include "harness/analysis/summary/summary.h"

static bool names_a_constant(const char *glob, const void *context)
{
    const struct table *summary = context;
    for (size_t row = 0; row < table_rows(summary); row++)
        if (glob_names(glob, WORDS(table_text(summary, row, "experiment"),
                                   table_text(summary, row, "name"))))
            return true;
    return false;
}

static void narrow(struct table *summary, const struct selection *selection)
{
    struct table kept = {0};
    for (size_t column = 0; column < summary->column_count; column++)
        table_add_column(&kept, "%s", summary->names[column]);
    for (size_t row = 0; row < table_rows(summary); row++)
        if (selection_takes(selection, WORDS(table_text(summary, row, "experiment"),
                                             table_text(summary, row, "name"))))
            for (size_t column = 0; column < summary->column_count; column++)
                table_add(&kept, table_cell(summary, row, column));
    table_free(summary);
    *summary = kept;
}

/* The points of a user's experiment are its findings. */
static void add_points_to_constants(struct runs runs)
{
    struct comparison points = compare_points(runs);
    for (const struct line_up *line = points.lines; line < points.lines + points.line_count; line++)
        run_add_constant(runs.items,
                         &(struct constant){.experiment = line->experiment,
                                            .bottleneck = bottleneck_names[BOTTLENECK_OWN],
                                            .name = line->name,
                                            .unit = line->unit,
                                            .description = line->description,
                                            .estimate = {line->entries->value, line->entries->low,
                                                         line->entries->high},
                                            .headline = "",
                                            .control_unit = "",
                                            .pct_of_peak = NO_VALUE,
                                            .doubts = line->entries->doubts});
    comparison_free(&points);
}

static enum exit_status show(const struct arguments *arguments, struct error *error)
{
    unsigned format = FORMAT_TABLE;
    if (!option_choice(arguments, "format", &format, error))
        return EXIT_USAGE;
    struct runs runs;
    if (!runs_read(arguments, &runs, error))
        return EXIT_FAILED;
    if (run_is_own(runs.items) && (format == FORMAT_LATEX || format == FORMAT_MARKDOWN))
        add_points_to_constants(runs);
    const struct selection selection = selection_of(arguments);
    if (!selection_check_globs(&selection, names_a_constant, &runs.items->summary,
                               "constant and no experiment of this run", error)) {
        runs_free(&runs);
        return EXIT_USAGE;
    }
    narrow(&runs.items->summary, &selection);
    const bool all = option_given(arguments, "all") || selection.only.count > 0;
    if (format == FORMAT_TABLE)
        summary_print(runs.items, all, stdout);
    else if (format == FORMAT_CSV)
        export_csv(runs.items, stdout);
    else
        (format == FORMAT_LATEX ? export_latex : export_markdown)(runs.items, all, stdout);
    /* The summary has the doubts. Beside a bare table they are messages. */
    if (format != FORMAT_TABLE)
        print_doubts(runs, FORMAT_CSV);
    runs_free(&runs);
    return EXIT_DONE;
}

const struct command show_command = {
    .name = "show",
    .operands = "RUN",
    .summary = "print what each bottleneck costs on a run's card",
    .description =
        "It also prints the card, what each cure gives back, the ceilings, and any doubts.",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {{"all", NULL, "also list every constant, with its interval"},
                {"only", "GLOB", "list only these constants or experiments; may be repeated"},
                {"ignore", "GLOB", "leave out these constants or experiments; may be repeated"},
                {"format", "table|csv|markdown|latex",
                 "table by default; the others give only the constants, as one table"}},
    .run = show,
};
