#pragma once

/* Putting the cells of a file that was read back into the form in which they were written. */

#include "harness/core/reader/csv_read.h"

/* Rewrites the numbers in those of the columns that the file has. A file's decimal mark is a point
 * or a comma throughout: anything that might be a thousands separator is refused. */
bool cells_as_numbers(struct csv *csv, struct words columns, struct error *error);

/* Like cells_as_numbers, for a file of key,value rows whose numbers are the values of those
 * keys. */
bool values_as_numbers(struct csv *csv, struct words keys, struct error *error);

/* Refuses a size that a spreadsheet has rounded, such as 1.07E+09. Call it before the above. */
bool cells_check_sizes(const struct csv *csv, const char *column, struct error *error);

/* Puts the cells in lower case. */
void cells_as_words(struct csv *csv, const char *column);

/* Puts the cells in lower case, and refuses one that cannot be a file's or a column's name. */
bool cells_as_names(struct csv *csv, const char *column, struct error *error);

/* Sorts the rows by their keys, and refuses two that have the same. */
bool rows_sort(struct csv *csv, struct words keys, const char *what_a_row_is, struct error *error);
