#pragma once

/* What the injected library sends to `warpgauge diagnose` over a socket: events, each followed by
 * `extra_bytes` of its own. Both sides are of one build, and nothing here is stored. */

#include "harness/core/model/card.h"
#include "harness/core/model/copies.h"
#include "harness/core/model/kernel_counters.h"

#include <stdbool.h>
#include <stdint.h>

/* The variables through which the library is told what to do. */
#define SOCKET_VARIABLE "WARPGAUGE_SOCKET"
#define NO_COUNTERS_VARIABLE "WARPGAUGE_NO_COUNTERS"
#define KERNEL_VARIABLE "WARPGAUGE_KERNEL"
#define RANGE_VARIABLE "WARPGAUGE_RANGE"

enum { MOST_EXTRA_BYTES = 8192 };

enum event_kind {
    /* These have a time. */
    EVENT_KERNEL,
    EVENT_COPY,
    EVENT_CALL,
    /* The library held the program up, to try a kernel alone or to count it. */
    EVENT_PAUSE,
    /* A look at the line that a Python program is in. */
    EVENT_SAMPLE,
    /* A struct card follows. */
    EVENT_CARD,
    /* A text follows these: a kernel's name, its place in the source, or why counters or the whole
       trace are missing. */
    EVENT_NAME,
    EVENT_SOURCE,
    EVENT_NO_COUNTERS,
    EVENT_NO_TRACE,
    /* KERNEL_COUNTER_COUNT doubles follow. */
    EVENT_COUNTERS,
    /* A text follows, which says why a kernel is not counted. */
    EVENT_UNCOUNTED,
    /* A text follows these. It is a caller's file:line; or its stack, with a line "OFFSET PATH" for
       each frame and the innermost first; or why there are no callers. */
    EVENT_CALLER_LINE,
    EVENT_CALLER_STACK,
    EVENT_NO_CALLERS,
    EVENT_KIND_COUNT,
};

/* One kernel in one launch shape. It has no padding, so its bytes can be hashed and compared. */
struct shape {
    uint64_t name_hash;
    uint32_t grid[3], block[3];
    uint64_t dynamic_shared_bytes;
};

enum call_kind {
    CALL_LAUNCH,
    CALL_COPY,
    CALL_WAIT,
    CALL_ALLOCATE,
    CALL_FREE,
    CALL_LOAD,
    CALL_KIND_COUNT
};

/* Stands for the innermost line of the user's own code. */
typedef uint32_t caller_id;
enum { NO_CALLER = 0 };

struct event {
    enum event_kind kind;
    uint32_t extra_bytes;
    uint64_t start_ns, end_ns;
    /* For work on the card: when the call that queued it returned, or 0. */
    uint64_t queued_ns;
    caller_id caller;
    bool in_graph, opens_range;
    union {
        struct {
            struct shape shape;
            uint32_t registers, static_shared_bytes, local_bytes;
            /* Then its times mean nothing. */
            bool was_counted;
        } kernel;
        struct {
            struct shape shape;
            /* Of the allocations that its arguments point into. */
            uint64_t argument_bytes;
            /* Each pass came from another launch. */
            bool passes_span_launches;
        } counters;
        struct {
            uint64_t bytes;
            enum direction direction;
            enum history history;
            bool pageable;
        } copy;
        struct {
            enum call_kind kind;
            /* The host cannot run ahead of the card past it. */
            bool blocks;
            /* It queued one kernel, whose record is to come. */
            bool queued_kernel;
        } call;
        struct {
            struct shape shape;
            /* Until then it waited for the card, which did the program's own work. */
            uint64_t idle_from_ns;
            /* How long a launch that was counted would have run; else 0. */
            uint64_t usual_ns;
        } pause;
    };
};

static inline uint64_t hash_bytes(const void *bytes, uint64_t size)
{
    uint64_t hash = size;
    for (uint64_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        __builtin_memcpy(&word, (const char *)bytes + at,
                         size - at < sizeof word ? size - at : sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
        hash ^= hash >> 29;
    }
    return hash;
}

/* Both sides tell the user's files from others by parts of their paths. */
static inline bool path_has_any(const char *path, const char *const *marks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (__builtin_strstr(path, marks[i]))
            return true;
    return false;
}
