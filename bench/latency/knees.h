#pragma once

/* Where a curve of latency rises. Each gives NO_ESTIMATE for a curve that has no such place, and
 * the measured points on either side as its interval. */

#include "harness/suite/experiment.h"

/* Where the curve last rises through a level, interpolated on a logarithmic x axis. */
struct estimate knee_crossing(struct series curve, double level);

/* Where the curve has climbed `share` of the way from its first point to its last. It must rise by
 * half or more in all, and be flat at its end. */
struct estimate knee_of_climb(struct series curve, double share);

/* The last point of the curve's first plateau, if all later points stand clear of that plateau.
 * It finds a small step, and neither noise nor a steady drift. */
struct estimate knee_after_plateau(struct series curve);
