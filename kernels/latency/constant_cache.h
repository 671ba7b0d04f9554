#pragma once

#include "kernels/common/kernel.h"

/* The table fills constant memory. No kernel can write there, so it holds all rings at once: word r
 * of each line belongs to ring r, and has the offset of that word in the ring's next line. */
enum { CONSTANT_LINE_BYTES = 64, CONSTANT_RINGS = 16, CONSTANT_TABLE_BYTES = 65536 };

/* The first two give each lane of a warp a word of its own, in a ring that fits every cache. */
enum { CONSTANT_SMALL_LINES = 16 };
#define CONSTANT_RING_LINES                                                                        \
    CONSTANT_SMALL_LINES, CONSTANT_SMALL_LINES, 8, 24, 32, 40, 48, 64, 128, 256, 384, 512, 640,    \
        768, 896, 1024

/* Two primes, so that no chase is a whole number of laps. They take the largest ring in one. */
enum { CONSTANT_UNROLLED = 31, CONSTANT_STEPS = 37 * CONSTANT_UNROLLED };
/* The first pass of those steps warms the caches, and the second is timed. */
enum { CONSTANT_PASSES = 2 };

struct constant_cache_args {
    uint32_t ring;
    /* The different words that a warp's lanes read at once. Over 1, the ring must be the first. */
    uint32_t addresses;
    uint64_t *cycles;
    /* For each thread, the offset at which it ended. */
    uint32_t *reached_offsets;
};

/* One block. From global memory, it has only the first two rings. */
KERNEL_GETTER constant_cache_kernel(bool from_global);
