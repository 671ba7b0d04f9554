#pragma once

/* The three sets of rules. Each adds its findings, and gives the seconds that its cures save
 * together. */

#include "harness/profiler/rules/findings.h"

struct estimate judge_kernels(struct diagnosis *diagnosis, const struct rates *rates);
struct estimate judge_copies(struct diagnosis *diagnosis, const struct rates *rates);
/* `busy_s` is the card's work once the other cures are made, behind which the host's can hide. */
struct estimate judge_gaps(struct diagnosis *diagnosis, const struct rates *rates, double busy_s);
