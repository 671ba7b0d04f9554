/* Each block of a cluster writes a tile, and then reads that of another block: from that block's
 * shared memory, or through L2. One thread follows pointers in it, or all threads sum it. */

#include "kernels/common/device.cuh"
#include "kernels/latency/cluster.h"

#include <cooperative_groups.h>

#if __CUDA_ARCH__ >= 900
/* The tile of the block that is `distance` ranks further round the cluster. */
template <cluster_place PLACE>
static __device__ __forceinline__ char *tile_at(const cluster_args &args, uint32_t distance)
{
    extern __shared__ __align__(CLUSTER_VECTOR_BYTES) char shared_tile[];
    const auto cluster = cooperative_groups::this_cluster();
    const uint32_t rank = (cluster.block_rank() + distance) % cluster.num_blocks();
    if (PLACE == CLUSTER_IN_SHARED)
        return cluster.map_shared_rank(shared_tile, rank);
    return args.tiles + (size_t)(blockIdx.x - cluster.block_rank() + rank) * CLUSTER_TILE_BYTES;
}

/* Past L1, which would otherwise serve all rounds but the first. */
template <cluster_place PLACE, typename T>
static __device__ __forceinline__ T load(const T *address)
{
    return PLACE == CLUSTER_IN_L2 ? __ldcg(address) : *address;
}
#endif

template <cluster_place PLACE>
__global__ void __launch_bounds__(CLUSTER_MOST_THREADS) cluster_chase(const cluster_args args)
{
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x < CLUSTER_NODES) {
        char *const own = tile_at<PLACE>(args, 0);
        const uint32_t next = (threadIdx.x + cluster_stride(args.seed, blockIdx.x)) % CLUSTER_NODES;
        *reinterpret_cast<char **>(own + threadIdx.x * CLUSTER_NODE_BYTES) =
            own + next * CLUSTER_NODE_BYTES;
    }
    cooperative_groups::this_cluster().sync();
    if (threadIdx.x == 0) {
        const uint64_t first = (uint64_t)tile_at<PLACE>(args, args.distance);
        uint64_t node = first;
        const uint64_t start = read_clock();
#pragma unroll 1
        for (uint32_t round = 0; round < args.rounds; round++) {
#pragma unroll
            for (unsigned i = 0; i < CLUSTER_ROUND_LOADS; i++)
                node = load<PLACE>((const uint64_t *)node);
        }
        /* The store needs the last load, so the clock is not read before that has come back. */
        args.out[blockIdx.x] = (uint32_t)(node - first) / CLUSTER_NODE_BYTES;
        atomicAdd((unsigned long long *)args.cycles, read_clock() - start);
    }
    /* A block's shared memory ends with the block, so none may leave while it is read. */
    cooperative_groups::this_cluster().sync();
#endif
}

/* With the registers for two blocks an SM, the compiler would wait for a load before the last. */
template <cluster_place PLACE>
__global__ void __launch_bounds__(CLUSTER_MOST_THREADS, 1) cluster_stream(const cluster_args args)
{
#if __CUDA_ARCH__ >= 900
    constexpr unsigned TILE_WORDS = CLUSTER_TILE_BYTES / sizeof(uint32_t);
    uint32_t *const own = reinterpret_cast<uint32_t *>(tile_at<PLACE>(args, 0));
    for (unsigned word = threadIdx.x; word < TILE_WORDS; word += blockDim.x)
        own[word] = pattern_word(args.seed, (size_t)blockIdx.x * TILE_WORDS + word);
    cooperative_groups::this_cluster().sync();
    const uint4 *first =
        reinterpret_cast<const uint4 *>(tile_at<PLACE>(args, args.distance)) + threadIdx.x;
    uint32_t sum = 0;
    const uint64_t start = read_clock_before_block();
#pragma unroll 1
    for (uint32_t round = 0; round < args.rounds; round++, first += args.zero) {
        uint4 vectors[CLUSTER_ROUND_LOADS];
#pragma unroll
        for (unsigned i = 0; i < CLUSTER_ROUND_LOADS; i++)
            vectors[i] = load<PLACE>(first + i * blockDim.x);
        for (const uint4 words : vectors)
            sum += words.x + words.y + words.z + words.w;
    }
    args.out[grid_thread()] = sum;
    const uint64_t end = read_clock_after_block();
    if (threadIdx.x == 0)
        atomicMax((unsigned long long *)args.cycles, end - start);
    cooperative_groups::this_cluster().sync();
#endif
}

const void *cluster_chase_kernel(cluster_place place)
{
    return (const void *)(place == CLUSTER_IN_SHARED ? cluster_chase<CLUSTER_IN_SHARED>
                                                     : cluster_chase<CLUSTER_IN_L2>);
}

const void *cluster_stream_kernel(cluster_place place)
{
    return (const void *)(place == CLUSTER_IN_SHARED ? cluster_stream<CLUSTER_IN_SHARED>
                                                     : cluster_stream<CLUSTER_IN_L2>);
}
