#pragma once

#include <stddef.h>
#include <stdint.h>

/* Any value is a good seed: `struct random random = {seed};`. */
struct random {
    uint64_t state;
};

uint64_t random_next(struct random *random);
/* In [0, 1). */
double random_unit(struct random *random);
/* In [0, bound). */
size_t random_below(struct random *random, size_t bound);
