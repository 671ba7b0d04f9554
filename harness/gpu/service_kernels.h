#pragma once

#include "harness/gpu/pattern.h"

#ifdef __cplusplus
extern "C" {
#endif

struct spin_args {
    uint64_t cycles;
};

struct fill_args {
    void *buffer;
    size_t count;
    enum pattern pattern;
    uint32_t seed;
};

struct pick_args {
    const uint32_t *buffer;
    const size_t *indices;
    uint32_t *words;
    size_t count;
};

/* Counts, widths and pitches are in words. */
struct poison_args {
    const uint32_t *buffer;
    size_t from, count, width, pitch;
    unsigned long long *first;
};

struct clock_args {
    uint64_t *cycles;
};

const void *clock_kernel(void);
const void *spin_kernel(void);
const void *fill_kernel(void);
const void *pick_kernel(void);
const void *poison_kernel(void);

#ifdef __cplusplus
}
#endif
