#pragma once

/* A doubt is a known reason why a figure may be wrong. It belongs to the points that it touches,
 * and to the constants fitted from them. */

#include <stdbool.h>
#include <stdint.h>

enum doubt {
    DOUBT_DEBUG_BUILD,
    DOUBT_BUILD_FLAGS,
    DOUBT_JIT,
    DOUBT_PROFILER,
    DOUBT_LAUNCH_BLOCKING,
    DOUBT_OTHER_PROCESS,
    DOUBT_MPS,
    DOUBT_BUSY_HOST,
    DOUBT_BUSY_LINK,
    DOUBT_ONE_CORE,
    DOUBT_THROTTLED,
    DOUBT_COUNTER_MISMATCH,
    DOUBT_UNVERIFIED,
    DOUBT_ABOVE_CEILING,
    /* A name that a later version wrote. */
    DOUBT_UNKNOWN,
    DOUBT_COUNT,
};

/* The names are part of the file format. A cause and a remedy are each one sentence, with no full
 * stop. */
extern const struct doubt_words {
    const char *name, *cause, *remedy;
} doubt_words[DOUBT_COUNT];

/* Reading the clock twice takes 2 to 60 cycles in optimised code, and over 300 under -G. */
enum { DEBUG_CLOCK_CYCLES = 150 };

typedef uint32_t doubt_set;
#define DOUBT(doubt) ((doubt_set)1 << (doubt))

struct doubt_names {
    char text[224];
};

/* The names with spaces between them, as a `doubts` cell holds them. */
struct doubt_names doubts_text(doubt_set doubts);
doubt_set doubts_parse(const char *text);
