#pragma once

/* A block brings tiles from DRAM into a ring of stages in shared memory, and sums each. The loop is
 * the same for all methods: wait for the oldest stage, use it, and start to fill it again.
 *
 * A method is a filler. Its start() asks for the block's next tile, and after its finish() a
 * barrier makes that tile visible to the block. At the end of the array start() is still called,
 * but not `wanted`. */

#include "kernels/common/device.cuh"
#include "kernels/occupancy/async_copy.h"

/* The copy engine needs the map's own address, not that of a thread's copy. */
#if __CUDA_ARCH__ >= 900
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif

/* For GeForce Blackwell, a copy that could go to another block compiles to a call with a stack.
 * Toolkits before Blackwell's know no other kind. */
#if __CUDA_ARCH__ >= 1000
#define OWN_SHARED "shared::cta"
#else
#define OWN_SHARED "shared::cluster"
#endif

__device__ __forceinline__ uint32_t shared_address(const void *pointer)
{
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

/* What the copy engine's fillers share, from compute capability 9.0. One thread asks for a tile,
 * and each stage has a barrier that counts the bytes in. */
template <unsigned STAGES, unsigned TILE_BYTES>
struct engine_filler {
    static constexpr bool EXISTS = true;
    uint32_t barriers;

    __device__ engine_filler()
    {
        __shared__ uint64_t storage[STAGES];
        barriers = shared_address(storage);
        if (threadIdx.x < STAGES)
            asm volatile("mbarrier.init.shared.b64 [%0], 1;\n"
                         "fence.proxy.async.shared::cta;" ::"r"(barrier(threadIdx.x))
                         : "memory");
        __syncthreads();
    }

    __device__ uint32_t barrier(unsigned stage) const
    {
        return barriers + stage * (uint32_t)sizeof(uint64_t);
    }

    __device__ void expect_tile(unsigned stage)
    {
        asm volatile("{ .reg .b64 state; mbarrier.arrive.expect_tx.shared.b64 state, [%0], %1; }"
                     :
                     : "r"(barrier(stage)), "n"(TILE_BYTES)
                     : "memory");
    }

    __device__ void finish(unsigned stage, uint4 *, unsigned lap)
    {
        constexpr unsigned MOST_TRIES = 1U << 20;
        uint32_t arrived = 0;
#pragma unroll 1
        for (unsigned tries = 0; !arrived; tries++) {
            /* A copy that never ends is a fault, and must not hang the card. */
            if (tries == MOST_TRIES)
                __trap();
            asm volatile("{ .reg .pred done;\n"
                         "mbarrier.try_wait.parity.shared.b64 done, [%1], %2;\n"
                         "selp.u32 %0, 1, 0, done; }"
                         : "=r"(arrived)
                         : "r"(barrier(stage)), "r"(lap % 2)
                         : "memory");
        }
    }
};

template <unsigned STAGES, unsigned TILE_BYTES>
struct map_filler : engine_filler<STAGES, TILE_BYTES> {
    static constexpr unsigned ROWS = TILE_BYTES / ASYNC_COPY_TILE_ROW_BYTES;
    const void *map;
    unsigned tile, pitch, tiles;

    __device__ explicit map_filler(const async_copy_args &args)
        : map(args.map), tile(blockIdx.x / args.sharers), pitch(gridDim.x / args.sharers),
          tiles(args.tiles)
    {
    }

    /* The next tile's first byte in a row, and its first row. */
    __device__ uint2 next()
    {
        const unsigned now = tile;
        tile += pitch;
        tile -= tile < tiles ? 0 : tiles;
        return {now % ASYNC_COPY_TILES_ACROSS * ASYNC_COPY_TILE_ROW_BYTES,
                now / ASYNC_COPY_TILES_ACROSS * ROWS};
    }

    __device__ void start(unsigned stage, uint4 *to, bool wanted)
    {
        const uint2 corner = next();
        if (!wanted || threadIdx.x != 0)
            return;
        this->expect_tile(stage);
        asm volatile("cp.async.bulk.tensor.2d." OWN_SHARED ".global.mbarrier::complete_tx::bytes"
                     " [%0], [%1, {%2, %3}], [%4];"
                     :
                     : "r"(shared_address(to)), "l"(map), "r"(corner.x), "r"(corner.y),
                       "r"(this->barrier(stage))
                     : "memory");
    }
};

template <unsigned STAGES, unsigned TILE_BYTES, typename Filler>
__device__ __forceinline__ void sum_tiles(const async_copy_args &args, Filler &fill)
{
    constexpr unsigned VECTORS = TILE_BYTES / ASYNC_COPY_VECTOR_BYTES;
    __shared__ __align__(128) uint4 ring[STAGES][VECTORS];
#pragma unroll
    for (unsigned stage = 0; stage < STAGES; stage++)
        fill.start(stage, ring[stage], true);

    const unsigned laps = args.tiles_per_block / STAGES;
    uint32_t sum = 0;
#pragma unroll 1
    for (unsigned lap = 0; lap < laps; lap++) {
#pragma unroll
        for (unsigned stage = 0; stage < STAGES; stage++) {
            fill.finish(stage, ring[stage], lap);
            __syncthreads();
#pragma unroll
            for (unsigned nth = 0; nth < VECTORS / ASYNC_COPY_THREADS; nth++) {
                const uint4 vector = ring[stage][async_copy_vector_read(VECTORS, threadIdx.x, nth)];
                sum = async_copy_fold(sum, vector.x + vector.y + vector.z + vector.w);
            }
            __syncthreads();
            fill.start(stage, ring[stage], lap + 1 < laps);
        }
    }
    args.sums[grid_thread()] = sum;
}
