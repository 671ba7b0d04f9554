#pragma once

/* The kinds of copy that a program makes. */

enum direction { DIRECTION_UP, DIRECTION_DOWN, DIRECTION_ON_CARD, DIRECTION_FILL, DIRECTION_COUNT };

/* What an upload has to do with earlier copies. */
enum history {
    HISTORY_NEW,
    /* A sample of its bytes is as it was at the last upload from that buffer. */
    HISTORY_UNCHANGED,
    /* It was downloaded into this buffer since the last upload from it. */
    HISTORY_RETURNED,
    HISTORY_COUNT,
};
