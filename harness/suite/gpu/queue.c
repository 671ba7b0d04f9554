/* Queuing copies and graphs on the open card. */

#include "harness/suite/gpu/runtime.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define HAVE_NVTX
#endif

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

void gpu_use_default_stream(bool uses)
{
    static cudaStream_t set_aside;
    if (uses)
        set_aside = open_card.streams[0];
    open_card.streams[0] = uses ? cudaStreamLegacy : set_aside;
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
