/* The starts of new programs, which the points of a run share. */

#include "harness/suite/trial/trial_state.h"

struct program_starts trial_program_starts(struct trial *trial)
{
    struct device_context *device = trial->device;
    const unsigned variant = ONLY(trial->row->point.variant);
    /* A point that asks twice is being timed again, because something disturbed these starts. */
    if (device->start_users & variant)
        device->start_count = device->start_users = 0;
    device->start_users |= variant;
    const size_t wanted = trial->sampling.once || trial->sampling.quick ? 1 : PROGRAM_STARTS;
    for (; device->start_count < wanted; device->start_count++) {
        const bool ok = gpu_start_program(trial_seed(trial), &device->starts[device->start_count],
                                          &trial->error);
        /* A signal from the terminal also ends the new program, which is no failure of it. */
        trial_stop_if_interrupted(trial);
        trial_require(trial, ok);
    }
    return (struct program_starts){device->starts, device->start_count, gpu_own_driver_start_us()};
}
