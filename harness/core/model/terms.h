#pragma once

/* The words in which a run describes itself. Their spellings are part of the file format. */

/* The first seven are the classic bottlenecks of a kernel, in the order in which summaries give
 * them. */
enum bottleneck {
    BOTTLENECK_TRANSFERS,
    BOTTLENECK_BANDWIDTH,
    BOTTLENECK_COALESCING,
    BOTTLENECK_OCCUPANCY,
    BOTTLENECK_DIVERGENCE,
    BOTTLENECK_BARRIERS,
    BOTTLENECK_TAIL,
    BOTTLENECK_COMPUTE,
    BOTTLENECK_LATENCY,
    BOTTLENECK_LAUNCHES,
    BOTTLENECK_OFFLOAD,
    /* Of an experiment in a user's own file. */
    BOTTLENECK_OWN,
    BOTTLENECK_COUNT,
};

/* That of a user's experiment which names no variants. A point's name leaves it out. */
#define ONLY_VARIANT "default"

enum better { BETTER_NEITHER, BETTER_HIGHER, BETTER_LOWER, BETTER_COUNT };
enum kind { KIND_COST, KIND_CURE, KIND_CEILING, KIND_FIT, KIND_COUNT };
enum role { ROLE_KEY, ROLE_RESULT, ROLE_DETAIL, ROLE_COUNT };
enum status { STATUS_OK, STATUS_SKIPPED, STATUS_FAILED, STATUS_COUNT };
enum mode { MODE_FULL, MODE_QUICK, MODE_CUSTOM, MODE_ONCE, MODE_CHECK, MODE_COUNT };
/* Whose clock timed a result. */
enum side { SIDE_DEVICE, SIDE_HOST, SIDE_COUNT };
/* What a figure describes: the card, its link and driver, or the host's cores and memory. A figure
 * that depends on several of them gets the one that is listed last. */
enum subject { SUBJECT_CARD, SUBJECT_LINK, SUBJECT_HOST, SUBJECT_COUNT };
/* Why the clock was held down. Only the first is also met on a sound card. */
enum throttle {
    THROTTLE_POWER_LIMIT,
    THROTTLE_HEAT,
    THROTTLE_POWER_BRAKE,
    THROTTLE_HARDWARE,
    THROTTLE_COUNT
};
typedef unsigned throttle_set;
#define THROTTLE(reason) (1U << (reason))

extern const char *const bottleneck_names[BOTTLENECK_COUNT];
extern const char *const better_names[BETTER_COUNT];
extern const char *const kind_names[KIND_COUNT];
extern const char *const role_names[ROLE_COUNT];
extern const char *const status_names[STATUS_COUNT];
extern const char *const mode_names[MODE_COUNT];
extern const char *const side_names[SIDE_COUNT];
extern const char *const subject_names[SUBJECT_COUNT];
extern const char *const throttle_names[THROTTLE_COUNT];
