#pragma once

#include "kernels/latency/latency.h"

/* Only one warp works. The block is large because for small ones the driver would set more of L1
 * aside as shared memory. */
enum { GRANULARITY_THREADS = 1024, GRANULARITY_UNROLLED = 32 };

enum granularity_walk {
    /* Up through memory, with no node in L1. */
    GRANULARITY_IN_ORDER,
    /* In random order, with as many nodes in L1 as it keeps from the last lap. */
    GRANULARITY_SCATTERED,
    /* In random order, by loads that go past L1. */
    GRANULARITY_PAGES,
};

struct granularity_args {
    /* Its nodes are stride_bytes apart. */
    struct ring ring;
    size_t stride_bytes;
    enum granularity_walk walk;
    /* The first `warmed` nodes are read before the chase. */
    uint32_t warmed, steps;
    uint64_t *cycles;
    /* Where the chase ended, in pointers from the base. */
    uint32_t *reached_offset;
    /* One word a lane, which keeps the warming loads alive. */
    uint32_t *warm_sums;
};

/* In bytes from the ring's base. */
HOST_AND_DEVICE size_t granularity_offset(const struct granularity_args *args, uint32_t position)
{
    position %= args->ring.nodes;
    if (args->walk == GRANULARITY_IN_ORDER)
        return position * args->stride_bytes;
    const uint32_t node = ring_node(args->ring, position);
    if (args->walk == GRANULARITY_SCATTERED)
        return node * args->stride_bytes;
    /* Nodes that are a large power of two apart could crowd into a few sets of L2. */
    const uint32_t places = (uint32_t)(args->stride_bytes / sizeof(void *));
    return node * args->stride_bytes +
           pattern_word(args->ring.seed, node) % places * sizeof(void *);
}

/* A thread for each node. */
KERNEL_GETTER granularity_link_kernel(void);
/* One block. */
KERNEL_GETTER granularity_chase_kernel(enum granularity_walk walk);
