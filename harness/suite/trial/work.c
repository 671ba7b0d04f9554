#include "harness/suite/trial/work.h"

#include "harness/core/base/clock.h"

void work_run(struct trial *trial, const struct measurement *measurement)
{
    if (measurement->launch)
        trial_launch(trial, measurement->launch);
    else if (measurement->work)
        measurement->work(trial, measurement->context);
    else
        trial_require(trial, fail(&trial->error, "the experiment gives nothing to time"));
}

void work_prepare(struct trial *trial, const struct measurement *measurement)
{
    trial_stop_if_interrupted(trial);
    if (measurement->prepare)
        measurement->prepare(trial, measurement->context);
}

double work_time_us(struct trial *trial, const struct measurement *measurement)
{
    work_prepare(trial, measurement);
    double time_us = 0;
    if (measurement->timer == TIMER_HOST) {
        const double start = clock_seconds();
        work_run(trial, measurement);
        time_us = (clock_seconds() - start) * 1e6;
        trial_require(trial, gpu_wait_for_all(&trial->error));
    } else {
        trial_require(trial, gpu_start_timer(&trial->error));
        work_run(trial, measurement);
        trial_require(trial, gpu_stop_timer(&time_us, &trial->error));
    }
    return time_us;
}

void work_outlast_wiping(struct trial *trial)
{
    /* The end of the wiping is lost in a median of times, but would show in a count of bytes. */
    const double times_a_fill = trial->reading ? 16 : 8, longest_us = 50e3, assumed_mhz = 1500;
    const struct device_context *device = trial->device;
    const double wait_us =
        times_a_fill * (double)trial->buffers->released_bytes / device->fill_gb_per_s / 1e3;
    trial->buffers->released_bytes = 0;
    if (wait_us > 100 && !trial->sampling.once)
        trial_require(
            trial, gpu_spin((uint64_t)(fmin(wait_us, longest_us) * assumed_mhz), &trial->error) &&
                       gpu_wait(0, &trial->error));
}
