#pragma once

/* The host's side of the recurrence in kernels/common/advance.h. */

#include "harness/suite/experiment.h"
#include "kernels/common/advance.h"

/* A recurrence whose period is 2^32, so that a step too many or too few changes every word. */
struct recurrence recurrence_of(uint32_t steps);

/* A check that `out` holds the pattern of words from `seed`, each advanced by `steps` steps. */
struct check advanced_check(struct trial *trial, uint32_t *out, size_t words, uint32_t seed,
                            uint32_t steps);

void queue_advance(struct trial *trial, struct advance_args args, unsigned stream);

/* Skips the point if one launch of `steps` steps on `words` words would last too long. */
void limit_advance(struct trial *trial, size_t words, uint32_t steps);
