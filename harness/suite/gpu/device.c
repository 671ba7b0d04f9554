/* Finding and describing a card. */

#include "harness/core/base/clock.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/stats.h"
#include "harness/suite/gpu/new_program.h"
#include "harness/suite/gpu/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double driver_start_us = NO_VALUE;

double gpu_own_driver_start_us(void)
{
    return driver_start_us;
}

/* Every command's first CUDA call, so the driver starts here. */
bool gpu_count(unsigned *count, struct error *error)
{
    int found = 0;
    const double began = clock_seconds();
    const cudaError_t status = cudaGetDeviceCount(&found);
    if (isnan(driver_start_us))
        driver_start_us = (clock_seconds() - began) * 1e6;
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
    *card = (struct card)
    {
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
        .l2_bytes = (size_t)properties.l2CacheSize, .memory_bytes = properties.totalGlobalMem,
        .sm_mhz = figure(cudaDevAttrClockRate, index) / 1e3, .measured_sm_mhz = NO_VALUE,
        .memory_mhz = figure(cudaDevAttrMemoryClockRate, index) / 1e3,
        .memory_bus_bits = figure(cudaDevAttrGlobalMemoryBusWidth, index),
        .ecc = properties.ECCEnabled, .integrated = properties.integrated,
        .watchdog = attribute(cudaDevAttrKernelExecTimeout, index),
        .maps_host_memory = properties.canMapHostMemory && properties.unifiedAddressing,
        .mig = strstr(properties.name, " MIG ") != NULL, .mps = served_by_mps(index),
        .launches_cooperatively = properties.cooperativeLaunch,
#if CUDART_VERSION >= 12020
        .memory_is_numa_node =
            attribute(cudaDevAttrNumaConfig, index) == cudaDeviceNumaConfigNumaNode,
        .memory_numa_node = (unsigned)attribute(cudaDevAttrNumaId, index),
#endif
    };
    snprintf(card->name, sizeof card->name, "%s", properties.name);
    snprintf(card->pci_address, sizeof card->pci_address, "%04x:%02x:%02x.0",
             (unsigned)properties.pciDomainID, (unsigned)properties.pciBusID,
             (unsigned)properties.pciDeviceID);
    write_uuid(&properties.uuid, card);
    return true;
}
