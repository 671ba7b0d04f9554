#include "harness/core/reader/cells.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/stats.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_LIMIT = 100 };

static double number_with_either_mark(const char *cell)
{
    char text[64];
    if (strlen(cell) >= sizeof text)
        return NO_VALUE;
    memcpy(text, cell, strlen(cell) + 1);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return parse_number(text);
}

/* As 1,024 might be, and 0,125 or 13,5 cannot. */
static bool might_be_thousands(const char *cell)
{
    cell += *cell == '-';
    const size_t before = strspn(cell, "0123456789");
    return before >= 1 && before <= 3 && *cell != '0' && strlen(cell + before) == 4 &&
           strspn(cell + before + 1, "0123456789") == 3;
}

/* The numbers of a file that have one decimal mark. */
struct mark {
    const char *first;
    size_t first_row;
    bool is_surely_decimal;
};

struct marks {
    struct mark point, comma;
};

static void note_mark(struct marks *marks, size_t row, const char *cell)
{
    if (!strpbrk(cell, ",."))
        return;
    struct mark *mark = strchr(cell, ',') ? &marks->comma : &marks->point;
    if (!mark->first)
        *mark = (struct mark){cell, row};
    mark->is_surely_decimal = mark->is_surely_decimal || !might_be_thousands(cell);
}

static bool check_marks(const struct csv *csv, struct marks marks, struct error *error)
{
    /* Semicolons part the cells where the comma marks decimals and the point thousands. */
    const bool comma_is_usual = csv->separator == ';';
    const struct mark usual = comma_is_usual ? marks.comma : marks.point,
                      foreign = comma_is_usual ? marks.point : marks.comma;
    if (foreign.first && usual.first)
        return csv_fail(csv, foreign.first_row, error,
                        "'%s' is ambiguous, as line %zu has '%s'; use one decimal mark and no "
                        "thousands separator",
                        foreign.first, csv->lines[usual.first_row], usual.first);
    if (foreign.first && !foreign.is_surely_decimal)
        return csv_fail(csv, foreign.first_row, error,
                        "'%s' is ambiguous: its %s may mark decimals or thousands", foreign.first,
                        comma_is_usual ? "point" : "comma");
    return true;
}

/* Whether as_key would write the number just so, as it would nearly every cell that the program
 * wrote. Parsing and printing those again takes a fifth of the time to read a run. */
static bool is_plain_number(const char *cell)
{
    const size_t length = strlen(cell), whole = strspn(cell, "0123456789");
    if (whole == 0 || length > 15 ||
        (*cell == '0' && (whole > 1 || strncmp(cell, "0.000", 5) == 0)))
        return false;
    return whole == length ||
           (cell[whole] == '.' && whole + 1 + strspn(cell + whole + 1, "0123456789") == length &&
            !strchr(".0", cell[length - 1]));
}

static bool check_number(const struct csv *csv, size_t row, const char *name, const char *cell,
                         struct marks *marks, struct error *error)
{
    if (!is_plain_number(cell) && isnan(number_with_either_mark(cell)))
        return csv_fail(csv, row, error, "%s must be a number or empty, not '%.60s'", name, cell);
    note_mark(marks, row, cell);
    return true;
}

bool values_as_numbers(struct csv *csv, struct words keys, struct error *error)
{
    struct table *table = &csv->table;
    struct marks marks = {{0}};
    const size_t column = table_column(table, "value");
    for (size_t row = 0; row < table_rows(table); row++) {
        const char *key = table_text(table, row, "key"), *cell = table_cell(table, row, column);
        if (*cell && words_have(keys, key) && !check_number(csv, row, key, cell, &marks, error))
            return false;
    }
    if (!check_marks(csv, marks, error))
        return false;
    for (size_t row = 0; row < table_rows(table); row++)
        if (words_have(keys, table_text(table, row, "key")))
            table_replace(table, row, column,
                          as_key(number_with_either_mark(table_cell(table, row, column))).text);
    return true;
}

bool cells_as_numbers(struct csv *csv, struct words columns, struct error *error)
{
    struct table *table = &csv->table;
    struct marks marks = {{0}};
    bool numeric[CSV_COLUMN_LIMIT] = {false};
    for (size_t i = 0; i < columns.count; i++)
        if (table_column(table, columns.items[i]) != NO_COLUMN)
            numeric[table_column(table, columns.items[i])] = true;
    for (size_t i = 0; i < table->cell_count; i++) {
        const size_t row = i / table->column_count, column = i % table->column_count;
        const char *cell = table->cells[i];
        if (numeric[column] && cell &&
            !check_number(csv, row, table->names[column], cell, &marks, error))
            return false;
    }
    if (!check_marks(csv, marks, error))
        return false;
    for (size_t i = 0; i < table->cell_count; i++)
        if (table->cells[i] && numeric[i % table->column_count] &&
            !is_plain_number(table->cells[i]))
            table_replace(table, i / table->column_count, i % table->column_count,
                          as_key(number_with_either_mark(table->cells[i])).text);
    return true;
}

/* Sizes lie on a binary ladder. One with an exponent is taken for rounded if its digits are not
 * those of a round number, and it is no whole count of KiB. */
static bool is_rounded_size(const char *cell)
{
    const size_t mantissa = strcspn(cell, "eE");
    const double value = number_with_either_mark(cell);
    if (!cell[mantissa] || !(value >= 1000))
        return false;
    const double last_digit =
        pow(10, floor(log10(value)) - (mantissa > 2 ? (double)mantissa - 2 : 0));
    const double rung = exp2(floor(log2(value)) - 2), nearest = round(value / rung) * rung;
    const bool is_round = fmod(value, pow(10, floor(log10(value)) - 1)) == 0;
    return !is_round && nearest != value && fabs(nearest - value) <= last_digit / 2;
}

bool cells_check_sizes(const struct csv *csv, const char *column, struct error *error)
{
    const size_t index = table_column(&csv->table, column);
    for (size_t row = 0; row < table_rows(&csv->table); row++)
        if (is_rounded_size(table_cell(&csv->table, row, index)))
            return csv_fail(csv, row, error,
                            "%s '%s' was rounded, and no longer says which point it is; save the "
                            "column with all its digits",
                            column, table_cell(&csv->table, row, index));
    return true;
}

void cells_as_words(struct csv *csv, const char *column)
{
    struct table *table = &csv->table;
    const size_t index = table_column(table, column);
    for (size_t i = index; index != NO_COLUMN && i < table->cell_count; i += table->column_count)
        if (table->cells[i])
            text_lower(table->cells[i]);
}

bool cells_as_names(struct csv *csv, const char *column, struct error *error)
{
    cells_as_words(csv, column);
    for (size_t row = 0; row < table_rows(&csv->table); row++) {
        const char *name = table_text(&csv->table, row, column);
        if (!isalnum((unsigned char)*name) || strlen(name) > NAME_LIMIT ||
            name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-.")])
            return csv_fail(csv, row, error,
                            "%s '%.60s' is not a name of letters, digits, '_', '-' and '.'", column,
                            name);
    }
    return true;
}

struct ordering {
    const struct table *table;
    size_t *columns, count;
};

static int compare_keys(const struct ordering *ordering, size_t a, size_t b)
{
    int order = 0;
    for (size_t i = 0; i < ordering->count && order == 0; i++)
        order = cell_compare(table_cell(ordering->table, a, ordering->columns[i]),
                             table_cell(ordering->table, b, ordering->columns[i]));
    return order;
}

static int compare_rows(const void *left, const void *right, void *ordering)
{
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    const int order = compare_keys(ordering, a, b);
    return order ? order : (a > b) - (a < b);
}

static void reorder(struct csv *csv, const size_t *order)
{
    struct table sorted = csv->table;
    sorted.cells = NULL;
    sorted.cell_count = 0;
    size_t *lines = allocate(table_rows(&csv->table), sizeof *lines);
    for (size_t i = 0; i < csv->table.cell_count; i++) {
        const size_t row = i / sorted.column_count;
        sorted.cells = grow(sorted.cells, i, sizeof *sorted.cells);
        sorted.cells[sorted.cell_count++] =
            csv->table.cells[order[row] * sorted.column_count + i % sorted.column_count];
        lines[row] = csv->lines[order[row]];
    }
    free(csv->table.cells);
    free(csv->lines);
    csv->table = sorted;
    csv->lines = lines;
}

bool rows_sort(struct csv *csv, struct words keys, const char *what_a_row_is, struct error *error)
{
    const size_t rows = table_rows(&csv->table);
    struct ordering ordering = {&csv->table, allocate(keys.count, sizeof(size_t)), keys.count};
    for (size_t i = 0; i < keys.count; i++)
        ordering.columns[i] = table_column(&csv->table, keys.items[i]);
    size_t *order = allocate(rows, sizeof *order);
    for (size_t row = 0; row < rows; row++)
        order[row] = row;
    qsort_r(order, rows, sizeof *order, compare_rows, &ordering);
    reorder(csv, order);
    bool ok = true;
    for (size_t row = 1; ok && row < rows; row++)
        if (compare_keys(&ordering, row - 1, row) == 0)
            ok = csv_fail(csv, row, error, "a duplicate %s: line %zu has the same", what_a_row_is,
                          csv->lines[row - 1]);
    free(order);
    free(ordering.columns);
    return ok;
}
