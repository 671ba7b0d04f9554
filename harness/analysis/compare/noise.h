#pragma once

/* How far sound runs of one card model differ. docs/compare.md gives the rule and its reasons. */

#include "harness/core/store/run.h"

/* A run's constants, each with the spread that the run itself gave cause to expect. */
struct constants run_figures(const struct run *run);

/* The share by which the larger of two sound runs' figures may exceed the smaller, beyond their own
 * intervals. */
double noise_between_runs(const struct constant *figure);
/* What the timer alone can add to a short point, as a share of it; or NAN. */
double noise_of_timer(const struct table *points, size_t row);

/* Of a figure from run_figures: it is a rate of the link, which its run did not have to itself. */
bool was_on_shared_link(const struct constant *figure);
