#pragma once

#include "harness/suite/trial/trial_state.h"

/* Verifies the work, times it until its result is known, and fills the row. */
void sample_until_known(struct trial *trial, const struct measurement *measurement);
