/* Launching a kernel, and asking what a launch needs of an SM. */

#include "harness/core/base/units.h"
#include "harness/suite/gpu/runtime.h"

#include <limits.h>

/* Beyond this, static and dynamic together, a kernel must ask for its shared memory. */
static const size_t DEFAULT_SHARED_BYTES = 48 * KIB;

static bool allow_shared_memory(const struct launch *launch, size_t static_bytes,
                                struct error *error)
{
    return launch->shared_bytes + static_bytes <= DEFAULT_SHARED_BYTES ||
           cuda_ok(cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                        (int)launch->shared_bytes),
                   "asking for shared memory", error);
}

enum { MOST_ATTRIBUTES = 3 };

static cudaLaunchConfig_t configure(const struct launch *launch,
                                    cudaLaunchAttribute attributes[MOST_ATTRIBUTES])
{
    cudaLaunchConfig_t config = {
        .gridDim = {(unsigned)launch->blocks, launch->blocks_y ? launch->blocks_y : 1, 1},
        .blockDim = {launch->threads, launch->threads_y ? launch->threads_y : 1, 1},
        .dynamicSmemBytes = launch->shared_bytes,
        .stream = open_card.streams[launch->stream],
        .attrs = attributes,
    };
    if (launch->cooperative)
        attributes[config.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
    if (launch->cluster_blocks > 0)
        attributes[config.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeClusterDimension,
                                  .val.clusterDim = {launch->cluster_blocks, 1, 1}};
    if (launch->dependent)
        attributes[config.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                  .val.programmaticStreamSerializationAllowed = 1};
    return config;
}

bool gpu_launch(const struct launch *launch, struct error *error)
{
    if (launch->blocks > INT_MAX)
        return fail(error, "%zu blocks are more than a grid holds", launch->blocks);
    if (!allow_shared_memory(launch, 0, error))
        return false;
    void *args[] = {(void *)launch->args};
    cudaLaunchAttribute attributes[MOST_ATTRIBUTES];
    const cudaLaunchConfig_t config = configure(launch, attributes);
    /* A plain launch takes the call that <<<...>>> makes, since its cost is among the results. */
    return cuda_ok(config.numAttrs > 0
                       ? cudaLaunchKernelExC(&config, launch->kernel, args)
                       : cudaLaunchKernel(launch->kernel, config.gridDim, config.blockDim, args,
                                          config.dynamicSmemBytes, config.stream),
                   "launching a kernel", error);
}

/* A cluster lies within one group of SMs, so some SMs may be left over. */
static bool count_cluster_blocks(const struct launch *launch, size_t *blocks, struct error *error)
{
    struct launch one_cluster = *launch;
    one_cluster.blocks = launch->cluster_blocks;
    cudaLaunchAttribute attributes[MOST_ATTRIBUTES];
    const cudaLaunchConfig_t config = configure(&one_cluster, attributes);
    int clusters = 0;
    const bool ok = cuda_ok(cudaOccupancyMaxActiveClusters(&clusters, launch->kernel, &config),
                            "asking for a cluster's occupancy", error);
    *blocks = (size_t)clusters * launch->cluster_blocks;
    return ok;
}

bool gpu_launch_resources(const struct launch *launch, struct launch_resources *resources,
                          struct error *error)
{
    struct cudaFuncAttributes attributes;
    if (!cuda_ok(cudaFuncGetAttributes(&attributes, launch->kernel), "loading a kernel", error))
        return false;
    *resources = (struct launch_resources){.registers = (unsigned)attributes.numRegs,
                                           .local_bytes = attributes.localSizeBytes};
    if (launch_block_threads(launch) > (unsigned)attributes.maxThreadsPerBlock ||
        launch->shared_bytes + attributes.sharedSizeBytes >
            open_card.card.max_shared_bytes_per_block)
        return true;
    int blocks = 0;
    if (!allow_shared_memory(launch, attributes.sharedSizeBytes, error) ||
        !cuda_ok(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, launch->kernel,
                                                               (int)launch_block_threads(launch),
                                                               launch->shared_bytes),
                 "asking for a kernel's occupancy", error))
        return false;
    resources->resident_blocks = (unsigned)blocks;
    resources->wave_blocks = (size_t)blocks * open_card.card.sm_count;
    return launch->cluster_blocks == 0 ||
           count_cluster_blocks(launch, &resources->wave_blocks, error);
}
