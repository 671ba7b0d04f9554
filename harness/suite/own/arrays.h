#pragma once

/* The device arrays of a user's point: what they hold, putting that back, and whether it changed.
 */

#include "harness/suite/own/include/warpgauge_engine.h"
#include "harness/suite/trial/trial.h"

/* The buffer cache has a few more, which the timing needs. */
enum { MOST_ARRAYS = 20 };

/* When the checksums are taken. */
enum stage {
    STAGE_MADE,
    STAGE_READY,
    STAGE_BEGUN,
    STAGE_ENDED,
    STAGE_LATER,
    STAGE_FENCE_MADE,
    STAGE_FENCE_LATER,
    STAGE_COUNT
};

struct array {
    /* First, so that the one leads to the other. */
    struct warpgauge_array shown;
    /* A copy on the host of what the work left in it. */
    const void *result;
    bool is_changed_by_work;
};

struct checksums {
    uint64_t of[STAGE_COUNT][MOST_ARRAYS];
};

struct arrays {
    struct array items[MOST_ARRAYS];
    size_t count;
    /* On the device. */
    struct checksums *sums;
};

/* `given` is scratch memory with the elements, for WARPGAUGE_GIVEN. */
const struct warpgauge_array *arrays_add(struct trial *trial, struct arrays *arrays, size_t count,
                                         size_t element_bytes, enum warpgauge_contents contents,
                                         const void *given);
/* What the body itself has written into an array is from now on what that array holds. */
void arrays_adopt_changes(struct trial *trial, struct arrays *arrays);
void arrays_restore(struct trial *trial, const struct arrays *arrays, bool only_changed);
/* Fails the point if anything has written just past the end of an array. */
void arrays_check_fences(struct trial *trial, const struct arrays *arrays);
/* Queues the checksums of all arrays. */
void arrays_sum(struct trial *trial, const struct arrays *arrays, enum stage stage);
const struct checksums *arrays_sums(struct trial *trial, const struct arrays *arrays);

static inline size_t array_bytes(const struct array *array)
{
    return array->shown.count * array->shown.element_bytes;
}
