/* One thread follows pointers that lie a chosen stride apart. */

#include "kernels/common/device.cuh"
#include "kernels/latency/granularity.h"

static __device__ __forceinline__ uint64_t address_at(const granularity_args &args,
                                                      uint32_t position)
{
    return (uint64_t)args.ring.base + granularity_offset(&args, position);
}

__global__ void granularity_link(const granularity_args args)
{
    const uint32_t position = (uint32_t)grid_thread();
    if (position < args.ring.nodes)
        *(uint64_t *)address_at(args, position) = address_at(args, position + 1);
}

/* The read-only path is the one that every architecture caches in L1. */
template <bool THROUGH_L1>
static __device__ __forceinline__ uint64_t follow(uint64_t node)
{
    if (THROUGH_L1)
        asm volatile("ld.global.nc.u64 %0, [%0];" : "+l"(node)::"memory");
    else
        asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(node)::"memory");
    return node;
}

template <granularity_walk WALK>
__global__ void __launch_bounds__(GRANULARITY_THREADS)
    granularity_chase(const granularity_args args)
{
    /* Several warps would race, and leave other nodes in a full L1 each time. */
    if (threadIdx.x >= WARP_LANES)
        return;
    uint32_t sum = 0;
#pragma unroll 1
    for (uint32_t position = threadIdx.x; position < args.warmed; position += WARP_LANES)
        sum += (uint32_t)follow<WALK == GRANULARITY_SCATTERED>(address_at(args, position));
    args.warm_sums[threadIdx.x] = sum;
    __syncwarp();
    if (threadIdx.x != 0)
        return;

    uint64_t node = address_at(args, 0);
    const uint64_t start = read_clock();
#pragma unroll 1
    for (uint32_t step = 0; step < args.steps; step += GRANULARITY_UNROLLED) {
#pragma unroll
        for (unsigned i = 0; i < GRANULARITY_UNROLLED; i++)
            node = follow<WALK != GRANULARITY_PAGES>(node);
    }
    /* The store needs the last load, so the clock is not read before that has come back. */
    *args.reached_offset = (uint32_t)((node - (uint64_t)args.ring.base) / sizeof(void *));
    *args.cycles = read_clock() - start;
}

const void *granularity_link_kernel(void)
{
    return (const void *)granularity_link;
}

const void *granularity_chase_kernel(granularity_walk walk)
{
    static const void *const kernels[] = {
        (const void *)granularity_chase<GRANULARITY_IN_ORDER>,
        (const void *)granularity_chase<GRANULARITY_SCATTERED>,
        (const void *)granularity_chase<GRANULARITY_PAGES>,
    };
    return kernels[walk];
}
