#pragma once

#include "harness/analysis/compare/gate.h"
#include "harness/analysis/fleet/fleet.h"

/* Passes every member through the gate. Fails if the gate stops nothing but cannot judge the fleet,
 * as when a run must be measured again. */
bool fleet_pass_gate(const struct fleet *fleet, struct gate *gate, struct error *error);
