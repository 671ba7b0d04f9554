#pragma once

#include "harness/core/store/run.h"

#include <criterion/criterion.h>

/* Runs the quick sweep of these experiments, separated by spaces, on the first GPU. Asserts that
 * every kernel matched its reference, that every counted point was counted unless the machine
 * withholds counters, and that every counter matched its claim. Skips where there is no GPU.
 * The run lasts until the next call. */
const struct run *measured_on_gpu(const char *experiments);

/* Both fail the test where the run has no such thing. `keys` is like "variant=load stride=2". */
double constant_of(const struct run *run, const char *name);
double cell_of(const struct run *run, const char *experiment, const char *keys, const char *column);

/* A number of run.csv, or NAN where the driver did not tell. */
double figure_of_card(const struct run *run, const char *key);
