#pragma once

/* Seeded random data as a function of the index, so that a CPU reference can know any element of a
 * buffer of gigabytes without holding it. It does not compress. */

#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define HOST_AND_DEVICE __host__ __device__ __forceinline__
#else
#define HOST_AND_DEVICE static inline
#endif

enum pattern { PATTERN_WORDS, PATTERN_FLOATS, PATTERN_DOUBLES };

HOST_AND_DEVICE uint32_t pattern_word(uint32_t seed, size_t index)
{
    uint32_t mixed = ((uint32_t)index + seed) * 0x9E3779B1U + (uint32_t)(index >> 32);
    mixed = (mixed ^ (mixed >> 16)) * 0x85EBCA6BU;
    mixed = (mixed ^ (mixed >> 13)) * 0xC2B2AE35U;
    return mixed ^ (mixed >> 16);
}

/* In [0, 1). */
HOST_AND_DEVICE float pattern_float(uint32_t seed, size_t index)
{
    return (float)(pattern_word(seed, index) >> 8) / 16777216.0F;
}

HOST_AND_DEVICE double pattern_double(uint32_t seed, size_t index)
{
    return (double)pattern_word(seed, index) / 4294967296.0;
}

/* A word's part in a sum that changes if any word changes or moves. */
HOST_AND_DEVICE uint32_t pattern_checksum(uint32_t word, size_t index)
{
    return pattern_word(word ^ pattern_word(0, index), 0);
}
