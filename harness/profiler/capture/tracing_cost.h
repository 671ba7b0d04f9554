#pragma once

/* What tracing adds to the calls of a program. */

#include "harness/profiler/capture/lanes.h"

/* How long a traced launch's call usually takes in this program. */
double tracing_launch_call_s(const struct recording *recording, const enum bearing *bearings);
/* What tracing adds to one call of that site. */
double tracing_cost_s(const struct site *call, double launch_call_s, bool is_python);
