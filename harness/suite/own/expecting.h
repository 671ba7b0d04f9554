#pragma once

#include "harness/suite/own/arrays.h"

/* Fails the point unless the array agrees with the user's reference. Gives the share of its
 * elements that were compared, in percent: all of them, unless that would take long. */
double own_expect(struct trial *trial, struct warpgauge_array array,
                  struct warpgauge_reference reference);
