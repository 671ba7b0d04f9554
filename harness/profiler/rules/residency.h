#pragma once

/* How many of a kernel's warps an SM can hold, and what stops it from holding more. */

#include "harness/profiler/capture/capture.h"

enum limit { LIMIT_NONE, LIMIT_REGISTERS, LIMIT_SHARED_MEMORY, LIMIT_BLOCK_SIZE };

struct residency {
    double blocks, warps, most_warps;
    /* The grid, in units of what the card holds at once. */
    double waves;
    enum limit limit;
};

struct residency residency_of(const struct kernel_record *kernel, const struct captured_card *card);
