#pragma once

#include <stddef.h>

/* A stretch of a longer text. */
struct span {
    const char *start;
    size_t length;
};

/* "ns::flux" of "void ns::flux<float, 3>(Cell*, int)". It allocates nothing. */
struct span function_name(const char *signature);
