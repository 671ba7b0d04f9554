#pragma once

/* Release 1.0 left throttled and failed points out of its index, and parsing every point to find
 * them takes twenty times as long as the rest of the run. A file that is still as that release
 * wrote it can be skimmed. */

#include "harness/core/model/doubt.h"

#include <stddef.h>

/* What an experiment's points say of the run. */
struct troubles {
    doubt_set doubts;
    size_t failed_points;
};

/* False for a file in any other form, which must then be read in full. */
bool skim_points(const char *path, struct troubles *troubles);
