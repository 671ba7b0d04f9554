#pragma once

#include "kernels/common/kernel.h"

/* Where a block keeps the tile that another reads. */
enum cluster_place { CLUSTER_IN_SHARED, CLUSTER_IN_L2 };

enum {
    CLUSTER_MOST_THREADS = 1024,
    CLUSTER_VECTOR_BYTES = 16,
    /* The loads of a thread in one round. In a stream they are all in flight at once. */
    CLUSTER_ROUND_LOADS = 4,
    CLUSTER_TILE_BYTES = CLUSTER_MOST_THREADS * CLUSTER_ROUND_LOADS * CLUSTER_VECTOR_BYTES,
    /* A prime, so that any stride visits all nodes and a wrong stride ends at another. */
    CLUSTER_NODES = 509,
    CLUSTER_NODE_BYTES = 128,
};

struct cluster_args {
    /* A tile for each block, used for CLUSTER_IN_L2. */
    char *tiles;
    /* The node that each block's chase reached, or the sum of each thread's stream. */
    uint32_t *out;
    /* Starts at 0. It gets the sum of the blocks' chases, or the longest of their streams. */
    uint64_t *cycles;
    uint32_t seed, rounds;
    /* A block reads the tile of the one that is so many ranks further round its cluster. */
    uint32_t distance;
    /* Keeps the compiler from seeing that all rounds load the same. */
    uint32_t zero;
};

/* In a block's tile, each node points so many nodes ahead. */
HOST_AND_DEVICE uint32_t cluster_stride(uint32_t seed, size_t block)
{
    return 1 + (uint32_t)((seed + block) % (CLUSTER_NODES - 1));
}

KERNEL_GETTER cluster_chase_kernel(enum cluster_place place);
KERNEL_GETTER cluster_stream_kernel(enum cluster_place place);
