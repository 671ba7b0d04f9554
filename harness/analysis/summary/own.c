#include "harness/analysis/summary/own.h"

#include "harness/analysis/summary/listing.h"
#include "harness/core/base/units.h"
#include "harness/core/store/dictionary.h"

#include <stdlib.h>

enum { MOST_LISTED = 100, MOST_NAMED = 8 };
/* Two runs of one point differ by as much, however narrow its interval is. */
static const double TIE = 0.01;

static char *name_of(const struct dictionary *dictionary, const struct table *rows, size_t row)
{
    char *whole = dictionary_point_name(dictionary, rows, row);
    char *name = text_copy(text_after(whole, "variant="));
    free(whole);
    return name;
}

/* Signed so that more is better. NAN where the row has none. */
static double merit(const struct dictionary *dictionary, const struct table *rows, size_t row,
                    const char *column)
{
    return (dictionary->better == BETTER_HIGHER ? 1 : -1) * table_number(rows, row, column);
}

static bool ties(const struct dictionary *dictionary, const struct table *rows, size_t row,
                 size_t best)
{
    const double top = merit(dictionary, rows, best, dictionary->result);
    return merit(dictionary, rows, row, dictionary->result) >= top - TIE * fabs(top) ||
           fmax(merit(dictionary, rows, row, dictionary->low),
                merit(dictionary, rows, row, dictionary->high)) >=
               fmin(merit(dictionary, rows, best, dictionary->low),
                    merit(dictionary, rows, best, dictionary->high));
}

char *own_describe_best(const struct run *run, const char *experiment)
{
    const struct table *rows = run_points(run, experiment);
    if (!rows)
        return NULL;
    struct dictionary dictionary = dictionary_of(run, experiment);
    size_t best = 0, measured = 0, tied = 0;
    for (size_t row = 0; row < table_rows(rows); row++) {
        const double own = merit(&dictionary, rows, row, dictionary.result);
        if (!isnan(own) &&
            (measured++ == 0 || own > merit(&dictionary, rows, best, dictionary.result)))
            best = row;
    }
    char *others = NULL, *text = NULL;
    for (size_t row = 0; row < table_rows(rows); row++) {
        if (row != best && ties(&dictionary, rows, row, best) && tied++ < MOST_NAMED) {
            char *name = name_of(&dictionary, rows, row);
            text_append(&others, "; ", "%s", name);
            free(name);
        }
    }
    text_end_list(&others, tied, MOST_NAMED);
    if (measured > 1) {
        char *name = name_of(&dictionary, rows, best);
        const double share = table_number(rows, best, "pct_of_ceiling");
        text = text_format(
            "The best point of %s is %s, with %s", experiment, name,
            as_measure(table_number(rows, best, dictionary.result), dictionary.unit).text);
        if (!isnan(share))
            text_append(&text, ", ", "%.0f%% of the card's measured ceiling", share);
        if (row_doubts(rows, best))
            text_append(&text, " ", "(doubted: %s)", doubts_text(row_doubts(rows, best)).text);
        text_append(&text, "", others ? ". It ties with %s." : ". No other ties with it.%s",
                    others ? others : "");
        free(name);
    }
    free(others);
    dictionary_free(&dictionary);
    return text;
}

static void print_table(const struct run *run, const struct points *points, FILE *stream)
{
    struct dictionary dictionary = dictionary_of(run, points->experiment);
    const struct table *rows = &points->table;
    const bool is_rate = dictionary.better == BETTER_HIGHER;
    char *layout = text_format(
        "lrr%.*sl", (int)fmin(16, (double)(dictionary.counters.count + (is_rate ? 2 : 0))),
        "rrrrrrrrrrrrrrrr");
    const size_t counters = strlen(layout) - (is_rate ? 6 : 4);
    struct text_table table = {layout};
    TEXT_TABLE_ADD(&table, points->experiment, dictionary.result, "interval");
    if (is_rate)
        TEXT_TABLE_ADD(&table, "time", "of ceiling");
    for (size_t i = 0; i < counters; i++)
        TEXT_TABLE_ADD(&table, dictionary.counters.items[i]);
    TEXT_TABLE_ADD(&table, "");
    for (size_t row = 0; row < table_rows(rows); row++) {
        char *name = name_of(&dictionary, rows, row);
        TEXT_TABLE_ADD(
            &table, name,
            as_measure(table_number(rows, row, dictionary.result), dictionary.unit).text);
        listing_add_interval(&table, (struct estimate){table_number(rows, row, dictionary.result),
                                                       table_number(rows, row, dictionary.low),
                                                       table_number(rows, row, dictionary.high)});
        if (is_rate)
            TEXT_TABLE_ADD(
                &table, as_measure(table_number(rows, row, "sample_us"), unit_name(UNIT_US)).text,
                as_measure(table_number(rows, row, "pct_of_ceiling"), "%").text);
        for (size_t i = 0; i < counters; i++)
            TEXT_TABLE_ADD(&table,
                           as_cell(table_number(rows, row, dictionary.counters.items[i])).text);
        const char *status = table_text(rows, row, "status");
        const struct doubt_names doubts = doubts_text(row_doubts(rows, row));
        TEXT_TABLE_ADD(&table, text_equal(status, status_names[STATUS_OK]) ? doubts.text : status);
        free(name);
    }
    text_table_print(&table, stream);
    free(layout);
    dictionary_free(&dictionary);
}

static void print_causes(const struct run *run, const struct points *points, FILE *stream)
{
    struct dictionary dictionary = dictionary_of(run, points->experiment);
    struct words told = {0};
    for (size_t row = 0; row < table_rows(&points->table) && told.count < MOST_NAMED; row++) {
        const char *note = table_text(&points->table, row, "note");
        if (!*note || words_have(told, note))
            continue;
        words_add(&told, note);
        char *name = name_of(&dictionary, &points->table, row);
        print_paragraph(stream, 2, "%s: %s", name, note);
        free(name);
    }
    words_free(&told);
    dictionary_free(&dictionary);
}

void own_print_points(const struct run *run, const struct points *points, FILE *stream)
{
    fputc('\n', stream);
    if (table_rows(&points->table) <= MOST_LISTED)
        print_table(run, points, stream);
    else
        print_paragraph(stream, 0, "The %zu points of %s are in %s.csv.",
                        table_rows(&points->table), points->experiment, points->experiment);
    print_causes(run, points, stream);
    char *best = own_describe_best(run, points->experiment);
    if (best) {
        fputc('\n', stream);
        print_paragraph(stream, 0, "%s", best);
    }
    free(best);
}
