#pragma once

/* The summary of a user's own experiment, whose points are choices to pick from. */

#include "harness/core/store/run.h"

#include <stdio.h>

void own_print_points(const struct run *run, const struct points *points, FILE *stream);
/* Names the best point, and those that tie with it. NULL with fewer than two to choose from. The
 * caller frees it. */
char *own_describe_best(const struct run *run, const char *experiment);
