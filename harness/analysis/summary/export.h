#pragma once

/* A run's constants as one table, for a document or a program. */

#include "harness/core/store/run.h"

#include <stdio.h>

void export_csv(const struct run *run, FILE *stream);
/* These two have only the constants of the short summary, unless asked for all. */
void export_markdown(const struct run *run, bool every_constant, FILE *stream);
void export_latex(const struct run *run, bool every_constant, FILE *stream);
