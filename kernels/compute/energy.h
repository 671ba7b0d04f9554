#pragma once

#include "kernels/common/kernel.h"

enum { ENERGY_THREADS = 256, ENERGY_CHAINS = 8, ENERGY_ROUND_STEPS = 32 };
enum { ENERGY_VECTOR_WORDS = 4, ENERGY_ROUND_LOADS = 4 };

/* A chain starts at x, and each step is x = x * x + c. */
struct energy_arithmetic_args {
    /* For each thread, the sum of its chains' ends. */
    double *sums;
    /* A round is ENERGY_ROUND_STEPS steps of each chain. A warp's lanes take `paths` turns. */
    uint32_t rounds, paths, seed;
    /* Multiplies x and c: 1, or 0 for zeros. */
    float scale;
};

/* From -2 to -1.875, where nearly every orbit is chaotic and none leaves [-2, 2]. So the operands'
 * bits change in every step, and one step too few gives another result. */
HOST_AND_DEVICE float energy_addend(uint32_t seed, size_t chain)
{
    return -2 + (float)(1 + (pattern_word(~seed, chain) >> 12)) / 8388608.0F;
}

/* Of the whole grid's loads, the nth is of the 16-byte vector (n * stride) & mask. */
struct energy_read_args {
    const void *in;
    /* For each thread, the sum of the words that it loaded. */
    uint32_t *sums;
    /* A round is ENERGY_ROUND_LOADS loads in each thread. */
    uint32_t rounds, stride, mask;
};

KERNEL_GETTER energy_arithmetic_kernel(bool is_fp64);
KERNEL_GETTER energy_read_kernel(void);
