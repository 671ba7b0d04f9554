#pragma once

#include "harness/suite/gpu/pattern.h"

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

struct checksum_args {
    const uint32_t *words;
    size_t count;
    unsigned long long *sum;
};

struct pick_args {
    const uint8_t *buffer;
    const size_t *indices;
    uint8_t *values;
    size_t count, bytes_each;
};

/* As for gpu_find_poison. */
struct poison_args {
    const void *buffer;
    size_t bytes_each, width, pitch, nth, end;
    size_t *indices, room;
    unsigned long long *count;
};

struct clock_args {
    uint64_t *cycles;
};

const void *clock_kernel(void);
const void *spin_kernel(void);
const void *fill_kernel(void);
const void *checksum_kernel(void);
const void *pick_kernel(void);
const void *poison_kernel(void);

#ifdef __cplusplus
}
#endif
