#pragma once

#include "harness/core/base/text.h"

#include <stdint.h>

#define NO_COLUMN SIZE_MAX

/* One CSV file in memory. It owns its texts, and a number is held as the text of its cell. */
struct table {
    char **names;
    size_t column_count;
    char **cells;
    size_t cell_count;
};

/* All columns come before the first cell; cells then fill the rows from left to right. */
PRINTF_LIKE(2) void table_add_column(struct table *table, const char *format, ...);
void table_add(struct table *table, const char *text);
void table_add_number(struct table *table, double value);
void table_add_texts(struct table *table, struct words texts);
#define TABLE_ADD(table, ...) table_add_texts(table, WORDS(__VA_ARGS__))
/* Adds an empty column to a table that may already have rows, and gives its index. */
size_t table_widen(struct table *table, const char *name);
/* From a header such as "key,value". */
struct table table_with_columns(const char *header);

size_t table_rows(const struct table *table);
size_t table_column(const struct table *table, const char *name);
/* Empty, or NAN, where the table has no such column. */
const char *table_cell(const struct table *table, size_t row, size_t column);
const char *table_text(const struct table *table, size_t row, const char *name);
double table_number(const struct table *table, size_t row, const char *name);
void table_replace(struct table *table, size_t row, size_t column, const char *text);

/* The order of keys: empty first, then numbers by value, then texts. */
int cell_compare(const char *a, const char *b);

void table_free(struct table *table);
