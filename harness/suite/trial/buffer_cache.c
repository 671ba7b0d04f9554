#include "harness/suite/trial/buffer_cache.h"

#include "harness/core/base/units.h"
#include "harness/suite/trial/page_in.h"

#include <sys/mman.h>

/* Room for the largest default transfer, and for small buffers beside it. */
static const size_t ARENA_MARGIN = 64 * MIB;
static const size_t PINNED_BYTES = GIB, PAGEABLE_BYTES = 2 * GIB;
/* Pinning takes half a second a GiB. */
static const size_t QUICK_PINNED_BYTES = 64 * MIB;
/* With the margin, this holds the CPU's largest loop. */
static const size_t QUICK_PAGEABLE_BYTES = 704 * MIB;
static const size_t PAGE_BYTES = 4 * KIB;

static void release_from(struct buffer_cache *cache, size_t first)
{
    for (size_t i = first; i < CACHED_BUFFERS; i++) {
        if (cache->buffers[i].data)
            gpu_release(GPU_DEVICE_MEMORY, cache->buffers[i].data);
        cache->released_bytes += cache->buffers[i].bytes;
        cache->buffers[i] = (struct device_buffer){0};
    }
}

bool buffer_cache_device(struct buffer_cache *cache, size_t bytes, struct device_buffer **buffer,
                         struct error *error)
{
    if (cache->buffers_used == CACHED_BUFFERS)
        return fail(error, "a point may use %d device buffers at most", CACHED_BUFFERS);
    struct device_buffer *next = &cache->buffers[cache->buffers_used];
    if (!next->data || next->bytes != bytes) {
        release_from(cache, cache->buffers_used);
        void *data = NULL;
        if (!gpu_allocate(GPU_DEVICE_MEMORY, bytes ? bytes : 1, &data, error))
            return error->kind == ERROR_NO_ROOM &&
                   fail_as(error, ERROR_NO_ROOM, "no room for %s more in device memory",
                           as_size((double)bytes).text);
        *next = (struct device_buffer){data, bytes};
    }
    cache->buffers_used++;
    *buffer = next;
    return true;
}

/* A quarter of the host's memory at most, so that a small machine does not swap and a job is not
 * killed. */
static size_t arena_bytes(const struct buffer_cache *cache, size_t wanted)
{
    while (wanted > cache->host_bytes / 4)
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

bool buffer_cache_pinned(struct buffer_cache *cache, size_t bytes, void **data, struct error *error)
{
    struct arena *arena = &cache->pinned;
    const size_t wanted =
        arena_bytes(cache, cache->is_for_quick_run ? QUICK_PINNED_BYTES : PINNED_BYTES);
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

bool buffer_cache_pageable(struct buffer_cache *cache, size_t bytes, void **data,
                           struct error *error)
{
    struct arena *arena = &cache->pageable;
    if (!arena->tried) {
        const size_t size =
            arena_bytes(cache, cache->is_for_quick_run ? QUICK_PAGEABLE_BYTES : PAGEABLE_BYTES);
        void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapped != MAP_FAILED)
            *arena = (struct arena){mapped, size};
        arena->tried = true;
    }
    if (!take(arena, bytes, data))
        return fail_as(error, ERROR_NO_ROOM, "needs %s of host memory, and this run has %s",
                       as_size((double)(arena->used + bytes)).text,
                       as_size((double)arena->bytes).text);
    if (arena->used > arena->paged_in) {
        page_in(arena->data + arena->paged_in, arena->used - arena->paged_in);
        arena->paged_in = arena->used;
    }
    return true;
}

bool buffer_cache_is_on_device(const struct buffer_cache *cache, const void *address)
{
    for (size_t i = 0; i < cache->buffers_used; i++)
        if ((uintptr_t)address - (uintptr_t)cache->buffers[i].data < cache->buffers[i].bytes)
            return true;
    return false;
}

void buffer_cache_end_point(struct buffer_cache *cache)
{
    cache->buffers_used = cache->pinned.used = cache->pageable.used = 0;
    pool_free(&cache->scratch);
}

void buffer_cache_free(struct buffer_cache *cache)
{
    buffer_cache_end_point(cache);
    release_from(cache, 0);
    if (cache->pinned.data)
        gpu_release(GPU_PINNED_MEMORY, cache->pinned.data);
    if (cache->pageable.data)
        munmap(cache->pageable.data, cache->pageable.bytes);
    *cache = (struct buffer_cache){0};
}
