#pragma once

#include "kernels/common/kernel.h"

#include <stdalign.h>

enum async_copy_method {
    ASYNC_COPY_PLAIN,
    ASYNC_COPY_CP_ASYNC,
    ASYNC_COPY_BULK,
    ASYNC_COPY_TENSOR_MAP
};

enum {
    ASYNC_COPY_THREADS = 128,
    ASYNC_COPY_VECTOR_BYTES = 16,
    /* A thread's share of a tile. */
    ASYNC_COPY_VECTORS = 2,
    ASYNC_COPY_TILE_VECTORS = ASYNC_COPY_THREADS * ASYNC_COPY_VECTORS,
    ASYNC_COPY_TILE_BYTES = ASYNC_COPY_TILE_VECTORS * ASYNC_COPY_VECTOR_BYTES,
    ASYNC_COPY_MOST_STAGES = 8,
};

/* Tiles that several blocks need are larger, so that the wait for the others is a small part of
 * each. */
enum { ASYNC_COPY_COMMON_TILE_BYTES = 16384, ASYNC_COPY_COMMON_STAGES = 2 };

/* Through a tensor map, the array is a matrix, and its tiles are numbered row by row. */
enum {
    ASYNC_COPY_ROW_BYTES = 16384,
    ASYNC_COPY_TILE_ROW_BYTES = 128,
    ASYNC_COPY_TILES_ACROSS = ASYNC_COPY_ROW_BYTES / ASYNC_COPY_TILE_ROW_BYTES,
};

struct async_copy_args {
    const void *in;
    /* One word a thread. */
    uint32_t *sums;
    /* Block b takes the tiles b, b + blocks and so on. A multiple of the stages. */
    uint32_t tiles_per_block;
    /* Through a tensor map, so many neighbouring blocks take the same tiles, and count as one. */
    uint32_t sharers;
    /* Through a tensor map, the tiles wrap round at this multiple of blocks / sharers. */
    uint32_t tiles;
    /* Of whole tiles; or, for a multicast, of one sharer's part of their rows. */
    alignas(64) uint8_t map[128];
};

/* A thread sums vectors that another warp fetched, so a tile must pass through shared memory. */
HOST_AND_DEVICE unsigned async_copy_vector_read(unsigned tile_vectors, unsigned thread,
                                                unsigned nth)
{
    return tile_vectors - 1 - (nth * ASYNC_COPY_THREADS + thread);
}

/* The order counts, so that a tile read from the wrong stage changes the result. */
HOST_AND_DEVICE uint32_t async_copy_fold(uint32_t sum, uint32_t vector_sum)
{
    return sum * 3 + vector_sum;
}

/* For 1, 2, 4 or 8 stages. */
KERNEL_GETTER async_copy_kernel(enum async_copy_method method, unsigned stages);
/* For common tiles. The sharers of a multicast must be a cluster. Only compute capability 9.0 can
 * load these. */
KERNEL_GETTER async_copy_common_kernel(bool multicast);
