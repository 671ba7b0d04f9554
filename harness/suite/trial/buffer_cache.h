#pragma once

/* Memory kept from point to point, because allocating, filling and pinning it would otherwise take
 * longer than measuring. */

#include "harness/core/base/memory.h"
#include "harness/suite/gpu/gpu.h"

enum { CACHED_BUFFERS = 24 };

/* Each is an allocation of exactly the size asked for, so that compute-sanitizer sees overruns. */
struct device_buffer {
    void *data;
    size_t bytes;
    bool holds_pattern;
    enum pattern pattern;
};

/* One large host allocation, handed out in pieces. */
struct arena {
    char *data;
    size_t bytes, used, paged_in;
    bool tried;
};

struct buffer_cache {
    /* What the host can give this process. */
    size_t host_bytes;
    bool is_for_quick_run;
    struct device_buffer buffers[CACHED_BUFFERS];
    size_t buffers_used;
    /* Device memory given back since a point last waited for the driver to wipe it. */
    size_t released_bytes;
    struct arena pinned, pageable;
    struct pool scratch;
};

bool buffer_cache_device(struct buffer_cache *cache, size_t bytes, struct device_buffer **buffer,
                         struct error *error);
bool buffer_cache_pinned(struct buffer_cache *cache, size_t bytes, void **data,
                         struct error *error);
bool buffer_cache_pageable(struct buffer_cache *cache, size_t bytes, void **data,
                           struct error *error);
bool buffer_cache_is_on_device(const struct buffer_cache *cache, const void *address);

void buffer_cache_end_point(struct buffer_cache *cache);
void buffer_cache_free(struct buffer_cache *cache);
