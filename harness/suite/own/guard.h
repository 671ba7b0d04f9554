#pragma once

/* A user's code may crash, call exit or never return. The guard then takes this thread back, so
 * that the points before it can be saved. The GPU must not be called afterwards, and the process
 * must end by _exit. */

#include "harness/core/base/error.h"

bool guard_run(void (*work)(void), struct error *error);
/* From now on, the work has so long to call this again. `doing` completes "... took over 10 s". */
void guard_allow(double seconds, const char *doing);
