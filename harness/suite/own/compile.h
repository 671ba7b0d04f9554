#pragma once

/* Compiling a user's file into a shared library, unless the cache has that build. */

#include "harness/core/base/text.h"

struct compilation {
    const char *source;
    /* The user's, for nvcc. */
    struct words options;
    /* Such as 90; the list ends at 0. */
    const unsigned *architectures;
};

/* Gives an open descriptor of the library, so that a later build cannot take its place. nvcc's
 * messages go to standard error. */
bool compile_library(const struct compilation *compilation, int *library, struct error *error);

/* The options that shape the code, also those that nvcc takes from the environment, but none that
 * names a path. The caller frees it. */
char *compile_flags(struct words options);
