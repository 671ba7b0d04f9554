/* The buffers of a trial. */

#include "harness/suite/trial/trial_state.h"

/* The wait before a point's samples is too short for the driver to wipe a buffer of tens of GiB. An
 * H100 wipes 420 GB/s, and reads DRAM 16% slower meanwhile. */
static void outlast_long_wipe(struct trial *trial, size_t released_bytes)
{
    const double covered_bytes = 12.0 * GIB, wiped_bytes_per_us = 360e3, rest_us = 10e3;
    double left_us = ((double)released_bytes - covered_bytes) / wiped_bytes_per_us;
    while (left_us > 0 && !trial->sampling.once) {
        trial_rest(trial, rest_us);
        trial_wait(trial, 0);
        left_us -= rest_us;
    }
}

static struct device_buffer *next_buffer(struct trial *trial, size_t bytes)
{
    struct device_buffer *buffer = NULL;
    const size_t released_before = trial->buffers->released_bytes;
    const bool found = buffer_cache_device(trial->buffers, bytes, &buffer, &trial->error);
    outlast_long_wipe(trial, trial->buffers->released_bytes - released_before);
    trial_require(trial, found);
    return buffer;
}

void *trial_buffer(struct trial *trial, size_t bytes)
{
    struct device_buffer *buffer = next_buffer(trial, bytes);
    buffer->holds_pattern = false;
    return buffer->data;
}

static void fill_host(void *buffer, size_t bytes, enum pattern pattern, uint32_t seed)
{
    const size_t count = bytes / (pattern == PATTERN_DOUBLES ? sizeof(double) : sizeof(uint32_t));
    if (pattern == PATTERN_WORDS)
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)buffer)[i] = pattern_word(seed, i);
    else if (pattern == PATTERN_FLOATS)
        for (size_t i = 0; i < count; i++)
            ((float *)buffer)[i] = pattern_float(seed, i);
    else
        for (size_t i = 0; i < count; i++)
            ((double *)buffer)[i] = pattern_double(seed, i);
}

void trial_fill(struct trial *trial, void *buffer, size_t bytes, enum pattern pattern,
                uint32_t seed)
{
    const struct buffer_cache *cache = trial->buffers;
    /* The card writes pinned memory many times faster than one core does. */
    const bool mapped = trial->device->card.maps_host_memory && bytes >= MIB &&
                        (uintptr_t)buffer - (uintptr_t)cache->pinned.data < cache->pinned.bytes;
    if (mapped || buffer_cache_is_on_device(cache, buffer)) {
        trial_require(trial, gpu_fill(buffer, bytes, pattern, seed, &trial->error));
        trial_wait(trial, 0);
    } else {
        fill_host(buffer, bytes, pattern, seed);
    }
}

struct input trial_input(struct trial *trial, size_t bytes, enum pattern pattern)
{
    const uint32_t seed = pattern_word(trial_seed(trial), trial->buffers->buffers_used);
    struct device_buffer *buffer = next_buffer(trial, bytes);
    if (!buffer->holds_pattern || buffer->pattern != pattern)
        trial_fill(trial, buffer->data, bytes, pattern, seed);
    buffer->holds_pattern = true;
    buffer->pattern = pattern;
    return (struct input){buffer->data, seed};
}

void *trial_upload(struct trial *trial, const void *host, size_t bytes)
{
    void *device = trial_buffer(trial, bytes);
    trial_copy(trial, device, host, bytes, 0);
    trial_wait(trial, 0);
    return device;
}

const void *trial_download(struct trial *trial, const void *device, size_t bytes)
{
    void *host = trial_scratch(trial, bytes);
    trial_require(trial, gpu_wait_for_all(&trial->error));
    trial_copy(trial, host, device, bytes, 0);
    trial_wait(trial, 0);
    return host;
}

void *trial_pinned(struct trial *trial, size_t bytes)
{
    void *data = NULL;
    trial_require(trial, buffer_cache_pinned(trial->buffers, bytes, &data, &trial->error));
    return data;
}

void *trial_pageable(struct trial *trial, size_t bytes)
{
    void *data = NULL;
    trial->row->used_pageable = true;
    trial_require(trial, buffer_cache_pageable(trial->buffers, bytes, &data, &trial->error));
    return data;
}

void *trial_scratch(struct trial *trial, size_t bytes)
{
    return pool_allocate(&trial->buffers->scratch, bytes, 1);
}

size_t trial_free_bytes(const struct trial *trial)
{
    return trial->device->free_bytes;
}

size_t trial_dram_bytes(struct trial *trial, unsigned buffers, double times_l2)
{
    const double least_l2s = 4, longest_pass_us = 4000, usable = 0.8;
    const struct device_context *device = trial->device;
    const double l2_bytes = (double)device->card.l2_bytes;
    size_t bytes = 64 * MIB;
    while ((double)bytes < times_l2 * fmax(l2_bytes, 4 * MIB) / M_SQRT2)
        bytes *= 2;
    const double quick_bytes = device->fill_gb_per_s * 1e3 * longest_pass_us;
    while ((double)bytes > quick_bytes && (double)bytes / 2 >= fmax(least_l2s * l2_bytes, 16 * MIB))
        bytes /= 2;
    while (bytes > MIB && (double)bytes * buffers > usable * (double)device->free_bytes)
        bytes /= 2;
    if ((double)bytes * buffers < least_l2s * l2_bytes)
        trial_skip(trial, "the %s of free device memory cannot hold four times the L2",
                   as_size((double)device->free_bytes).text);
    return bytes;
}
