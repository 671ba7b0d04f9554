#pragma once

/* Where latencies leave one level for the next. A knee is NO_ESTIMATE for a curve that has no such
 * place, and has the measured points on either side as its interval. */

#include "harness/suite/experiment.h"

/* Where the curve last rises through a level, interpolated on a logarithmic x axis. */
struct estimate knee_crossing(struct series curve, double level);

/* Where the curve has climbed `share` of the way from its first point to its last. It must rise by
 * half or more in all, and be flat at its end. */
struct estimate knee_of_climb(struct series curve, double share);

/* The last point of the curve's first plateau, if all later points stand clear of that plateau.
 * It finds a small step, and neither noise nor a steady drift. */
struct estimate knee_after_plateau(struct series curve);

/* Where a level curve begins to climb for good. Its last point before that may be raised. */
struct estimate knee_of_ramp(struct series curve);

/* The last point before the curve's `nth` step, counted from 0. A step leads from a plateau to one
 * that is half as high again, within a doubling of x. The plateau may be uneven by a quarter. */
struct estimate knee_of_step(struct series curve, unsigned nth);

struct two_groups {
    double lower_mean, upper_mean, upper_share;
};

/* Sorts the values. All NAN, unless a clear gap parts them into groups of a tenth or more. */
struct two_groups two_groups_of(double *values, size_t count);
