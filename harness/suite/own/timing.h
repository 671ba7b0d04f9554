#pragma once

#include "harness/suite/own/arrays.h"

/* Measures a user's work, and leaves the arrays as one run of it makes them from their first
 * contents. A run that takes longer than the limit ends the process's measuring. */
void own_time(struct trial *trial, struct arrays *arrays, const struct warpgauge_timing *timing,
              double limit_seconds);
