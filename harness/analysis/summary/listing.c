#include "harness/analysis/summary/listing.h"

#include "harness/core/base/text_table.h"
#include "harness/core/base/units.h"
#include "harness/core/model/title.h"
#include "harness/core/store/dictionary.h"

#include <stdlib.h>

static void add_remark(struct text_table *table, doubt_set doubts, const char *text)
{
    if (doubts)
        text_table_add(table, "doubted (%s)%s%s", doubts_text(doubts).text, *text ? ": " : "",
                       text);
    else
        TEXT_TABLE_ADD(table, text);
}

void listing_add_interval(struct text_table *table, struct estimate estimate)
{
    if (isfinite(estimate.low) && isfinite(estimate.high))
        text_table_add(table, "%s to %s", as_rounded(estimate.low).text,
                       as_rounded(estimate.high).text);
    else
        TEXT_TABLE_ADD(table, "");
}

/* In the unit that as_measure gives the value. */
static struct estimate as_listed(const struct constant *constant)
{
    return text_equal(constant->unit, unit_name(UNIT_BYTES))
               ? estimate_in(constant->estimate,
                             unit_title(constant->unit, constant->estimate.value))
               : constant->estimate;
}

void listing_print_constants(const struct run *run, FILE *stream)
{
    struct constants constants = run_constants(run);
    if (constants.count == 0)
        return;
    struct text_table table = {"lrrl"};
    TEXT_TABLE_ADD(&table, "constant", "value", "interval", "");
    for (size_t i = 0; i < constants.count; i++) {
        const struct constant *constant = &constants.items[i];
        TEXT_TABLE_ADD(&table, constant->name,
                       as_measure(constant->estimate.value, constant->unit).text);
        listing_add_interval(&table, as_listed(constant));
        add_remark(&table, constant->doubts, constant->description);
    }
    fputc('\n', stream);
    text_table_print(&table, stream);
    constants_free(&constants);
}

static void print_experiment(const struct run *run, const struct points *points, FILE *stream)
{
    struct dictionary dictionary = dictionary_of(run, points->experiment);
    const struct table *rows = &points->table;
    struct text_table table = {"lrrl"};
    TEXT_TABLE_ADD(&table, points->experiment, dictionary.result,
                   table_column(rows, "slowdown") == NO_COLUMN ? "" : "slowdown", "");
    for (size_t row = 0; row < table_rows(rows); row++) {
        char *name = dictionary_point_name(&dictionary, rows, row);
        TEXT_TABLE_ADD(&table, text_after(name, "variant="),
                       as_measure(table_number(rows, row, dictionary.result), dictionary.unit).text,
                       as_measure(table_number(rows, row, "slowdown"), unit_name(UNIT_RATIO)).text);
        const char *status = table_text(rows, row, "status");
        add_remark(&table, row_doubts(rows, row),
                   text_equal(status, status_names[STATUS_OK]) ? "" : status);
        free(name);
    }
    fputc('\n', stream);
    text_table_print(&table, stream);
    dictionary_free(&dictionary);
}

void listing_print_points(const struct run *run, FILE *stream)
{
    for (size_t i = 0; i < run->points_count; i++)
        print_experiment(run, &run->points[i], stream);
}
