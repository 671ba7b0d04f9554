#include "harness/analysis/pages/matched_points.h"

#include "harness/analysis/pages/prose.h"

#include <stdlib.h>
#include <string.h>

/* One run's row. Sorted by their keys, those of one point lie together. */
struct keyed_row {
    const char **keys;
    size_t run, row;
};

static int compare_keys(const char *const *a, const char *const *b, size_t count)
{
    int order = 0;
    for (size_t key = 0; order == 0 && key < count; key++)
        order = cell_compare(a[key], b[key]);
    return order;
}

static int compare_rows(const void *left, const void *right, void *key_count)
{
    const struct keyed_row *a = left, *b = right;
    return compare_keys(a->keys, b->keys, *(const size_t *)key_count);
}

static void gather_keys(struct matched_points *matched)
{
    for (size_t run = 0; run < matched->runs.count; run++) {
        const struct words keys = matched->dictionaries[run].keys;
        for (size_t i = 0; matched->tables[run] && i < keys.count; i++) {
            if (!words_have(matched->keys, keys.items[i])) {
                words_add(&matched->keys, keys.items[i]);
                words_add(&matched->key_units, matched_about(matched, keys.items[i], "unit"));
            }
        }
    }
}

static void add_point(struct matched_points *matched, const char **keys)
{
    size_t *rows = pool_allocate(&matched->pool, matched->runs.count, sizeof *rows);
    for (size_t run = 0; run < matched->runs.count; run++)
        rows[run] = NO_ROW;
    matched->points[matched->count++] = (struct matched_point){keys, rows};
}

static void match_rows(struct matched_points *matched, size_t row_count)
{
    struct keyed_row *rows = allocate(row_count, sizeof *rows), *next = rows;
    for (size_t run = 0; run < matched->runs.count; run++) {
        for (size_t row = 0; matched->tables[run] && row < table_rows(matched->tables[run]);
             row++) {
            const char **keys = pool_allocate(&matched->pool, matched->keys.count, sizeof *keys);
            for (size_t key = 0; key < matched->keys.count; key++)
                keys[key] = table_text(matched->tables[run], row, matched->keys.items[key]);
            *next++ = (struct keyed_row){keys, run, row};
        }
    }
    qsort_r(rows, row_count, sizeof *rows, compare_rows, &matched->keys.count);
    matched->points = pool_allocate(&matched->pool, row_count, sizeof *matched->points);
    for (size_t i = 0; i < row_count; i++) {
        if (i == 0 || compare_keys(rows[i - 1].keys, rows[i].keys, matched->keys.count) != 0)
            add_point(matched, rows[i].keys);
        matched->points[matched->count - 1].rows[rows[i].run] = rows[i].row;
    }
    free(rows);
}

struct matched_points matched_points_of(struct runs runs, const char *experiment)
{
    struct matched_points matched = {runs, experiment};
    matched.tables = pool_allocate(&matched.pool, runs.count, sizeof(const struct table *));
    matched.dictionaries = pool_allocate(&matched.pool, runs.count, sizeof *matched.dictionaries);
    size_t row_count = 0;
    for (size_t run = 0; run < runs.count; run++) {
        matched.tables[run] = run_points(&runs.items[run], experiment);
        matched.dictionaries[run] = dictionary_of(&runs.items[run], experiment);
        row_count += matched.tables[run] ? table_rows(matched.tables[run]) : 0;
    }
    gather_keys(&matched);
    match_rows(&matched, row_count);
    return matched;
}

void matched_points_free(struct matched_points *matched)
{
    for (size_t run = 0; run < matched->runs.count; run++)
        dictionary_free(&matched->dictionaries[run]);
    words_free(&matched->keys);
    words_free(&matched->key_units);
    pool_free(&matched->pool);
}

const char *matched_cell(const struct matched_points *matched, size_t point, size_t run,
                         const char *column)
{
    const size_t row = matched->points[point].rows[run];
    return row == NO_ROW ? "" : table_text(matched->tables[run], row, column);
}

doubt_set matched_doubts(const struct matched_points *matched, size_t point, size_t run)
{
    const size_t row = matched->points[point].rows[run];
    return row == NO_ROW ? 0 : row_doubts(matched->tables[run], row);
}

const char *matched_about(const struct matched_points *matched, const char *column,
                          const char *what)
{
    for (size_t run = 0; run < matched->runs.count; run++) {
        const struct table *columns = &matched->runs.items[run].columns;
        for (size_t row = 0; row < table_rows(columns); row++)
            if (text_equal(table_text(columns, row, "experiment"), matched->experiment) &&
                text_equal(table_text(columns, row, "column"), column))
                return table_text(columns, row, what);
    }
    return "";
}

static bool is_size(const struct matched_points *matched, size_t key)
{
    return text_equal(matched->key_units.items[key], unit_name(UNIT_BYTES));
}

char *matched_key_text(const struct matched_points *matched, size_t point, size_t key)
{
    const char *cell = matched->points[point].keys[key];
    const double number = parse_number(cell);
    return text_copy(is_size(matched, key) && !isnan(number) ? as_size(number).text : cell);
}

char *matched_point_name(const struct matched_points *matched, size_t point)
{
    char *name = text_copy("");
    for (size_t key = 0; key < matched->keys.count; key++) {
        char *value = matched_key_text(matched, point, key),
             *column = prose_name(matched->keys.items[key]);
        char *unit = is_size(matched, key) ? strstr(column, " bytes") : NULL;
        if (unit)
            *unit = '\0';
        if (*value && text_equal(column, "variant"))
            text_append(&name, ", ", "%s", value);
        else if (*value)
            text_append(&name, ", ", "%s %s", column, value);
        free(value);
        free(column);
    }
    return name;
}
