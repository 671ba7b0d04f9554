#pragma once

/* What to fix first in a captured program, and how many seconds that gives back. */

#include "harness/profiler/rules/findings.h"

/* `prices` is the capture's own run. `other` may be NULL: it replaces them if it is of the same
 * model of card, and is otherwise the card for `elsewhere_s`. */
struct diagnosis diagnose(const struct capture *capture, const struct run *prices,
                          const struct run *other);
void diagnosis_free(struct diagnosis *diagnosis);

size_t diagnosis_priced(const struct diagnosis *diagnosis);
