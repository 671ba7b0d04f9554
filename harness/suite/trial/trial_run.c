/* A trial from its beginning to its end. */

#include "harness/suite/trial/trial_state.h"

#include <stdlib.h>

static void measure_point(struct trial *trial)
{
    if (setjmp(trial->end))
        return;
    trial_stop_if_interrupted(trial);
    trial->experiment->measure(trial, trial->row->point);
    trial_require(trial, !trial->rejected);
    trial_require(trial, trial->measured || fail(&trial->error, "the experiment measured nothing"));
}

void trial_run(struct trial *trial)
{
    char *name = point_text(trial->experiment, trial->row->point);
    gpu_begin_range(name);
    measure_point(trial);
    struct error late;
    /* A recording that was left open would swallow the work of every later point. */
    if (trial->recording)
        gpu_end_graph(&late);
    /* Nothing may still be running when the next point takes over the buffers. */
    if (trial->outcome != OUTCOME_DEVICE_LOST && !gpu_wait_for_all(&late)) {
        trial->error = late;
        trial->outcome = late.kind == ERROR_DEVICE_LOST ? OUTCOME_DEVICE_LOST : OUTCOME_FAILED;
    }
    trial_end_loans(trial);
    gpu_end_range();
    free(name);
    buffer_cache_end_point(trial->buffers);
    if (trial->unbound)
        host_bind(&trial->device->host, true);
}
