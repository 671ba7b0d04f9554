#pragma once

#include "harness/analysis/fleet/fleet.h"

/* One HTML file for a judged fleet: the bad cards, each ceiling's spread, and each card's history.
 */
bool fleet_page_write(const struct fleet *fleet, const char *path, struct error *error);
