#include "harness/analysis/pages/report.h"

#include "harness/analysis/compare/comparison_print.h"
#include "harness/analysis/figures/figures.h"
#include "harness/analysis/pages/answer.h"
#include "harness/analysis/pages/counter_tables.h"
#include "harness/analysis/pages/glossary.h"
#include "harness/analysis/pages/html.h"
#include "harness/analysis/pages/points.h"
#include "harness/analysis/pages/prose.h"
#include "harness/analysis/pages/setup.h"
#include "harness/analysis/pages/value_tip.h"
#include "harness/analysis/summary/own.h"
#include "harness/core/base/files.h"

#include <stdlib.h>

struct report {
    FILE *page;
    struct runs runs;
    struct constant_tables tables;
    /* The overview, then one for each experiment. */
    struct figures figures;
};

static const char *about(const struct report *report, const char *experiment, const char *column)
{
    return run_about(runs_first_with(report->runs, experiment), experiment, column);
}

static void print_figure(FILE *page, const struct figure *figure, const char *in_words)
{
    HTML(page, "<figure role=img aria-label=\"@\">", in_words);
    fputs(figure->bytes, page);
    fputs("</figure>\n", page);
}

static void print_answers(const struct report *report)
{
    for (size_t run = report->runs.count > 1; run < report->runs.count; run++) {
        char *answer = answer_for(&report->tables, run);
        html_answer(report->page, answer);
        free(answer);
    }
}

static bool any_constant(const struct constant_tables *tables,
                         bool (*is_wanted)(const struct line_up *))
{
    for (size_t i = 0; i < tables->count; i++)
        if (is_wanted(tables->items[i].line))
            return true;
    return false;
}

static char *overview_in_words(const struct report *report)
{
    char *text = NULL;
    for (size_t i = 0; i < report->tables.count; i++) {
        const struct line_up *line = report->tables.items[i].line;
        if (is_headline_ratio(line) && !isnan(line->entries[0].value))
            text_append(&text, "; ", "%s %s %s", line->headline,
                        line->kind == KIND_COST ? "costs" : "gains",
                        as_prose(line->entries[0].value, line->unit).text);
    }
    char *whole =
        text_format("Bar chart of what each bottleneck costs and each cure gains. On %s: %s.",
                    report->runs.items[0].name, text ? text : "none was measured");
    free(text);
    return whole;
}

static void print_summary_files(const struct report *report)
{
    fputs("<p class=links>Save every constant as CSV, with its interval:<br>\n", report->page);
    for (size_t run = 0; run < report->runs.count; run++)
        html_run_csv_link(report->page, &report->runs.items[run].summary, "summary", report->runs,
                          run);
    fputs("</p>\n", report->page);
}

static void print_overview(const struct report *report)
{
    FILE *page = report->page;
    const bool has_overview = any_constant(&report->tables, is_headline_ratio);
    fputs("<div class=front>\n", page);
    if (any_constant(&report->tables, is_headline_ceiling)) {
        html_open_section(page, "ceilings", "Ceilings");
        constant_tables_print_ceilings(page, &report->tables);
        html_close_section(page);
    }
    if (has_overview) {
        html_open_section(page, OVERVIEW, "Overview of costs and cures");
        char *in_words = overview_in_words(report);
        print_figure(page, &report->figures.items[0], in_words);
        free(in_words);
        html_open_details(page, "As a table");
        constant_tables_print_ratios(page, &report->tables);
        html_close_details(page);
        print_summary_files(report);
        html_close_section(page);
    }
    fputs("</div>\n", page);
    if (!has_overview && report->tables.count > 0)
        print_summary_files(report);
}

static void print_differences(const struct report *report)
{
    const size_t count = constant_tables_count_differences(&report->tables);
    if (count == 0)
        return;
    char *constants = prose_count(count, "constant");
    char *summary = text_format("The %s of card and link that %s better or worse", constants,
                                count == 1 ? "is" : "are");
    html_open_details(report->page, summary);
    constant_tables_print_differences(report->page, &report->tables);
    for (size_t run = 1; run < report->runs.count; run++) {
        char *tally = comparison_tally(&report->tables.comparison, run);
        HTML(report->page, "<p class=remark>All <a href=#verdicts>verdicts</a> on @: @.</p>\n",
             report->runs.items[run].name, tally);
        free(tally);
    }
    html_close_details(report->page);
    free(summary);
    free(constants);
}

static void print_contents(const struct report *report)
{
    FILE *page = report->page;
    fputs("<nav id=contents><h2>The experiments, by bottleneck</h2>\n<div class=columns>", page);
    const char *group = NULL;
    for (size_t i = 1; i < report->figures.count; i++) {
        const char *name = report->figures.items[i].name,
                   *bottleneck = about(report, name, "bottleneck");
        if (!group || !text_equal(group, bottleneck))
            HTML(page, group ? "</ul></div>\n<div><h3>@</h3><ul>\n" : "<div><h3>@</h3><ul>\n",
                 bottleneck);
        group = bottleneck;
        HTML(page, "<li><a href=\"#@\">@</a> @\n", name, name, about(report, name, "question"));
    }
    fputs(group ? "</ul></div></div></nav>\n" : "</div></nav>\n", page);
}

static void print_best_points(const struct report *report, const char *experiment)
{
    for (const struct run *run = report->runs.items; run < report->runs.items + report->runs.count;
         run++) {
        char *best = run_is_own(run) ? own_describe_best(run, experiment) : NULL;
        if (best)
            HTML(report->page, "<p><b>@:</b> @</p>\n", run->name, best);
        free(best);
    }
}

static void print_experiment(const struct report *report, const struct figure *figure)
{
    FILE *page = report->page;
    const char *name = figure->name;
    struct matched_points matched = matched_points_of(report->runs, name);
    HTML(page, "<section class=experiment id=\"@\"><p class=topic>@ · @</p><h2>@</h2>\n", name,
         about(report, name, "bottleneck"), name, about(report, name, "question"));
    points_print_troubles(page, &matched);
    fputs("<div class=pair>", page);
    char *in_words = points_in_words(&matched);
    print_figure(page, figure, in_words);
    free(in_words);
    fputs("<div><h3>How to read it</h3><p>", page);
    html_text_with_code(page, about(report, name, "how_to_read"));
    fputs("</p>\n<h3>What was found</h3>\n", page);
    print_best_points(report, name);
    if (!constant_tables_print_experiment(page, &report->tables, name))
        fputs("<p>No constant was fitted: the figure is the finding.</p>\n", page);
    points_print_table(page, &matched);
    counter_tables_print(page, &matched);
    fputs("</div></div>\n<p class=links><a href=#contents>Back to the contents</a> <a "
          "href=#terms>Terms</a> <a href=#top>Top</a></p>",
          page);
    html_close_section(page);
    matched_points_free(&matched);
}

static void print_page(const struct report *report)
{
    FILE *page = report->page;
    struct words names = {0};
    for (size_t run = 0; run < report->runs.count; run++)
        words_add(&names, report->runs.items[run].name);
    char *title = prose_list(names, names.count);
    html_open_styled_page(page, title, points_style);
    free(title);
    words_free(&names);

    print_answers(report);
    setup_print_doubts(page, report->runs);
    print_differences(report);
    fputs("<p class=links><a href=#contents>Experiments</a> <a href=#setup>Set-up</a> <a "
          "href=#terms>Terms</a></p>\n",
          page);
    print_overview(report);
    print_contents(report);
    setup_print(page, report->runs);
    glossary_print(page, report->runs.count > 1);
    for (size_t i = 1; i < report->figures.count; i++)
        print_experiment(report, &report->figures.items[i]);
    fputs(value_tip, page);
    html_close_page(page);
}

bool report_write(struct runs runs, const char *path, struct error *error)
{
    struct report report = {.runs = runs, .tables = constant_tables_of(runs)};
    struct words names = figures_possible(runs);
    struct replacement file;
    bool ok = figures_draw(runs, names, "svg", &report.figures, error) &&
              replacement_open(&file, path, error);
    if (ok) {
        report.page = file.stream;
        print_page(&report);
        ok = replacement_commit(&file, error);
    }
    figures_free(&report.figures);
    constant_tables_free(&report.tables);
    words_free(&names);
    return ok;
}
