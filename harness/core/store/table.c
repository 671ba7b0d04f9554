#include "harness/core/store/table.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void table_add_column(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    table->names = grow(table->names, table->column_count, sizeof *table->names);
    table->names[table->column_count++] = text_vformat(format, arguments);
    va_end(arguments);
}

struct table table_with_columns(const char *header)
{
    struct table table = {0};
    while (*header) {
        const size_t length = strcspn(header, ",");
        table_add_column(&table, "%.*s", (int)length, header);
        header += length + (header[length] == ',');
    }
    return table;
}

void table_add(struct table *table, const char *text)
{
    table->cells = grow(table->cells, table->cell_count, sizeof *table->cells);
    /* Most cells of a run are empty, and those take no memory. */
    table->cells[table->cell_count++] = *text ? text_copy(text) : NULL;
}

size_t table_widen(struct table *table, const char *name)
{
    const size_t width = table->column_count, count = table->cell_count;
    for (size_t row = table_rows(table); row > 0; row--)
        table_add(table, "");
    for (size_t cell = count; cell-- > width;) {
        table->cells[cell + cell / width] = table->cells[cell];
        table->cells[cell] = NULL;
    }
    table_add_column(table, "%s", name);
    return width;
}

void table_add_number(struct table *table, double value)
{
    table_add(table, as_cell(value).text);
}

void table_add_texts(struct table *table, struct words texts)
{
    for (size_t i = 0; i < texts.count; i++)
        table_add(table, texts.items[i]);
}

size_t table_rows(const struct table *table)
{
    return table->column_count ? table->cell_count / table->column_count : 0;
}

size_t table_column(const struct table *table, const char *name)
{
    for (size_t column = 0; column < table->column_count; column++)
        if (text_equal(table->names[column], name))
            return column;
    return NO_COLUMN;
}

const char *table_cell(const struct table *table, size_t row, size_t column)
{
    const char *cell =
        column == NO_COLUMN ? NULL : table->cells[row * table->column_count + column];
    return cell ? cell : "";
}

const char *table_text(const struct table *table, size_t row, const char *name)
{
    return table_cell(table, row, table_column(table, name));
}

double table_number(const struct table *table, size_t row, const char *name)
{
    return parse_number(table_text(table, row, name));
}

void table_replace(struct table *table, size_t row, size_t column, const char *text)
{
    char **cell = &table->cells[row * table->column_count + column];
    char *before = *cell;
    *cell = *text ? text_copy(text) : NULL;
    free(before);
}

int cell_compare(const char *a, const char *b)
{
    const int as_texts = strcmp(a, b);
    if (as_texts == 0 || !*a || !*b)
        return as_texts;
    const double x = parse_number(a), y = parse_number(b);
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y) ? as_texts : isnan(x) ? 1 : -1;
    return x == y ? as_texts : x < y ? -1 : 1;
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        free(table->names[i]);
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free(table->names);
    free(table->cells);
    *table = (struct table){0};
}
