#pragma once

/* A CSV file as people bring it: any of three separators, any line ending, perhaps a title. */

#include "harness/core/base/units.h"
#include "harness/core/store/table.h"

#define CSV_FILE_LIMIT (64 * MIB)
#define CSV_CELL_LIMIT (64 * KIB)
enum { CSV_COLUMN_LIMIT = 256, CSV_ROW_LIMIT = 200000 };

/* A table, with what is needed to say where in its file a fault lies. */
struct csv {
    char *path;
    struct table table;
    size_t *lines;
    char separator;
    /* No line break follows the last row. The file may be cut off, though some programs always save
     * so. */
    bool ends_abruptly;
};

/* The header is the first line with two of the `required` names, and must then have them all.
 * Names come back in lower case, and cells trimmed. Free `csv` whatever the outcome. */
bool csv_read(const char *path, struct words required, size_t row_limit, struct csv *csv,
              struct error *error);
void csv_release(struct csv *csv);

PRINTF_LIKE(4)
bool csv_fail(const struct csv *csv, size_t row, struct error *error, const char *format, ...);
