#include "harness/core/base/latex.h"
#include "harness/core/base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LINES_ON_A_PAGE = 40 };
/* In characters. */
enum { WRAPPED_WIDTH = 24, HEADING_WIDTH = 10 };

void latex_print_text(const char *text, FILE *stream)
{
    static const char *const commands[] = {
        ['\\'] = "\\textbackslash{}",
        ['~'] = "\\textasciitilde{}",
        ['^'] = "\\textasciicircum{}",
        ['<'] = "\\textless{}",
        ['>'] = "\\textgreater{}",
        ['|'] = "\\textbar{}",
        /* At the start of a row, these would be options of the row before. */
        ['['] = "{[}",
        ['*'] = "{*}",
    };
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < COUNT_OF(commands) && commands[*at])
            fputs(commands[*at], stream);
        /* Two hyphens would be set as one dash. */
        else if (*at == '-' && at[1] == '-')
            fputs("-{}", stream);
        else
            fprintf(stream, "%s%c", strchr("#$%&_{}", *at) ? "\\" : "", *at);
    }
}

void latex_add_estimate(struct text_table *table, struct estimate estimate)
{
    const double value = estimate.value, size = fabs(value), up = estimate.high - value,
                 down = value - estimate.low, reach = fmax(up, down);
    if (!isfinite(value)) {
        TEXT_TABLE_ADD(table, "");
        return;
    }
    /* Three digits, and up to two more where the interval would otherwise round to nothing. */
    const int usual = size > 0 ? (int)fmin(fmax(2 - floor(log10(size)), 0), 9) : 0;
    int decimals = usual;
    while (decimals < usual + 2 && reach * pow(10, decimals) < 1)
        decimals++;
    /* The shorter side is never rounded to a zero, which would claim certainty. */
    const double digit = pow(10, -decimals);
    if (up >= 0 && down >= 0 && reach * pow(10, decimals) >= 0.5)
        text_table_add(table, "$%.*f^{+%.*f}_{-%.*f}$", decimals, value, up > 0 ? decimals : 0,
                       up > 0 ? fmax(up, digit) : 0, down > 0 ? decimals : 0,
                       down > 0 ? fmax(down, digit) : 0);
    else
        text_table_add(table, "$%.*f$", value == round(value) ? 0 : usual, value);
}

/* A long heading would widen its column of numbers, so its words are stacked. */
static void print_stacked(const char *heading, FILE *stream)
{
    char *words = text_copy(heading);
    size_t width = 0;
    fputs("\\shortstack[r]{", stream);
    for (char *rest = NULL, *word = strtok_r(words, " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        const bool breaks = width + text_width(word) >= HEADING_WIDTH;
        if (width > 0)
            fputs(breaks ? "\\\\" : " ", stream);
        width = (breaks || width == 0 ? 0 : width + 1) + text_width(word);
        latex_print_text(word, stream);
    }
    fputc('}', stream);
    free(words);
}

static void print_row(const struct text_table *table, size_t row, FILE *stream)
{
    const size_t columns = strlen(table->alignment);
    for (size_t column = 0; column < columns; column++) {
        const char *cell = table->cells[row * columns + column];
        const bool of_estimates = table->alignment[column] == 'e';
        if (of_estimates && row > 0)
            fputs(cell, stream);
        else if (of_estimates && text_width(cell) > HEADING_WIDTH)
            print_stacked(cell, stream);
        else
            latex_print_text(cell, stream);
        fputs(column + 1 < columns ? " & " : " \\\\\n", stream);
    }
}

static size_t lines_of_cell(const struct text_table *table, size_t cell)
{
    const size_t width = text_width(table->cells[cell]);
    const bool wraps =
        table->alignment[cell % strlen(table->alignment)] == 'p' && width > WRAPPED_WIDTH;
    /* Lines break between words, so they are not full. */
    return wraps ? 1 + width / (WRAPPED_WIDTH - 4) : 1;
}

static void print_column_types(const struct text_table *table, FILE *stream)
{
    const size_t columns = strlen(table->alignment);
    for (size_t column = 0; column < columns; column++) {
        bool wraps = false;
        for (size_t cell = column; cell < table->cell_count; cell += columns)
            wraps = wraps || lines_of_cell(table, cell) > 1;
        fputs(wraps ? ">{\\raggedright\\arraybackslash\\hangindent=1em}p{11.5em}"
              : strchr("er", table->alignment[column]) ? "r"
                                                       : "l",
              stream);
    }
}

/* The rows from `first` that fill a page. Gives the first that is left. */
static size_t print_piece(const struct text_table *table, size_t first, FILE *stream)
{
    const size_t columns = strlen(table->alignment);
    fputs("\\noindent\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
          "\\small\\setlength{\\tabcolsep}{3pt}\\renewcommand{\\arraystretch}{1.15}%\n"
          "\\begin{tabular}{@{}",
          stream);
    print_column_types(table, stream);
    fputs("@{}}\n\\toprule\n", stream);
    print_row(table, 0, stream);
    fputs("\\midrule\n", stream);
    size_t row = first;
    for (size_t lines = 0; row < table->cell_count / columns && lines < LINES_ON_A_PAGE; row++) {
        size_t height = 1;
        for (size_t cell = row * columns; cell < (row + 1) * columns; cell++)
            height = lines_of_cell(table, cell) > height ? lines_of_cell(table, cell) : height;
        lines += height;
        print_row(table, row, stream);
    }
    fputs("\\bottomrule\n\\end{tabular}}\\par\n", stream);
    return row;
}

void latex_print_table(struct text_table *table, FILE *stream)
{
    fputs("% Needs \\usepackage{array,booktabs,graphicx}\n", stream);
    const size_t rows = table->cell_count / strlen(table->alignment);
    for (size_t row = 1; (row = print_piece(table, row, stream)) < rows;)
        fputc('\n', stream);
    text_table_free(table);
}
