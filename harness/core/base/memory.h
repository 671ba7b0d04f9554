#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* For the program's own bookkeeping, which is small: running out of it aborts. */
__attribute__((returns_nonnull)) void *must_have(void *allocation);
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

/* Makes room for element `count` of an array that only ever grew through this function. */
__attribute__((returns_nonnull)) void *grow(void *array, size_t count, size_t size);

/* Allocations that are freed together. */
struct pool {
    void **items;
    size_t count;
};

__attribute__((returns_nonnull)) void *pool_allocate(struct pool *pool, size_t count, size_t size);
__attribute__((returns_nonnull)) void *pool_adopt(struct pool *pool, void *allocation);
void pool_free(struct pool *pool);
