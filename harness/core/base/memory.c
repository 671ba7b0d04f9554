#include "harness/core/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void *must_have(void *allocation)
{
    if (!allocation) {
        fputs("warpgauge: out of host memory\n", stderr);
        abort();
    }
    return allocation;
}

void *allocate(size_t count, size_t size)
{
    return must_have(calloc(count ? count : 1, size));
}

void *grow(void *array, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if (count & (count - 1))
        return array;
    return must_have(reallocarray(array, count ? 2 * count : 1, size));
}

void *pool_adopt(struct pool *pool, void *allocation)
{
    pool->items = grow(pool->items, pool->count, sizeof *pool->items);
    return pool->items[pool->count++] = must_have(allocation);
}

void *pool_allocate(struct pool *pool, size_t count, size_t size)
{
    return pool_adopt(pool, allocate(count, size));
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        free(pool->items[i]);
    free(pool->items);
    *pool = (struct pool){0};
}
