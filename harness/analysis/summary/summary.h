#pragma once

/* What a person should know of a run, from its tables: `run` and `show` print the same. */

#include "harness/core/store/run.h"

#include <stdio.h>

/* One line on the card. The caller frees it. */
char *run_card_line(const struct run *run);

/* A run of few experiments always lists its constants, and one of few points those too. */
void summary_print(const struct run *run, bool every_constant, FILE *stream);
