/* Queuing work on the open card, and timing it. */

#include "harness/base/units.h"
#include "harness/gpu/runtime.h"

#include <limits.h>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define HAVE_NVTX
#endif

/* Beyond this, static and dynamic together, a kernel must ask for its shared memory. */
static const size_t DEFAULT_SHARED_BYTES = 48 * KIB;

/* Long enough for the host to queue an event, a kernel and an event behind it. */
static const uint64_t HEAD_START_CYCLES = 50000;

static bool allow_shared_memory(const struct launch *launch, size_t static_bytes,
                                struct error *error)
{
    return launch->shared_bytes + static_bytes <= DEFAULT_SHARED_BYTES ||
           cuda_ok(cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                        (int)launch->shared_bytes),
                   "asking for shared memory", error);
}

bool gpu_launch(const struct launch *launch, struct error *error)
{
    if (launch->blocks > INT_MAX)
        return fail(error, "%zu blocks are more than a grid holds", launch->blocks);
    void *args[] = {(void *)launch->args};
    const dim3 grid = {(unsigned)launch->blocks, 1, 1}, block = {launch->threads, 1, 1};
    return allow_shared_memory(launch, 0, error) &&
           cuda_ok(cudaLaunchKernel(launch->kernel, grid, block, args, launch->shared_bytes,
                                    open_card.streams[launch->stream]),
                   "launching a kernel", error);
}

bool gpu_launch_facts(const struct launch *launch, struct launch_facts *facts, struct error *error)
{
    struct cudaFuncAttributes attributes;
    if (!cuda_ok(cudaFuncGetAttributes(&attributes, launch->kernel), "loading a kernel", error))
        return false;
    *facts = (struct launch_facts){(unsigned)attributes.numRegs, 0, attributes.localSizeBytes};
    if (launch->threads > (unsigned)attributes.maxThreadsPerBlock ||
        launch->shared_bytes + attributes.sharedSizeBytes >
            open_card.card.max_shared_bytes_per_block)
        return true;
    int blocks = 0;
    if (!allow_shared_memory(launch, attributes.sharedSizeBytes, error) ||
        !cuda_ok(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                     &blocks, launch->kernel, (int)launch->threads, launch->shared_bytes),
                 "asking for a kernel's occupancy", error))
        return false;
    facts->resident_blocks = (unsigned)blocks;
    return true;
}

bool gpu_copy(void *to, const void *from, size_t bytes, unsigned stream, struct error *error)
{
    return cuda_ok(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, open_card.streams[stream]),
                   "copying", error);
}

bool gpu_set(void *buffer, uint8_t byte, size_t bytes, struct error *error)
{
    return cuda_ok(cudaMemsetAsync(buffer, byte, bytes, open_card.streams[0]), "setting memory",
                   error);
}

bool gpu_order(unsigned first, unsigned then, struct error *error)
{
    const char *doing = "ordering two streams";
    return cuda_ok(cudaEventRecord(open_card.order, open_card.streams[first]), doing, error) &&
           cuda_ok(cudaStreamWaitEvent(open_card.streams[then], open_card.order, 0), doing, error);
}

bool gpu_wait(unsigned stream, struct error *error)
{
    return cuda_ok(cudaStreamSynchronize(open_card.streams[stream]), "waiting for the GPU", error);
}

bool gpu_wait_for_all(struct error *error)
{
    return cuda_ok(cudaDeviceSynchronize(), "waiting for the GPU", error);
}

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

bool gpu_begin_graph(struct error *error)
{
    if (open_card.graph)
        cudaGraphExecDestroy(open_card.graph);
    open_card.graph = NULL;
    open_card.recording =
        cuda_ok(cudaStreamBeginCapture(open_card.streams[0], cudaStreamCaptureModeThreadLocal),
                "recording a graph", error);
    return open_card.recording;
}

bool gpu_end_graph(struct error *error)
{
    const char *doing = "recording a graph";
    cudaGraph_t recorded = NULL;
    open_card.recording = false;
    if (!cuda_ok(cudaStreamEndCapture(open_card.streams[0], &recorded), doing, error))
        return false;
    const bool ok =
        cuda_ok(cudaGraphInstantiateWithFlags(&open_card.graph, recorded, 0), doing, error);
    cudaGraphDestroy(recorded);
    return ok;
}

bool gpu_replay_graph(struct error *error)
{
    return cuda_ok(cudaGraphLaunch(open_card.graph, open_card.streams[0]), "launching a graph",
                   error);
}

void gpu_begin_range(const char *name)
{
#ifdef HAVE_NVTX
    nvtxRangePushA(name);
#else
    (void)name;
#endif
}

void gpu_end_range(void)
{
#ifdef HAVE_NVTX
    nvtxRangePop();
#endif
}
