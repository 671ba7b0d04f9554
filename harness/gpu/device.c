/* Finding, describing, opening and closing a card. */

#include "harness/base/memory.h"
#include "harness/base/stats.h"
#include "harness/gpu/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct open_card open_card;

struct gpu_versions gpu_versions(void)
{
    struct gpu_versions versions = {.runtime = CUDART_VERSION};
    cudaDriverGetVersion(&versions.driver);
    return versions;
}

bool gpu_count(unsigned *count, struct error *error)
{
    int found = 0;
    const cudaError_t status = cudaGetDeviceCount(&found);
    *count = status == cudaSuccess ? (unsigned)found : 0;
    return cuda_ok(status == cudaSuccess && found == 0 ? cudaErrorNoDevice : status,
                   "looking for a GPU", error);
}

/* Zero where the driver does not know the attribute. */
static int attribute(enum cudaDeviceAttr which, unsigned index)
{
    int value = 0;
    if (cudaDeviceGetAttribute(&value, which, (int)index) != cudaSuccess)
        cudaGetLastError();
    return value;
}

static double figure(enum cudaDeviceAttr which, unsigned index)
{
    const int value = attribute(which, index);
    return value > 0 ? value : NO_VALUE;
}

static void write_uuid(const cudaUUID_t *uuid, struct card *card)
{
    char *at = stpcpy(card->uuid, card->mig ? "MIG" : "GPU");
    for (size_t i = 0; i < sizeof uuid->bytes; i++) {
        const bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        at += sprintf(at, "%s%02x", starts_group ? "-" : "", (unsigned char)uuid->bytes[i]);
    }
}

static bool served_by_mps(unsigned index)
{
#if CUDART_VERSION >= 12030
    return attribute(cudaDevAttrMpsEnabled, index);
#else
    (void)index;
    return getenv("CUDA_MPS_PIPE_DIRECTORY") != NULL;
#endif
}

bool gpu_describe(unsigned index, struct card *card, struct error *error)
{
    struct cudaDeviceProp properties;
    if (!cuda_ok(cudaGetDeviceProperties(&properties, (int)index), "describing the GPU", error))
        return false;
    *card = (struct card){
        .architecture = (unsigned)(properties.major * 10 + properties.minor),
        .sm_count = (unsigned)properties.multiProcessorCount,
        .max_threads_per_block = (unsigned)properties.maxThreadsPerBlock,
        .max_threads_per_sm = (unsigned)properties.maxThreadsPerMultiProcessor,
        .max_blocks_per_sm = (unsigned)properties.maxBlocksPerMultiProcessor,
        .registers_per_sm = (unsigned)properties.regsPerMultiprocessor,
        .copy_engines = (unsigned)properties.asyncEngineCount,
        .shared_bytes_per_sm = properties.sharedMemPerMultiprocessor,
        .max_shared_bytes_per_block =
            properties.sharedMemPerBlockOptin > properties.sharedMemPerBlock
                ? properties.sharedMemPerBlockOptin
                : properties.sharedMemPerBlock,
        .reserved_shared_bytes_per_block = properties.reservedSharedMemPerBlock,
        .l2_bytes = (size_t)properties.l2CacheSize,
        .memory_bytes = properties.totalGlobalMem,
        .sm_mhz = figure(cudaDevAttrClockRate, index) / 1e3,
        .memory_mhz = figure(cudaDevAttrMemoryClockRate, index) / 1e3,
        .memory_bus_bits = figure(cudaDevAttrGlobalMemoryBusWidth, index),
        .ecc = properties.ECCEnabled,
        .integrated = properties.integrated,
        .watchdog = attribute(cudaDevAttrKernelExecTimeout, index),
        .maps_host_memory = properties.canMapHostMemory && properties.unifiedAddressing,
        .mig = strstr(properties.name, " MIG ") != NULL,
        .mps = served_by_mps(index),
    };
    snprintf(card->name, sizeof card->name, "%s", properties.name);
    snprintf(card->pci_address, sizeof card->pci_address, "%04x:%02x:%02x.0",
             (unsigned)properties.pciDomainID, (unsigned)properties.pciBusID,
             (unsigned)properties.pciDeviceID);
    write_uuid(&properties.uuid, card);
    return true;
}

static bool create_queues(struct error *error)
{
    const char *doing = "opening the GPU";
    for (size_t i = 0; i < GPU_STREAMS; i++)
        if (!cuda_ok(cudaStreamCreateWithFlags(&open_card.streams[i], cudaStreamNonBlocking), doing,
                     error))
            return false;
    return cuda_ok(cudaEventCreate(&open_card.start), doing, error) &&
           cuda_ok(cudaEventCreate(&open_card.stop), doing, error) &&
           cuda_ok(cudaEventCreateWithFlags(&open_card.order, cudaEventDisableTiming), doing,
                   error) &&
           cuda_ok(cudaMalloc(&open_card.mailbox, MAILBOX_BYTES), doing, error);
}

bool gpu_open(unsigned index, struct error *error)
{
    open_card = (struct open_card){.index = index};
    /* Spinning, because a host thread that sleeps while it waits adds its wake-up to every time.
     * The first launch finds a missing kernel image here, once, and not at every point. */
    return gpu_describe(index, &open_card.card, error) &&
           cuda_ok(cudaSetDevice((int)index), "opening the GPU", error) &&
           cuda_ok(cudaSetDeviceFlags(cudaDeviceScheduleSpin), "opening the GPU", error) &&
           create_queues(error) && gpu_spin(0, error) && gpu_wait(0, error);
}

void gpu_close(void)
{
    cudaDeviceReset();
    open_card = (struct open_card){0};
}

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
