#pragma once

/* The number formats that an output can be checked in. */

#include <stddef.h>

enum element {
    ELEMENT_U32,
    ELEMENT_F32,
    ELEMENT_F64,
    ELEMENT_I32,
    ELEMENT_U16,
    ELEMENT_F16,
    ELEMENT_BF16,
    ELEMENT_U8,
    ELEMENT_I8,
};

size_t element_bytes(enum element element);
double element_value(enum element element, const void *array, size_t index);
