#include "harness/core/base/text_table.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PARAGRAPH_WIDTH = 96 };
/* A longer cell juts out of its column, or it would pad every other row to its own length. */
enum { WIDEST_COLUMN = 200 };

bool is_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && text_equal(terminal, "dumb"));
}

static void set_bold(FILE *stream, bool bold)
{
    const char *no_color = getenv("NO_COLOR");
    if (is_terminal(stream) && !(no_color && *no_color))
        fputs(bold ? "\033[1m" : "\033[0m", stream);
}

__attribute__((format(printf, 1, 0))) static char *flat_text(const char *format, va_list arguments)
{
    char *text = text_vformat(format, arguments);
    text_flatten(text);
    return text;
}

void print_heading(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = flat_text(format, arguments);
    va_end(arguments);
    set_bold(stream, true);
    fputs(text, stream);
    set_bold(stream, false);
    fputc('\n', stream);
    free(text);
}

void print_paragraph(FILE *stream, int indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = flat_text(format, arguments);
    va_end(arguments);
    size_t column = 0;
    for (char *rest = NULL, *word = strtok_r(text, " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        if (column > 0 && column + 1 + text_width(word) > PARAGRAPH_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        const int gap = column ? 1 : indent;
        fprintf(stream, "%*s%s", gap, "", word);
        column += (size_t)gap + text_width(word);
    }
    fputc('\n', stream);
    free(text);
}

void text_table_add(struct text_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    table->cells = grow(table->cells, table->cell_count, sizeof *table->cells);
    table->cells[table->cell_count++] = flat_text(format, arguments);
    va_end(arguments);
}

void text_table_add_texts(struct text_table *table, struct words texts)
{
    for (size_t i = 0; i < texts.count; i++)
        text_table_add(table, "%s", texts.items[i]);
}

void text_table_free(struct text_table *table)
{
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free(table->cells);
    table->cells = NULL;
    table->cell_count = 0;
}

static void print_row(const struct text_table *table, char *const *cells, const size_t *widths,
                      FILE *stream)
{
    /* Spaces are held back until text follows, so that no line ends in them. */
    size_t spaces = 0;
    for (size_t column = 0; table->alignment[column]; column++) {
        const size_t width = text_width(cells[column]);
        const size_t padding = width < widths[column] ? widths[column] - width : 0;
        const bool right = table->alignment[column] == 'r';
        spaces += right ? padding : 0;
        if (*cells[column]) {
            fprintf(stream, "%*s%s", (int)spaces, "", cells[column]);
            spaces = 0;
        }
        spaces += (right ? 0 : padding) + 2;
    }
}

void text_table_print(struct text_table *table, FILE *stream)
{
    const size_t columns = strlen(table->alignment);
    size_t *widths = allocate(columns, sizeof *widths);
    for (size_t i = 0; i < table->cell_count; i++) {
        const size_t width = text_width(table->cells[i]);
        if (width > widths[i % columns] && width <= WIDEST_COLUMN)
            widths[i % columns] = width;
    }
    for (size_t first = 0; first + columns <= table->cell_count; first += columns) {
        if (first == 0)
            set_bold(stream, true);
        print_row(table, table->cells + first, widths, stream);
        if (first == 0)
            set_bold(stream, false);
        fputc('\n', stream);
    }
    free(widths);
    text_table_free(table);
}

void print_markdown_text(FILE *stream, const char *text)
{
    for (const char *at = text; *at; at++) {
        /* An underscore between letters is never emphasis, and names are full of them. */
        const bool inside_word = *at == '_' && at > text && isalnum((unsigned char)at[-1]) &&
                                 isalnum((unsigned char)at[1]);
        if (!inside_word && strchr("\\`*_[]<>|&~#!$@", *at))
            fputc('\\', stream);
        fputc(iscntrl((unsigned char)*at) ? ' ' : *at, stream);
    }
}

void text_table_print_markdown(struct text_table *table, FILE *stream)
{
    const size_t columns = strlen(table->alignment);
    for (size_t i = 0; i < table->cell_count; i++) {
        fputs("| ", stream);
        print_markdown_text(stream, table->cells[i]);
        fputs((i + 1) % columns ? " " : " |\n", stream);
        if (i + 1 == columns) {
            for (size_t column = 0; column < columns; column++)
                fputs(table->alignment[column] == 'r' ? "| ---: " : "| --- ", stream);
            fputs("|\n", stream);
        }
    }
    text_table_free(table);
}
