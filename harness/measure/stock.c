#include "harness/measure/stock.h"

#include "harness/base/units.h"

#include <string.h>
#include <sys/mman.h>

/* Room for the largest default transfer, and for small buffers beside it. */
static const size_t ARENA_MARGIN = 64 * MIB;
static const size_t PINNED_BYTES = GIB, PAGEABLE_BYTES = 2 * GIB;
static const size_t PAGE_BYTES = 4 * KIB;

static void release_from(struct stock *stock, size_t first)
{
    for (size_t i = first; i < STOCK_BUFFERS; i++) {
        if (stock->buffers[i].data)
            gpu_release(GPU_DEVICE_MEMORY, stock->buffers[i].data);
        stock->released_bytes += stock->buffers[i].bytes;
        stock->buffers[i] = (struct device_buffer){0};
    }
}

bool stock_device(struct stock *stock, size_t bytes, struct device_buffer **buffer,
                  struct error *error)
{
    if (stock->buffers_used == STOCK_BUFFERS)
        return fail(error, "a point may use %d device buffers at most", STOCK_BUFFERS);
    struct device_buffer *next = &stock->buffers[stock->buffers_used];
    if (!next->data || next->bytes != bytes) {
        release_from(stock, stock->buffers_used);
        void *data = NULL;
        if (!gpu_allocate(GPU_DEVICE_MEMORY, bytes ? bytes : 1, &data, error))
            return error->kind == ERROR_NO_ROOM &&
                   fail_as(error, ERROR_NO_ROOM, "no room for %s more in device memory",
                           as_size((double)bytes).text);
        *next = (struct device_buffer){data, bytes};
    }
    stock->buffers_used++;
    *buffer = next;
    return true;
}

/* A quarter of the host's memory at most, so that a small machine does not swap and a job is not
 * killed. */
static size_t arena_bytes(const struct stock *stock, size_t wanted)
{
    while (wanted > stock->host_bytes / 4)
        wanted /= 2;
    return wanted + ARENA_MARGIN;
}

static bool take(struct arena *arena, size_t bytes, void **data)
{
    if (!arena->data || arena->used > arena->bytes || bytes > arena->bytes - arena->used)
        return false;
    *data = arena->data + arena->used;
    arena->used += (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    return true;
}

bool stock_pinned(struct stock *stock, size_t bytes, void **data, struct error *error)
{
    struct arena *arena = &stock->pinned;
    const size_t wanted = arena_bytes(stock, PINNED_BYTES);
    for (size_t size = wanted; !arena->tried && !arena->data && size >= MIB; size /= 2) {
        void *pinned = NULL;
        if (gpu_allocate(GPU_PINNED_MEMORY, size, &pinned, error))
            *arena = (struct arena){pinned, size};
        else if (error->kind != ERROR_NO_ROOM)
            return false;
    }
    arena->tried = true;
    if (take(arena, bytes, data))
        return true;
    return fail_as(error, ERROR_NO_ROOM, "needs %s of pinned host memory, and %s %s%s",
                   as_size((double)(arena->used + bytes)).text,
                   arena->bytes < wanted ? "pinning was refused beyond" : "a run pins at most",
                   as_size((double)arena->bytes).text,
                   arena->bytes < wanted ? "; raise `ulimit -l` or the job's memory limit" : "");
}

bool stock_pageable(struct stock *stock, size_t bytes, void **data, struct error *error)
{
    struct arena *arena = &stock->pageable;
    if (!arena->tried) {
        const size_t size = arena_bytes(stock, PAGEABLE_BYTES);
        void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapped != MAP_FAILED)
            *arena = (struct arena){mapped, size};
        arena->tried = true;
    }
    if (!take(arena, bytes, data))
        return fail_as(error, ERROR_NO_ROOM, "needs %s of host memory, and this run has %s",
                       as_size((double)(arena->used + bytes)).text,
                       as_size((double)arena->bytes).text);
    /* Untouched pages would all be one shared page of zeros, which is always in the cache. */
    if (arena->used > arena->touched) {
        memset(arena->data + arena->touched, 1, arena->used - arena->touched);
        arena->touched = arena->used;
    }
    return true;
}

bool stock_is_on_device(const struct stock *stock, const void *address)
{
    for (size_t i = 0; i < stock->buffers_used; i++)
        if ((uintptr_t)address - (uintptr_t)stock->buffers[i].data < stock->buffers[i].bytes)
            return true;
    return false;
}

void stock_end_point(struct stock *stock)
{
    stock->buffers_used = stock->pinned.used = stock->pageable.used = 0;
    pool_free(&stock->scratch);
}

void stock_free(struct stock *stock)
{
    stock_end_point(stock);
    release_from(stock, 0);
    if (stock->pinned.data)
        gpu_release(GPU_PINNED_MEMORY, stock->pinned.data);
    if (stock->pageable.data)
        munmap(stock->pageable.data, stock->pageable.bytes);
    *stock = (struct stock){0};
}
