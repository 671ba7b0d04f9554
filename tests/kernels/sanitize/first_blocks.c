/* Linked into a copy of the program for racecheck, which would take hours over whole grids. A
 * hazard in shared memory lies within one block, so the first two show it. The outputs are then
 * partial, and are not held against the point. */

#include "harness/suite/trial/trial.h"
#include "tests/support/wrap.h"

REAL_AND_WRAPPED(void, trial_launch, (struct trial * trial, const struct launch *launch))
{
    struct launch first = *launch;
    const size_t most = first.cluster_blocks > 2 ? first.cluster_blocks : 2;
    first.blocks = first.blocks < most ? first.blocks : most;
    real_trial_launch(trial, &first);
}

REAL_AND_WRAPPED(void, trial_reject, (struct trial * trial, const char *format, ...))
{
    (void)trial, (void)format;
}
