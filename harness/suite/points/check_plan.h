#pragma once

#include "harness/suite/points/plan.h"

/* No point is begun later than this after the start, so that even the long load ends within 10 s.
 */
#define CHECK_DEADLINE_SECONDS 7.5

/* The few points that `warpgauge check` needs. */
bool check_plan_make(struct suite suite, struct plan *plan, struct error *error);
