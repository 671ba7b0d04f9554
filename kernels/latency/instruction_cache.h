#pragma once

#include "kernels/common/kernel.h"

/* The loop's body is a row of segments, and a lap runs the first few. */
enum { CODE_SEGMENT_BYTES = 2048, CODE_SEGMENTS = 96 };
/* So many chains that no multiply-add waits for the one before. */
enum { CODE_CHAINS = 8, CODE_WARMING_LAPS = 2 };

/* An instruction takes 16 bytes. Before Volta, three and their control word took 32. */
HOST_AND_DEVICE unsigned segment_instructions(unsigned architecture)
{
    return architecture < 70 ? CODE_SEGMENT_BYTES / 32 * 3 : CODE_SEGMENT_BYTES / 16;
}

/* The other two instructions are the test and the branch that may end the lap. */
HOST_AND_DEVICE unsigned segment_multiply_adds(unsigned architecture)
{
    return segment_instructions(architecture) - 2;
}

struct instruction_cache_args {
    uint32_t segments, laps;
    /* Always 1, which the compiler must not know. */
    float factor;
    uint64_t *cycles;
    /* For each thread, the sum of its chains. Chain i starts at the thread's index plus i, and each
     * multiply-add raises it by one. */
    float *counts;
};

/* One block. */
KERNEL_GETTER instruction_cache_kernel(void);
