#pragma once

/* The layout of a figure for an experiment that has no script, such as a user's own. The key with
 * the most values runs along x, the variants or else the next key are the curves, and each
 * combination of the other keys is a panel. */

#include "harness/core/base/memory.h"
#include "harness/core/store/runs.h"

/* Sets of rows, each with a condition for gnuplot. */
struct groups {
    struct words titles, conditions;
};

struct sketch {
    const char *result, *x, *x_label, *quantity, *unit;
    /* From the result to that unit. */
    double scale;
    /* Empty unless x is a list of words, which get a bar each. */
    const char *categories;
    /* The base of a logarithmic axis, or 0. */
    unsigned log_x, log_y;
    bool bytes_x;
    struct groups curves, panels;
    struct pool pool;
};

struct sketch sketch_of(struct runs runs, const char *experiment);
void sketch_free(struct sketch *sketch);
