#pragma once

/* A card's ceilings, measured by the suite's own experiments when they are first wanted. */

#include "harness/suite/trial/trial.h"

struct ceiling {
    const char *experiment, *constant;
};

/* The arithmetic "fp32" has the constant fp32_gflop_per_s. */
bool ceiling_find(struct suite suite, const char *arithmetic, struct ceiling *ceiling,
                  struct error *error);

/* These take the trial's buffers, and give NULL where the card has no such ceiling. */
const struct constant *ceiling_of_dram(struct trial *trial, struct suite suite);
const struct constant *ceiling_of_arithmetic(struct trial *trial, struct suite suite,
                                             struct ceiling ceiling);
