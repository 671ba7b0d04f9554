#include "harness/analysis/pages/report.h"
#include "harness/analysis/checks/judge.h"
#include "harness/analysis/pages/fleet_page.h"
#include "harness/analysis/pages/trace_export.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/reading/captures.h"
#include "harness/cli/commands/reading/commands.h"
#include "harness/cli/commands/reading/operands.h"
#include "harness/core/base/files.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static bool check_out(const char *out, struct error *error)
{
    const char *dot = strrchr(out, '.');
    if (!*out || is_folder(out))
        return fail_as(error, ERROR_USAGE,
                       "--out takes a file's name, such as report.html, not '%s'", out);
    /* As in `report --out results/h100/stride.csv results/h200`, with the name forgotten. */
    if (dot && strcasecmp(dot, ".csv") == 0)
        return fail_as(error, ERROR_USAGE, "--out would write HTML over the CSV file %s", out);
    return check_replaceable(out, error);
}

static bool make_folder_of(const char *out, struct error *error)
{
    char *folder = text_copy(out);
    const bool ok = make_folders(dirname(folder), error);
    free(folder);
    return ok;
}

static void print_path(const char *out)
{
    char *shown = text_copy(out);
    text_flatten(shown);
    puts(shown);
    free(shown);
}

/* A run that cannot be read is a failure, but the others still get their page. */
static bool report_fleet(const struct arguments *arguments, const char *out, struct error *error)
{
    struct fleet fleet = fleet_with_room(
        arguments->operands.count,
        (struct terms){{.ignored = option_values(arguments, "ignore")}, USUAL_ALLOWED_LOSS});
    const bool all_read = fleet_read(arguments, &fleet, error);
    const bool written =
        fleet.runs.count > 0 && make_folder_of(out, error) && fleet_page_write(&fleet, out, error);
    if (written)
        print_path(out);
    fleet_free(&fleet);
    return all_read && written;
}

static enum exit_status report(const struct arguments *arguments, struct error *error)
{
    const char *out = option_text(arguments, "out", "report.html");
    if (!options_exclude(arguments, "fleet", "name", error))
        return EXIT_USAGE;
    if (is_trace_name(out) && (option_given(arguments, "fleet") ||
                               count_captures(arguments->operands) < arguments->operands.count))
        return exit_status_of(fail_as(error, ERROR_USAGE,
                                      "--out %s asks for a trace, which only a capture of diagnose "
                                      "has; a page's name ends in .html",
                                      out),
                              error);
    if (option_given(arguments, "fleet"))
        return exit_status_of(check_out(out, error) && report_fleet(arguments, out, error), error);
    if (option_given(arguments, "ignore"))
        return exit_status_of(fail_as(error, ERROR_USAGE, "--ignore goes only with --fleet"),
                              error);
    const bool of_capture = count_captures(arguments->operands) == arguments->operands.count;
    struct runs runs = {0};
    if (!check_out(out, error) || (!of_capture && !runs_read_for_figures(arguments, &runs, error)))
        return exit_status_of(false, error);
    const bool ok =
        make_folder_of(out, error) &&
        (of_capture ? report_capture(arguments, out, error) : report_write(runs, out, error));
    if (ok)
        print_path(out);
    runs_free(&runs);
    return exit_status_of(ok, error);
}

const struct command report_command = {
    .name = "report",
    .operands = "RUN...",
    .summary = "write one HTML file with the comparison, the figures and the evidence",
    .description =
        "The page is self-contained. It takes up to eight runs, and needs gnuplot. "
        "Given one capture of diagnose, it shows the findings, a typical step and the kernels; "
        "with --out FILE.json it writes the whole trace for Perfetto instead. Neither "
        "a capture nor --fleet needs gnuplot.",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options =
        {{"out", "FILE", "a new file, or an earlier page to replace; report.html by default"},
         {"fleet", NULL,
          "for any number of runs: the bad cards, each ceiling's spread, each card's history"},
         {"ignore", "GLOB",
          "with --fleet, leave out these checks, figures or experiments; may be repeated"},
         {"name", "TEXT", NAME_HELP}},
    .run = report,
};
