#pragma once

/* How far sound runs of one card model differ. docs/compare.md lists the allowances. */

#include "harness/core/model/constants.h"

/* Sound cards of one model differ by up to 2.6%, in reading L2. No card is called bad for less than
 * this, which still catches a loss of 5%. */
#define LEAST_LOSS_OF_A_BAD_CARD 0.04

/* The share by which the larger of two sound runs' figures may exceed the smaller, beyond their own
 * intervals. */
double noise_between_runs(const struct constant *figure);
