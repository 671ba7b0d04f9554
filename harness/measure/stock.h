#pragma once

/* Memory kept from point to point, because allocating, filling and pinning it would otherwise take
 * longer than measuring. */

#include "harness/base/memory.h"
#include "harness/gpu/gpu.h"

enum { STOCK_BUFFERS = 24 };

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
    size_t bytes, used, touched;
    bool tried;
};

struct stock {
    /* What the host can give this process. */
    size_t host_bytes;
    struct device_buffer buffers[STOCK_BUFFERS];
    size_t buffers_used;
    /* Device memory given back since a point last waited for the driver to wipe it. */
    size_t released_bytes;
    struct arena pinned, pageable;
    struct pool scratch;
};

bool stock_device(struct stock *stock, size_t bytes, struct device_buffer **buffer,
                  struct error *error);
bool stock_pinned(struct stock *stock, size_t bytes, void **data, struct error *error);
bool stock_pageable(struct stock *stock, size_t bytes, void **data, struct error *error);
bool stock_is_on_device(const struct stock *stock, const void *address);

void stock_end_point(struct stock *stock);
void stock_free(struct stock *stock);
