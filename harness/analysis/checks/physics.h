#pragma once

#include "harness/analysis/checks/checklist.h"

/* What to look at when the memory is slow. */
extern const char DRAM_ADVICE[];

/* Checks a card against its own theoretical peaks and stated maxima. The run's points need not have
 * been read. */
void check_physics(const struct run *run, const struct constants *constants,
                   struct checklist *checklist);
