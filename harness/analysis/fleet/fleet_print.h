#pragma once

#include "harness/analysis/compare/comparison_print.h"
#include "harness/analysis/fleet/fleet.h"

/* A table has each outlier once. CSV has all that deviates, with the group's value as baseline. */
void fleet_print(const struct fleet *fleet, enum text_format format);
