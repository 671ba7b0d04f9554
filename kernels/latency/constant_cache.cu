/* Threads follow offsets through a table in constant memory, or through a copy in global memory. */

#include "kernels/common/device.cuh"
#include "kernels/latency/constant_cache.h"

template <unsigned LINES>
struct ring_table {
    uint32_t next_offsets[LINES][CONSTANT_RINGS];
};

template <unsigned LINES>
static constexpr ring_table<LINES> linked_rings()
{
    constexpr unsigned ring_lines[CONSTANT_RINGS] = {CONSTANT_RING_LINES};
    ring_table<LINES> table = {};
    for (unsigned ring = 0; ring < CONSTANT_RINGS; ring++)
        for (unsigned line = 0; line < ring_lines[ring] && line < LINES; line++)
            table.next_offsets[line][ring] =
                (line + 1) % ring_lines[ring] * CONSTANT_LINE_BYTES + ring * sizeof(uint32_t);
    return table;
}

__constant__ auto constant_rings = linked_rings<CONSTANT_TABLE_BYTES / CONSTANT_LINE_BYTES>();
__device__ auto global_rings = linked_rings<CONSTANT_SMALL_LINES>();

template <bool FROM_GLOBAL>
static __device__ __forceinline__ uint32_t follow(uint32_t offset)
{
    return FROM_GLOBAL ? __ldg((const uint32_t *)((const char *)&global_rings + offset))
                       : *(const uint32_t *)((const char *)&constant_rings + offset);
}

template <bool FROM_GLOBAL>
__global__ void constant_cache_chase(const constant_cache_args args)
{
    const uint32_t address = threadIdx.x % WARP_LANES % args.addresses;
    uint32_t offset = address % CONSTANT_SMALL_LINES * CONSTANT_LINE_BYTES +
                      (args.ring + address / CONSTANT_SMALL_LINES) * sizeof(uint32_t);
    uint64_t start = 0;
#pragma unroll 1
    for (unsigned pass = 0; pass < CONSTANT_PASSES; pass++) {
        start = read_clock_after_block();
#pragma unroll 1
        for (unsigned step = 0; step < CONSTANT_STEPS; step += CONSTANT_UNROLLED) {
#pragma unroll
            for (unsigned i = 0; i < CONSTANT_UNROLLED; i++)
                offset = follow<FROM_GLOBAL>(offset);
        }
        /* The store needs the last load, so the clock is not read before that has come back. */
        args.reached_offsets[threadIdx.x] = offset;
    }
    const uint64_t end = read_clock_after_block();
    if (threadIdx.x == 0)
        *args.cycles = end - start;
}

const void *constant_cache_kernel(bool from_global)
{
    return from_global ? (const void *)constant_cache_chase<true>
                       : (const void *)constant_cache_chase<false>;
}
