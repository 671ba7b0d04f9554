#pragma once

/* Written without libcsv, which GPU nodes often lack. */

#include "harness/core/store/table.h"

#include <stdio.h>

void csv_print(const struct table *table, FILE *stream);
bool csv_save(const struct table *table, const char *path, struct error *error);

/* Whether a spreadsheet would run the text as a formula, once any leading apostrophes are gone.
 * Such a text is written with one apostrophe more, and read back with one fewer. */
bool csv_needs_apostrophe(const char *text);
