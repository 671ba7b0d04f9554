#pragma once

#include "harness/analysis/pages/matched_points.h"

#include <stdio.h>

/* The report's part on what an experiment's counters read, and whether they bore it out. */
void counter_tables_print(FILE *page, const struct matched_points *matched);
