#pragma once

#include "harness/core/base/stats.h"

#include <stdbool.h>

struct line {
    struct estimate intercept, slope;
};

/* Least squares, with intervals from the residuals. NAN below three points, or if all x are equal.
 */
struct line fit_line(const double *x, const double *y, size_t count);
double line_at(struct line line, double x);

/* Two lines that part after the point x[last_before]. */
struct knee {
    bool found;
    size_t last_before;
    struct line before, after;
};

/* Looks for a point, in ascending x, after which the slope is at least `steeper` times what it was.
 * Where there is none, `before` is the line through all points. */
struct knee fit_knee(const double *x, const double *y, size_t count, double steeper);
