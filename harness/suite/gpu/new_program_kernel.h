#pragma once

#include <stdint.h>

/* Thread i of one block writes words[first + i] = pattern_word(seed, first + i). */
struct first_kernel_args {
    uint32_t *words;
    uint32_t first, seed;
};

#ifdef __cplusplus
extern "C" {
#endif

const void *first_kernel(void);

#ifdef __cplusplus
}
#endif
