#pragma once

#include "harness/analysis/figures/figure.h"
#include "harness/core/base/error.h"

#include <stdio.h>

/* Writes any text as a gnuplot string that means just that text. */
void gnuplot_print_string(const char *text, FILE *stream);

/* Runs gnuplot on each figure's STEM.job in the folder, several at a time and without a shell. Its
 * standard output becomes the figure's bytes, and its standard error the log. */
bool gnuplot_run(const char *folder, struct figures figures, struct error *error);
