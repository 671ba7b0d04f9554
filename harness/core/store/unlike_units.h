#pragma once

#include "harness/core/store/runs.h"

/* Says which constants, and which experiments' results, two of the runs state in different units.
 * Such figures are never held against each other. */
void tell_of_unlike_units(struct runs runs);
