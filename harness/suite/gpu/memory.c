/* Device memory and pinned host memory. */

#include "harness/suite/gpu/runtime.h"

bool gpu_free_bytes(size_t *bytes, struct error *error)
{
    size_t total = 0;
    return cuda_ok(cudaMemGetInfo(bytes, &total), "asking for the free memory", error);
}

bool gpu_allocate(enum gpu_memory memory, size_t bytes, void **buffer, struct error *error)
{
    if (memory == GPU_DEVICE_MEMORY)
        return cuda_ok(cudaMalloc(buffer, bytes), "allocating device memory", error);
    const unsigned flags =
        open_card.card.maps_host_memory ? cudaHostAllocMapped : cudaHostAllocDefault;
    if (cuda_ok(cudaHostAlloc(buffer, bytes, flags), "pinning host memory", error))
        return true;
    /* A refusal comes under several codes, according to who refused. */
    if (error->kind == ERROR_FAILED)
        error->kind = ERROR_NO_ROOM;
    return false;
}

void gpu_release(enum gpu_memory memory, void *buffer)
{
    if (memory == GPU_DEVICE_MEMORY)
        cudaFree(buffer);
    else
        cudaFreeHost(buffer);
}
