#pragma once

#include "harness/core/base/text.h"

#include <stdio.h>

/* Text in aligned columns, for a terminal or for Markdown. */
struct text_table {
    /* One letter a column: 'r' aligns it to the right, and any other to the left. */
    const char *alignment;
    char **cells;
    size_t cell_count;
};

/* Cells fill the rows from left to right; the first row is the heading. */
PRINTF_LIKE(2) void text_table_add(struct text_table *table, const char *format, ...);
void text_table_add_texts(struct text_table *table, struct words texts);
#define TEXT_TABLE_ADD(table, ...) text_table_add_texts(table, WORDS(__VA_ARGS__))

void text_table_free(struct text_table *table);
/* Printing frees the cells. */
void text_table_print(struct text_table *table, FILE *stream);
void text_table_print_markdown(struct text_table *table, FILE *stream);

/* One line, in bold where the stream is a terminal and NO_COLOR is not set. */
PRINTF_LIKE(2) void print_heading(FILE *stream, const char *format, ...);
/* Indented and wrapped at spaces. */
PRINTF_LIKE(3) void print_paragraph(FILE *stream, int indent, const char *format, ...);
void print_markdown_text(FILE *stream, const char *text);
bool is_terminal(FILE *stream);
