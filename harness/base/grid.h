#pragma once

#include "harness/base/text.h"

#include <stdio.h>

/* Text in aligned columns, for a terminal or for Markdown. */
struct grid {
    /* One letter a column: 'l' or 'r'. */
    const char *alignment;
    char **cells;
    size_t cell_count;
};

/* Cells fill the rows from left to right; the first row is the heading. */
PRINTF_LIKE(2) void grid_add(struct grid *grid, const char *format, ...);
void grid_add_texts(struct grid *grid, struct words texts);
#define GRID_ADD(grid, ...) grid_add_texts(grid, WORDS(__VA_ARGS__))

/* Both free the cells. */
void grid_print(struct grid *grid, FILE *stream);
void grid_print_markdown(struct grid *grid, FILE *stream);

/* One line, in bold where the stream is a terminal and NO_COLOR is not set. */
PRINTF_LIKE(2) void print_heading(FILE *stream, const char *format, ...);
/* Indented and wrapped at spaces. */
PRINTF_LIKE(3) void print_paragraph(FILE *stream, int indent, const char *format, ...);
void print_markdown_text(FILE *stream, const char *text);
bool is_terminal(FILE *stream);
