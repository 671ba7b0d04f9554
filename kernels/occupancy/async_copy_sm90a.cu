/* Several blocks need the same tiles. Each copies them for itself; or, in a multicast, each fetches
 * its part of a tile's rows, and the copy engine writes that part into the rings of all. The
 * compiler accepts a multicast without a warning only in code for one architecture. */

#include "kernels/occupancy/async_copy.h"

#ifdef BUILT_FOR_SM90A

#include "kernels/occupancy/async_copy_ring.cuh"

#include <type_traits>

using unicast_filler = map_filler<ASYNC_COPY_COMMON_STAGES, ASYNC_COPY_COMMON_TILE_BYTES>;

struct multicast_filler : unicast_filler {
    unsigned first_row;
    uint16_t all_blocks;

    __device__ explicit multicast_filler(const async_copy_args &args)
        : unicast_filler(args), first_row(blockIdx.x % args.sharers * (ROWS / args.sharers)),
          all_blocks((uint16_t)((1U << args.sharers) - 1))
    {
        /* For the barriers that the other blocks' copies count on. */
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }

    __device__ void start(unsigned stage, uint4 *to, bool wanted)
    {
        /* All blocks must be done with the stage, and none may end before all have their last tile.
         * No store is to be published, and the usual barrier's fence would halve the rate. */
        asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;" ::
                         : "memory");
        const uint2 corner = next();
        if (wanted && threadIdx.x == 0) {
            expect_tile(stage);
            asm volatile(
                "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;"
                :
                : "r"(shared_address(to) + first_row * ASYNC_COPY_TILE_ROW_BYTES), "l"(map),
                  "r"(corner.x), "r"(corner.y + first_row), "r"(barrier(stage)), "h"(all_blocks)
                : "memory");
        }
        /* The next barrier may follow at once, and needs whole warps. */
        __syncwarp();
    }
};

template <bool MULTICAST>
__global__ void __launch_bounds__(ASYNC_COPY_THREADS)
    async_copy_common(const IN_PLACE async_copy_args args)
{
    std::conditional_t<MULTICAST, multicast_filler, unicast_filler> fill(args);
    sum_tiles<ASYNC_COPY_COMMON_STAGES, ASYNC_COPY_COMMON_TILE_BYTES>(args, fill);
}

const void *async_copy_common_kernel(bool multicast)
{
    return (const void *)(multicast ? async_copy_common<true> : async_copy_common<false>);
}

#else

const void *async_copy_common_kernel(bool)
{
    return nullptr;
}

#endif
