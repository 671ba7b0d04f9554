#include "harness/analysis/pages/points.h"

#include "harness/analysis/pages/html.h"
#include "harness/analysis/pages/prose.h"
#include "harness/core/store/caveats.h"

#include <stdlib.h>

/* A browser takes seconds to lay out more. The CSV file always has every point. */
enum { MOST_ROWS = 2000 };

/* A row has a break between its keys and its results. That is as wide as the row where the row
 * lacks room, and else nothing. */
const char points_style[] =
    ".points tr{display:flex;flex-wrap:wrap;padding:.25rem 0;border-bottom:1px solid #ddd}\n"
    ".points tr::before{content:'';order:1;max-width:100%;"
    "width:calc((var(--keys)*4.5rem + var(--runs)*6.5rem - 100%)*999)}\n"
    ".points tr>:is(th,td){flex:1 1 2.5rem;padding:0 .25rem;border:0;text-align:left}\n"
    ".points tr>:is(.run,td){order:2;flex-basis:6rem;text-align:right}\n"
    ".points tbody th{font-weight:400;color:#555}\n";

/* The points of one run that have this doubt or, if that is empty, this status. */
struct trouble {
    doubt_set doubt;
    enum status status;
};

static bool has_trouble(const struct matched_points *matched, size_t point, size_t run,
                        struct trouble trouble)
{
    return trouble.doubt ? matched_doubts(matched, point, run) & trouble.doubt
                         : text_equal(matched_cell(matched, point, run, "status"),
                                      status_names[trouble.status]);
}

/* Such as "H100: 2 of 40 points failed. The first is load, stride 2: wrong result." NULL for none.
 */
static char *describe_trouble(const struct matched_points *matched, size_t run,
                              struct trouble trouble)
{
    size_t count = 0, first = 0;
    for (size_t point = 0; point < matched->count; point++)
        if (has_trouble(matched, point, run, trouble) && count++ == 0)
            first = point;
    if (count == 0)
        return NULL;
    const size_t all = table_rows(matched->tables[run]);
    char *points = prose_count(all, "point"), *name = matched_point_name(matched, first);
    char *text = text_format("%s: %zu of %s", matched->runs.items[run].name, count, points);
    if (trouble.doubt)
        text_append(&text, " ", "doubted for %s.", doubts_text(trouble.doubt).text);
    else
        text_append(&text, " ", "%s.", status_names[trouble.status]);
    const bool has_reason = !trouble.doubt || trouble.doubt == DOUBT(DOUBT_COUNTER_MISMATCH);
    const char *note = has_reason ? matched_cell(matched, first, run, "note") : "";
    if (count < all || *note)
        text_append(&text, " ", "%s %s%s%s.", count == 1 ? "It is" : "The first is", name,
                    *note ? ": " : "", note);
    free(points);
    free(name);
    return text;
}

static void print_trouble(FILE *page, const struct matched_points *matched, size_t run,
                          struct trouble trouble)
{
    char *text = describe_trouble(matched, run, trouble);
    if (text && trouble.doubt)
        HTML(page, "<p class=doubts>@ <a href=#doubts>Why</a></p>\n", text);
    else if (text)
        HTML(page,
             trouble.status == STATUS_FAILED ? "<p class=doubts>@</p>\n"
                                             : "<p class=remark>@</p>\n",
             text);
    free(text);
}

/* Under a sustained load that is no doubt, so nothing else would tell of it. */
static void print_power_limit(FILE *page, const struct matched_points *matched, size_t run)
{
    const struct run *of_card = &matched->runs.items[run];
    if (!run_met_power_limit(of_card, matched->experiment))
        return;
    const struct short_text limit =
        as_prose(parse_number(run_metadata(of_card, "power_limit_w")), "W");
    HTML(page, "<p class=remark>@ reached its power limit@@ here, which held its clock down",
         of_card->name, *limit.text ? " of " : "", limit.text);
    size_t count = 0, last = 0;
    for (size_t point = 0; point < matched->count; point++) {
        if (parse_number(matched_cell(matched, point, run, "throttled")) > 0) {
            count++;
            last = point;
        }
    }
    char *where = count == 1 ? matched_point_name(matched, last) : prose_count(count, "point");
    HTML(page,
         count == 0   ? ".</p>\n"
         : count == 1 ? " in one point: @.</p>\n"
                      : " in @.</p>\n",
         where);
    free(where);
}

void points_print_troubles(FILE *page, const struct matched_points *matched)
{
    for (size_t run = 0; run < matched->runs.count; run++) {
        if (!matched->tables[run])
            HTML(page, "<p class=remark>@ has no points of this experiment.</p>\n",
                 matched->runs.items[run].name);
        print_trouble(page, matched, run, (struct trouble){.status = STATUS_FAILED});
        for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
            print_trouble(page, matched, run, (struct trouble){.doubt = DOUBT(doubt)});
        print_trouble(page, matched, run, (struct trouble){.status = STATUS_SKIPPED});
        print_power_limit(page, matched, run);
    }
}

static void print_headings(FILE *page, const struct matched_points *matched)
{
    fprintf(page,
            "<div class=\"wide long\"><table class=points style=\"--keys:%zu;--runs:%zu\">"
            "<thead><tr>",
            matched->keys.count, matched->runs.count);
    for (size_t key = 0; key < matched->keys.count; key++) {
        char *name = prose_name(matched->keys.items[key]);
        HTML(page, "<th>@", name);
        free(name);
    }
    for (size_t run = 0; run < matched->runs.count; run++)
        if (matched->tables[run])
            HTML(page, "<th class=run>@<small>@</small>", matched->runs.items[run].name,
                 prose_unit(matched->dictionaries[run].unit));
    fputs("\n<tbody>", page);
}

static void print_result(FILE *page, const struct matched_points *matched, size_t point, size_t run)
{
    const char *status = matched_cell(matched, point, run, "status");
    if (matched->points[point].rows[run] == NO_ROW)
        fputs("<td>–", page);
    else if (text_equal(status, status_names[STATUS_FAILED]))
        HTML(page, "<td class=failed>@", status);
    else if (text_equal(status, status_names[STATUS_SKIPPED]))
        HTML(page, "<td>@", status);
    else
        HTML(page, matched_doubts(matched, point, run) ? "<td class=doubt>@ ?" : "<td>@",
             matched_cell(matched, point, run, matched->dictionaries[run].result));
}

static void print_row(FILE *page, const struct matched_points *matched, size_t point)
{
    fputs("<tr>", page);
    for (size_t key = 0; key < matched->keys.count; key++) {
        char *text = matched_key_text(matched, point, key);
        HTML(page, "<th>@", text);
        free(text);
    }
    for (size_t run = 0; run < matched->runs.count; run++)
        if (matched->tables[run])
            print_result(page, matched, point, run);
    fputc('\n', page);
}

static const struct dictionary *first_dictionary(const struct matched_points *matched)
{
    return &matched->dictionaries[runs_first_with(matched->runs, matched->experiment) -
                                  matched->runs.items];
}

static void print_key(FILE *page, const struct matched_points *matched)
{
    HTML(page, "<p class=remark><b>result</b> – @.", first_dictionary(matched)->description);
    for (size_t key = 0; key < matched->keys.count; key++) {
        char *name = prose_name(matched->keys.items[key]);
        HTML(page, "<br><b>@</b> – @.", name,
             matched_about(matched, matched->keys.items[key], "description"));
        free(name);
    }
    fputs("</p>\n", page);
}

static void print_files(FILE *page, const struct matched_points *matched)
{
    fputs("<p class=remark>Save as CSV, with the intervals and every other column:<br>\n", page);
    for (size_t run = 0; run < matched->runs.count; run++)
        if (matched->tables[run])
            html_run_csv_link(page, matched->tables[run], matched->experiment, matched->runs, run);
    fputs("</p>\n", page);
}

void points_print_table(FILE *page, const struct matched_points *matched)
{
    char *points = prose_count(matched->count, "point");
    char *summary = text_format("Exact values of %s, and CSV", points);
    html_open_details(page, summary);
    print_files(page, matched);
    if (matched->count > MOST_ROWS)
        HTML(page, "<p class=remark>The table has only the first @. The CSV has them all.</p>\n",
             as_key(MOST_ROWS).text);
    print_headings(page, matched);
    for (size_t point = 0; point < matched->count && point < MOST_ROWS; point++)
        print_row(page, matched, point);
    html_close_table(page);
    print_key(page, matched);
    html_close_details(page);
    free(summary);
    free(points);
}

static void describe_range(char **text, const struct matched_points *matched, size_t run)
{
    const struct dictionary *dictionary = &matched->dictionaries[run];
    double least = HUGE_VAL, most = -HUGE_VAL;
    size_t lowest = 0, highest = 0;
    for (size_t point = 0; point < matched->count; point++) {
        if (!text_equal(matched_cell(matched, point, run, "status"), status_names[STATUS_OK]))
            continue;
        const double value = parse_number(matched_cell(matched, point, run, dictionary->result));
        lowest = value < least ? point : lowest;
        highest = value > most ? point : highest;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    if (least > most)
        return;
    char *low = matched_point_name(matched, lowest), *high = matched_point_name(matched, highest);
    text_append(text, " ", "On %s it runs from %s (%s) to %s (%s).", matched->runs.items[run].name,
                as_prose(least, dictionary->unit).text, low, as_prose(most, dictionary->unit).text,
                high);
    free(low);
    free(high);
}

char *points_in_words(const struct matched_points *matched)
{
    const struct dictionary *dictionary = first_dictionary(matched);
    char *text =
        text_format("Chart of the experiment %s, whose result is: %s.", matched->experiment,
                    *dictionary->description ? dictionary->description : dictionary->result);
    for (size_t run = 0; run < matched->runs.count; run++)
        describe_range(&text, matched, run);
    return text;
}
