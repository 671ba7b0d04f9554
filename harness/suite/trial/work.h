#pragma once

/* One run of what a measurement times. */

#include "harness/suite/trial/trial_state.h"

void work_prepare(struct trial *trial, const struct measurement *measurement);
void work_run(struct trial *trial, const struct measurement *measurement);
/* Does work_prepare and work_run, and times the latter by events or by the host's clock. */
double work_time_us(struct trial *trial, const struct measurement *measurement);

/* The driver wipes freed memory in the background, which takes bandwidth from whatever is measured
 * meanwhile. It cannot be waited for, so the wait is sized by the card's own speed at writing. */
void work_outlast_wiping(struct trial *trial);
