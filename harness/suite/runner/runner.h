#pragma once

/* One run on one card: timing, fitting, counting, and the files as they become ready. */

#include "harness/suite/machine/device_context.h"
#include "harness/suite/points/plan.h"
#include "harness/suite/points/run_options.h"

/* Fills `run` with whatever was measured, also on failure; it has a folder if anything was written.
 * A failed point is a failure. An interrupt is not: see interrupt_signal. */
bool runner_run(struct plan *plan, const struct run_options *options, struct run *run,
                struct error *error);
