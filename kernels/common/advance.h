#pragma once

#include "kernels/common/kernel.h"

/* Work of any length with an exact answer: `steps` times, word = word * multiplier + increment.
 * Both are arguments, because with constants the compiler would fold many steps into one. */
struct recurrence {
    uint32_t multiplier, increment, steps;
};

enum { ADVANCE_THREADS = 256, ADVANCE_UNROLLED = 32 };

/* One word a thread. `out` may be `in`. */
struct advance_args {
    uint32_t *out;
    const uint32_t *in;
    size_t words;
    struct recurrence recurrence;
};

KERNEL_GETTER advance_kernel(void);
/* For a dependent launch. It lets the next kernel start at once, and waits for the one before. */
KERNEL_GETTER advance_dependent_kernel(void);

#ifdef __CUDACC__
__device__ __forceinline__ uint32_t advanced(uint32_t word, const recurrence rule)
{
    uint32_t left = rule.steps;
#pragma unroll 1
    for (; left >= ADVANCE_UNROLLED; left -= ADVANCE_UNROLLED) {
#pragma unroll
        for (unsigned i = 0; i < ADVANCE_UNROLLED; i++)
            word = word * rule.multiplier + rule.increment;
    }
#pragma unroll 1
    for (; left > 0; left--)
        word = word * rule.multiplier + rule.increment;
    return word;
}
#endif
