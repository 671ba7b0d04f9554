/* Timing with CUDA events. */

#include "harness/suite/gpu/runtime.h"

/* Long enough for the host to queue an event, a kernel and an event behind it. */
static const uint64_t HEAD_START_CYCLES = 50000;

bool gpu_start_timer(struct error *error)
{
    return gpu_spin(HEAD_START_CYCLES, error) &&
           cuda_ok(cudaEventRecord(open_card.start, open_card.streams[0]), "starting the timer",
                   error);
}

bool gpu_stop_timer(double *time_us, struct error *error)
{
    const char *doing = "waiting for the GPU";
    float time_ms = 0;
    const bool ok =
        cuda_ok(cudaEventRecord(open_card.stop, open_card.streams[0]), doing, error) &&
        cuda_ok(cudaEventSynchronize(open_card.stop), doing, error) &&
        cuda_ok(cudaEventElapsedTime(&time_ms, open_card.start, open_card.stop), doing, error);
    *time_us = (double)time_ms * 1e3;
    return ok;
}
