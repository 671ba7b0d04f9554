#pragma once

#include "harness/suite/points/point_table.h"

/* A fit sees only the medians of its points, and not how well those are known. This repeats the fit
 * many times, with every point drawn at random from its interval. It then widens the intervals of
 * the constants from `first` on to hold all the outcomes. */
void intervals_widen(const struct point_table *table, const struct card *card,
                     struct constants *constants, size_t first);
