#pragma once

/* The names of these are part of the file format. */
enum cause {
    CAUSE_PAGEABLE,
    CAUSE_SMALL_COPIES,
    CAUSE_ROUND_TRIPS,
    CAUSE_LAUNCHES,
    CAUSE_ALLOCATION,
    CAUSE_HOST,
    CAUSE_SYNC,
    CAUSE_COMPILE,
    CAUSE_PRECISION,
    CAUSE_LAYOUT,
    CAUSE_ALIGNMENT,
    CAUSE_FUSION,
    /* Within a kernel, in the order in which cures are applied one upon another. */
    CAUSE_SPILLS,
    CAUSE_COALESCING,
    CAUSE_BANKS,
    CAUSE_ATOMICS,
    CAUSE_FP64,
    CAUSE_DIVERGENCE,
    CAUSE_BANDWIDTH,
    CAUSE_OCCUPANCY,
    CAUSE_PARTIAL_WAVE,
    CAUSE_BARRIERS,
    CAUSE_COUNT,
    FIRST_KERNEL_CAUSE = CAUSE_SPILLS,
};

extern const struct cause_words {
    /* `experiment` shows the effect and its cure. It is empty where none does. */
    const char *name, *experiment;
} cause_words[CAUSE_COUNT];
