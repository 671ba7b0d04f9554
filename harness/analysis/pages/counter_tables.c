#include "harness/analysis/pages/counter_tables.h"

#include "harness/analysis/pages/html.h"
#include "harness/analysis/pages/prose.h"

#include <stdlib.h>

enum { MOST_ROWS = 6 };

struct counter_columns {
    const char *reading, *unit;
    char *least, *most;
};

static struct words counters_of(const struct matched_points *matched)
{
    struct words counters = {0};
    for (size_t run = 0; run < matched->runs.count; run++) {
        const struct words own = matched->dictionaries[run].counters;
        for (size_t i = 0; matched->tables[run] && i < own.count; i++)
            if (!words_have(counters, own.items[i]))
                words_add(&counters, own.items[i]);
    }
    return counters;
}

static bool mismatches(const struct matched_points *matched, size_t point, size_t run)
{
    return matched_doubts(matched, point, run) & DOUBT(DOUBT_COUNTER_MISMATCH);
}

/* A mismatch may be that a counter read nothing. */
static bool is_counted(const struct matched_points *matched, size_t point, size_t run,
                       struct words counters)
{
    bool counted = mismatches(matched, point, run);
    for (size_t i = 0; !counted && i < counters.count; i++)
        counted = *matched_cell(matched, point, run, counters.items[i]);
    return counted;
}

/* Gives the number of points that were counted. */
static size_t print_tally(FILE *page, const struct matched_points *matched, size_t run,
                          struct words counters)
{
    size_t counted = 0, wrong = 0;
    for (size_t point = 0; point < matched->count; point++) {
        counted += is_counted(matched, point, run, counters);
        wrong += mismatches(matched, point, run);
    }
    const char *name = matched->runs.items[run].name;
    char *all = prose_count(table_rows(matched->tables[run]), "point");
    const struct short_text count = as_key((double)counted);
    if (wrong > 0)
        HTML(page, "<p class=doubt>@: @ of @ counted, and @ did not read as expected.</p>\n", name,
             count.text, all, as_key((double)wrong).text);
    else if (counted > 0)
        HTML(page, "<p>@: @ of @ counted@.</p>\n", name, count.text, all,
             run_is_own(&matched->runs.items[run]) ? "" : ", with no mismatch");
    else
        HTML(page, "<p>@: no point was counted.</p>\n", name);
    free(all);
    return counted;
}

/* A count is given in full, so that one that is off by one shows. */
static struct short_text as_reading(double value, const char *unit)
{
    return text_equal(unit, unit_name(UNIT_COUNT)) && fabs(value) >= 1000 ? as_key(round(value))
                                                                          : as_prose(value, unit);
}

static void print_reading(FILE *page, const struct matched_points *matched, size_t point,
                          size_t run, struct counter_columns counter)
{
    const double value = parse_number(matched_cell(matched, point, run, counter.reading));
    const double least = parse_number(matched_cell(matched, point, run, counter.least));
    const double most = parse_number(matched_cell(matched, point, run, counter.most));
    const bool is_off = mismatches(matched, point, run) && !isnan(least) &&
                        (isnan(value) || value < least || value > most);
    HTML(page, is_off ? "<td class=doubt>@" : "<td>@",
         isnan(value) ? "–" : as_reading(value, counter.unit).text);
    const struct short_text from = as_reading(least, counter.unit),
                            to = as_reading(most, counter.unit);
    if (isnan(least))
        return;
    if (isnan(most))
        HTML(page, "<small>expected @ or more</small>", from.text);
    else if (text_equal(from.text, to.text))
        HTML(page, "<small>expected @</small>", from.text);
    else
        HTML(page, "<small>expected @ to @</small>", from.text, to.text);
}

enum interest { UNREAD, READ, EXPECTED, MISMATCHED, INTEREST_COUNT };

static enum interest interest_of(const struct matched_points *matched, size_t point,
                                 struct counter_columns counter)
{
    enum interest most = UNREAD;
    for (size_t run = 0; run < matched->runs.count; run++) {
        const bool read = *matched_cell(matched, point, run, counter.reading),
                   expected = *matched_cell(matched, point, run, counter.least);
        const enum interest own = (read || expected) && mismatches(matched, point, run) ? MISMATCHED
                                  : expected                                            ? EXPECTED
                                  : read                                                ? READ
                                                                                        : UNREAD;
        most = own > most ? own : most;
    }
    return most;
}

static void print_row(FILE *page, const struct matched_points *matched, size_t point,
                      struct counter_columns counter)
{
    char *name = matched_point_name(matched, point);
    HTML(page, "<tr><td>@", name);
    for (size_t run = 0; run < matched->runs.count; run++)
        print_reading(page, matched, point, run, counter);
    fputc('\n', page);
    free(name);
}

/* Mismatches come first, then points of which something was expected; each kind evenly spaced. */
static void print_sample(FILE *page, const struct matched_points *matched,
                         struct counter_columns counter, const size_t *counts)
{
    size_t room = MOST_ROWS;
    for (enum interest interest = MISMATCHED; interest > UNREAD; interest--) {
        const size_t count = counts[interest], wanted = count < room ? count : room;
        for (size_t point = 0, seen = 0, taken = 0; taken < wanted; point++) {
            if (interest_of(matched, point, counter) == interest &&
                seen++ == (wanted > 1 ? taken * (count - 1) / (wanted - 1) : 0)) {
                print_row(page, matched, point, counter);
                taken++;
            }
        }
        room -= wanted;
    }
}

static void print_readings(FILE *page, const struct matched_points *matched,
                           struct counter_columns counter)
{
    size_t counts[INTEREST_COUNT] = {0};
    for (size_t point = 0; point < matched->count; point++)
        counts[interest_of(matched, point, counter)]++;
    const size_t read = matched->count - counts[UNREAD];
    if (read == 0)
        return;
    char *name = prose_name(counter.reading);
    HTML(page, "<p><b>@</b>: @.</p>\n", name,
         matched_about(matched, counter.reading, "description"));
    free(name);
    char *heading = read > MOST_ROWS ? text_format("A sample: %d of %zu points", MOST_ROWS, read)
                                     : text_copy("Every counted point");
    HTML(page, "<div class=wide><table class=readings><thead><tr><th>@", heading);
    free(heading);
    for (size_t run = 0; run < matched->runs.count; run++)
        HTML(page, "<th>@", matched->runs.items[run].name);
    fputs("\n<tbody>", page);
    print_sample(page, matched, counter, counts);
    html_close_table(page);
    HTML(page, "<p class=remark>CUPTI's metric: <code>@</code></p>\n",
         matched_about(matched, counter.reading, "metric"));
}

static void print_counters(FILE *page, const struct matched_points *matched, struct words counters)
{
    html_open_details(page, "What they read, and what was expected");
    for (size_t i = 0; i < counters.count; i++) {
        const char *name = counters.items[i];
        const struct counter_columns counter = {name, matched_about(matched, name, "unit"),
                                                text_format("%s_least", name),
                                                text_format("%s_most", name)};
        print_readings(page, matched, counter);
        free(counter.least);
        free(counter.most);
    }
    fputs("<p class=remark>A reading with no expected range is only for information.</p>\n", page);
    html_close_details(page);
}

void counter_tables_print(FILE *page, const struct matched_points *matched)
{
    struct words counters = counters_of(matched);
    if (counters.count == 0)
        return;
    fputs("<h3>Hardware counters</h3>\n", page);
    size_t counted = 0;
    for (size_t run = 0; run < matched->runs.count; run++)
        counted += matched->tables[run] ? print_tally(page, matched, run, counters) : 0;
    if (counted > 0)
        print_counters(page, matched, counters);
    words_free(&counters);
}
