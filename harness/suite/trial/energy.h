#pragma once

#include "harness/suite/trial/trial_state.h"

/* Repeats the work with no gap. Gives the picojoules above idle for each of the measurement's
 * `amount`, and the time of one run. Fills the details power_w, idle_power_w and giga_per_s. */
double energy_sample(struct trial *trial, const struct measurement *measurement, double *run_us);
