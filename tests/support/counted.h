#pragma once

#include "harness/suite/points/point_table.h"

/* The first point that was timed and chosen for counters, and yet has none; else NULL. */
const struct row *first_uncounted(const struct point_table *table);

/* Whether run.csv's `counters` says that the machine or the toolkit withholds them. Any other
 * reason for their absence is a fault of this program until shown otherwise. */
bool counters_are_withheld(const char *state);
