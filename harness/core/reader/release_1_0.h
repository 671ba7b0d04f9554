#pragma once

/* The one place that knows release 1.0. Its runs have no `doubts`, `subject` and `metric` columns,
 * and only their points show throttling and failures. */

#include "harness/core/store/run.h"

bool needs_migration(const struct run *run);
/* Adds those columns, and the keys of run.csv that sum up the points. Read the points first. */
void migrate(struct run *run);
