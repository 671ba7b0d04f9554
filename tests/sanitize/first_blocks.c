/* Linked into a copy of the program for racecheck, which would take hours over whole grids. A
 * hazard in shared memory lies within one block, so the first two show it. The outputs are then
 * partial, and are not held against the point. */

#include "harness/measure/trial.h"
#include "tests/support/wrap.h"

REAL_AND_WRAPPED(void, trial_launch, (struct trial * trial, const struct launch *launch))
{
    struct launch first = *launch;
    first.blocks = first.blocks < 2 ? first.blocks : 2;
    real_trial_launch(trial, &first);
}

REAL_AND_WRAPPED(void, trial_reject, (struct trial * trial, const char *format, ...))
{
    (void)trial, (void)format;
}
