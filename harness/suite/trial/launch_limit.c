/* No point may keep launching a kernel that lasts long enough to trouble a display's watchdog. */

#include "harness/suite/trial/work.h"

/* A first launch also loads its kernel, which does not take this long. */
static const double BEYOND_DOUBT_US = 1e6;

void trial_limit_run(struct trial *trial, const struct measurement *measurement, double time_us)
{
    if (time_us <= LAUNCH_LIMIT_US || trial->sampling.once)
        return;
    if (measurement->launch && time_us > BEYOND_DOUBT_US)
        trial_limit_launch(trial, time_us);
    work_prepare(trial, measurement);
    trial->rehearsal = trial_scratch(trial, sizeof *trial->rehearsal);
    work_run(trial, measurement);
    trial->rehearsal = NULL;
    trial_require(trial, gpu_wait_for_all(&trial->error));
}
