#include "harness/analysis/figures/plot_data.h"

#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/core/store/csv_write.h"
#include "harness/core/store/dictionary.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_LIMIT = 60 };
/* gnuplot's time grows with the square of a curve's points, and no figure could show more. */
enum { MOST_DRAWN = 10000 };

static char *only_letters_and(const char *others, const char *text)
{
    char *safe = text_format("%.*s", TEXT_LIMIT, text);
    for (char *at = safe; *at; at++)
        if (!isalnum((unsigned char)*at) && (!strchr(others, *at) || at == safe))
            *at = *at == ',' && strchr(others, ' ') ? ' ' : '_';
    return safe;
}

char *plot_word(const char *text)
{
    return only_letters_and("+-._", text);
}

static void add_text(struct table *table, const char *text)
{
    char *safe = only_letters_and("+-._ /%():", text);
    table_add(table, safe);
    free(safe);
}

static void add_columns(struct table *table, struct words names)
{
    for (size_t i = 0; i < names.count; i++)
        if (table_column(table, names.items[i]) == NO_COLUMN)
            table_add_column(table, "%s", names.items[i]);
}

/* Steps of the golden ratio spread evenly, and fall in with no key's period. */
static bool is_drawn(size_t row, size_t rows)
{
    return fmod((double)row * 0.6180339887498949, 1) * (double)rows < MOST_DRAWN;
}

/* Never empty, since gnuplot may misread an empty cell at a row's end. */
static const char *doubts_cell(doubt_set doubts)
{
    return doubts ? "some" : "none";
}

static struct table points_for_plot(const struct run *run, const struct points *points)
{
    struct dictionary dictionary = dictionary_of(run, points->experiment);
    struct table table = {0};
    add_columns(&table, dictionary.numbers);
    const size_t numbers = table.column_count;
    add_columns(&table, dictionary.texts);
    const size_t described = table.column_count;
    /* The scripts read these, whether or not columns.csv describes them. */
    add_columns(&table, WORDS("variant", "status", "model", "slowdown", "pct_of_peak", "doubts",
                              dictionary.low, dictionary.high));
    /* A script may also read one that columns.csv has lost. */
    for (size_t column = 0; column < points->table.column_count; column++) {
        char *name = plot_word(points->table.names[column]);
        if (*name)
            add_columns(&table, (struct words){(const char *[]){name}, 1});
        free(name);
    }
    const size_t rows = table_rows(&points->table);
    if (rows > MOST_DRAWN)
        tell("%s has %zu points of %s, so its figure shows an even sample of about %d", run->folder,
             rows, points->experiment, MOST_DRAWN);
    for (size_t row = 0; row < rows; row++) {
        if (!is_drawn(row, rows))
            continue;
        for (size_t column = 0; column < table.column_count; column++) {
            const char *name = table.names[column], *cell = table_text(&points->table, row, name);
            const bool is_word =
                column >= numbers && (column < described || text_equal(name, "status"));
            char *safe = text_equal(name, "doubts")
                             ? text_copy(doubts_cell(row_doubts(&points->table, row)))
                         : is_word ? plot_word(cell)
                                   : text_copy(as_key(parse_number(cell)).text);
            table_add(&table, safe);
            free(safe);
        }
    }
    dictionary_free(&dictionary);
    return table;
}

static struct table summary_for_plot(const struct run *run)
{
    struct table table = table_with_columns(
        "experiment,name,value,low,high,pct_of_peak,doubts,unit,kind,headline,bottleneck,subject");
    struct constants constants = run_constants(run);
    for (size_t i = 0; i < constants.count; i++) {
        const struct constant *constant = &constants.items[i];
        TABLE_ADD(&table, constant->experiment, constant->name,
                  as_cell(constant->estimate.value).text, as_cell(constant->estimate.low).text,
                  as_cell(constant->estimate.high).text, as_cell(constant->pct_of_peak).text,
                  doubts_cell(constant->doubts));
        add_text(&table, constant->unit);
        table_add(&table, kind_names[constant->kind]);
        add_text(&table, constant->headline);
        add_text(&table, constant->bottleneck);
        table_add(&table, subject_names[constant->subject]);
    }
    /* gnuplot cannot read a file that has no rows. */
    for (size_t column = 0; column < table.column_count; column++)
        table_add(&table, "0");
    constants_free(&constants);
    return table;
}

static struct table metadata_for_plot(const struct run *run)
{
    struct table table = table_with_columns(METADATA_HEADER);
    char *mode = plot_word(run_metadata(run, "mode"));
    TABLE_ADD(&table, "mode", mode, "l2_bytes",
              as_cell(parse_number(run_metadata(run, "l2_bytes"))).text);
    free(mode);
    return table;
}

static bool save(struct table table, const char *folder, const char *name, struct error *error)
{
    char *path = text_format("%s/%s.csv", folder, name);
    const bool ok = csv_save(&table, path, error);
    free(path);
    table_free(&table);
    return ok;
}

bool plot_data_write(struct runs runs, struct words experiments, const char *folder,
                     struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < runs.count; i++) {
        const struct run *run = &runs.items[i];
        char *own = text_format("%s/%zu", folder, i + 1);
        ok = make_folders(own, error) && save(summary_for_plot(run), own, "summary", error) &&
             save(metadata_for_plot(run), own, "run", error);
        for (size_t j = 0; ok && j < run->points_count; j++)
            if (words_have(experiments, run->points[j].experiment))
                ok = save(points_for_plot(run, &run->points[j]), own, run->points[j].experiment,
                          error);
        free(own);
    }
    return ok;
}
