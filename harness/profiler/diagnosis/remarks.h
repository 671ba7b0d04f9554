#pragma once

#include "harness/profiler/rules/findings.h"

/* Says what limits the diagnosis. */
void add_remarks(struct diagnosis *diagnosis, const struct run *prices, const struct rates *rates);
