/* The ways in which a block fills its own ring. Where the architecture lacks a method its kernel is
 * empty, and the host does not launch it. */

#include "kernels/occupancy/async_copy_ring.cuh"

/* Where a block's tiles lie in the array, one after the other. */
struct contiguous_tiles {
    const uint4 *tile;

    __device__ explicit contiguous_tiles(const async_copy_args &args)
        : tile(static_cast<const uint4 *>(args.in) + (size_t)blockIdx.x * ASYNC_COPY_TILE_VECTORS)
    {
    }

    __device__ const uint4 *next()
    {
        const uint4 *now = tile;
        tile += (size_t)gridDim.x * ASYNC_COPY_TILE_VECTORS;
        return now;
    }
};

template <async_copy_method METHOD, unsigned STAGES>
struct filler {
    static constexpr bool EXISTS = false;
};

/* A tile in flight needs registers to land in. */
template <unsigned STAGES>
struct filler<ASYNC_COPY_PLAIN, STAGES> : contiguous_tiles {
    using contiguous_tiles::contiguous_tiles;
    static constexpr bool EXISTS = true;
    uint4 held[STAGES][ASYNC_COPY_VECTORS];

    __device__ void start(unsigned stage, uint4 *, bool wanted)
    {
        const uint4 *from = next();
#pragma unroll
        for (unsigned nth = 0; nth < ASYNC_COPY_VECTORS; nth++)
            if (wanted)
                held[stage][nth] = __ldcg(from + nth * ASYNC_COPY_THREADS + threadIdx.x);
    }

    __device__ void finish(unsigned stage, uint4 *to, unsigned)
    {
#pragma unroll
        for (unsigned nth = 0; nth < ASYNC_COPY_VECTORS; nth++)
            to[nth * ASYNC_COPY_THREADS + threadIdx.x] = held[stage][nth];
    }
};

#if __CUDA_ARCH__ >= 800
template <unsigned STAGES>
struct filler<ASYNC_COPY_CP_ASYNC, STAGES> : contiguous_tiles {
    using contiguous_tiles::contiguous_tiles;
    static constexpr bool EXISTS = true;

    __device__ void start(unsigned, uint4 *to, bool wanted)
    {
        const uint4 *from = next();
#pragma unroll
        for (unsigned nth = 0; nth < ASYNC_COPY_VECTORS; nth++) {
            const unsigned at = nth * ASYNC_COPY_THREADS + threadIdx.x;
            if (wanted)
                asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                             :
                             : "r"(shared_address(to + at)), "l"(from + at)
                             : "memory");
        }
        /* Also an empty group, since finish() counts the groups that came after its own. */
        asm volatile("cp.async.commit_group;" ::: "memory");
    }

    __device__ void finish(unsigned, uint4 *, unsigned)
    {
        asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 1) : "memory");
    }
};
#endif

#if __CUDA_ARCH__ >= 900
template <unsigned STAGES>
struct filler<ASYNC_COPY_BULK, STAGES> : engine_filler<STAGES, ASYNC_COPY_TILE_BYTES>,
                                         contiguous_tiles {
    using contiguous_tiles::contiguous_tiles;

    __device__ void start(unsigned stage, uint4 *to, bool wanted)
    {
        const uint4 *from = next();
        if (!wanted || threadIdx.x != 0)
            return;
        this->expect_tile(stage);
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1], %2, [%3];"
                     :
                     : "r"(shared_address(to)), "l"(from), "n"((unsigned)ASYNC_COPY_TILE_BYTES),
                       "r"(this->barrier(stage))
                     : "memory");
    }
};

template <unsigned STAGES>
struct filler<ASYNC_COPY_TENSOR_MAP, STAGES> : map_filler<STAGES, ASYNC_COPY_TILE_BYTES> {
    using map_filler<STAGES, ASYNC_COPY_TILE_BYTES>::map_filler;
};
#endif

template <async_copy_method METHOD, unsigned STAGES>
__global__ void __launch_bounds__(ASYNC_COPY_THREADS)
    async_copy_sum(const IN_PLACE async_copy_args args)
{
    if constexpr (filler<METHOD, STAGES>::EXISTS) {
        filler<METHOD, STAGES> fill(args);
        sum_tiles<STAGES, ASYNC_COPY_TILE_BYTES>(args, fill);
    }
}

template <async_copy_method METHOD>
static const void *with_stages(unsigned stages)
{
    return stages == 1   ? (const void *)async_copy_sum<METHOD, 1>
           : stages == 2 ? (const void *)async_copy_sum<METHOD, 2>
           : stages == 4 ? (const void *)async_copy_sum<METHOD, 4>
           : stages == 8 ? (const void *)async_copy_sum<METHOD, 8>
                         : nullptr;
}

const void *async_copy_kernel(async_copy_method method, unsigned stages)
{
    return method == ASYNC_COPY_PLAIN      ? with_stages<ASYNC_COPY_PLAIN>(stages)
           : method == ASYNC_COPY_CP_ASYNC ? with_stages<ASYNC_COPY_CP_ASYNC>(stages)
           : method == ASYNC_COPY_BULK     ? with_stages<ASYNC_COPY_BULK>(stages)
                                           : with_stages<ASYNC_COPY_TENSOR_MAP>(stages);
}
