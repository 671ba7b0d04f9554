#pragma once

/* What gnuplot reads: not the user's files, but what the reader made of them. */

#include "harness/core/store/runs.h"

/* Writes the runs into the folders 1, 2, ... of `folder`. */
bool plot_data_write(struct runs runs, struct words experiments, const char *folder,
                     struct error *error);

/* Text cut down to what is harmless in a data file, a word list or a command. The caller frees it.
 */
char *plot_word(const char *text);
