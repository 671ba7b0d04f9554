#include "harness/core/store/csv_write.h"

#include "harness/core/base/files.h"
#include "harness/core/base/units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

bool csv_needs_apostrophe(const char *text)
{
    const char *start = text + strspn(text, "' \t\r\n");
    return *start && strchr("=+-@", *start) && isnan(parse_number(text));
}

static void print_cell(const char *text, FILE *stream)
{
    const size_t length = strlen(text);
    const bool padded =
        length > 0 && (isspace((unsigned char)text[0]) || isspace((unsigned char)text[length - 1]));
    /* Semicolons and tabs too: a spreadsheet in another locale would split the cell at them. */
    const bool quoted = padded || strpbrk(text, ",;\t\"\r\n");
    if (quoted)
        fputc('"', stream);
    if (csv_needs_apostrophe(text))
        fputc('\'', stream);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fwrite(text, 1, (size_t)(quote - text), stream);
        fputs("\"\"", stream);
    }
    fputs(text, stream);
    if (quoted)
        fputc('"', stream);
}

void csv_print(const struct table *table, FILE *stream)
{
    for (size_t row = 0; row <= table_rows(table); row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            print_cell(row == 0 ? table->names[column] : table_cell(table, row - 1, column),
                       stream);
            fputc(column + 1 < table->column_count ? ',' : '\n', stream);
        }
    }
}

bool csv_save(const struct table *table, const char *path, struct error *error)
{
    struct replacement file;
    if (!replacement_open(&file, path, error))
        return false;
    csv_print(table, file.stream);
    return replacement_commit(&file, error);
}
