#include "harness/suite/own/arrays.h"

#include "harness/suite/trial/trial_state.h"

/* After each array, so that a write past its end shows. */
enum { FENCE_BYTES = 4096 };

/* Fills and checksums take whole words. */
static size_t padded_bytes(const struct array *array)
{
    return (array_bytes(array) + sizeof(uint32_t) - 1) / sizeof(uint32_t) * sizeof(uint32_t);
}

static void restore(struct trial *trial, const struct array *array)
{
    void *data = array->shown.data;
    const size_t bytes = padded_bytes(array);
    const enum warpgauge_contents contents = array->shown.contents;
    if (contents == WARPGAUGE_GIVEN)
        trial_copy(trial, data, array->shown.given, array_bytes(array), 0);
    else if (contents == WARPGAUGE_ZEROS || contents == WARPGAUGE_OUTPUT)
        trial_require(trial, gpu_set(data, contents == WARPGAUGE_ZEROS ? 0 : UINT8_MAX, bytes,
                                     &trial->error));
    else
        trial_fill(trial, data, bytes,
                   contents == WARPGAUGE_RANDOM_BITS     ? PATTERN_WORDS
                   : contents == WARPGAUGE_RANDOM_FLOATS ? PATTERN_FLOATS
                                                         : PATTERN_DOUBLES,
                   array->shown.seed);
}

static void sum(struct trial *trial, const struct arrays *arrays, size_t id, enum stage stage)
{
    const struct array *array = &arrays->items[id];
    trial_require(trial, gpu_checksum(array->shown.data, padded_bytes(array),
                                      &arrays->sums->of[stage][id], &trial->error));
}

static void *fence_of(const struct array *array)
{
    return (char *)array->shown.data + padded_bytes(array);
}

static void sum_fence(struct trial *trial, const struct arrays *arrays, size_t id, enum stage stage)
{
    trial_require(trial, gpu_checksum(fence_of(&arrays->items[id]), FENCE_BYTES,
                                      &arrays->sums->of[stage][id], &trial->error));
}

const struct warpgauge_array *arrays_add(struct trial *trial, struct arrays *arrays, size_t count,
                                         size_t element_bytes, enum warpgauge_contents contents,
                                         const void *given)
{
    trial_require(trial,
                  arrays->count < MOST_ARRAYS ||
                      fail(&trial->error, "a point may have %d arrays at most", MOST_ARRAYS));
    if (!arrays->sums)
        arrays->sums = trial_buffer(trial, sizeof *arrays->sums);
    const size_t id = arrays->count;
    struct array *array = &arrays->items[id];
    *array = (struct array){
        {NULL, count, element_bytes, contents, pattern_word(trial_seed(trial), id), given}};
    array->shown.data = trial_buffer(trial, padded_bytes(array) + FENCE_BYTES);
    arrays->count++;
    restore(trial, array);
    sum(trial, arrays, id, STAGE_MADE);
    trial_fill(trial, fence_of(array), FENCE_BYTES, PATTERN_WORDS, ~array->shown.seed);
    sum_fence(trial, arrays, id, STAGE_FENCE_MADE);
    /* The body may use it from any stream. */
    trial_wait(trial, 0);
    return &array->shown;
}

void arrays_sum(struct trial *trial, const struct arrays *arrays, enum stage stage)
{
    for (size_t id = 0; id < arrays->count; id++)
        sum(trial, arrays, id, stage);
}

const struct checksums *arrays_sums(struct trial *trial, const struct arrays *arrays)
{
    return arrays->sums ? trial_download(trial, arrays->sums, sizeof *arrays->sums) : NULL;
}

void arrays_adopt_changes(struct trial *trial, struct arrays *arrays)
{
    trial_require(trial, gpu_wait_for_all(&trial->error));
    arrays_sum(trial, arrays, STAGE_READY);
    const struct checksums *sums = arrays_sums(trial, arrays);
    for (size_t id = 0; id < arrays->count; id++) {
        struct array *array = &arrays->items[id];
        if (sums->of[STAGE_READY][id] != sums->of[STAGE_MADE][id]) {
            array->shown.contents = WARPGAUGE_GIVEN;
            array->shown.given = trial_download(trial, array->shown.data, array_bytes(array));
            sum(trial, arrays, id, STAGE_MADE);
        }
    }
}

void arrays_restore(struct trial *trial, const struct arrays *arrays, bool only_changed)
{
    for (const struct array *array = arrays->items; array < arrays->items + arrays->count; array++)
        if (!only_changed ||
            (array->is_changed_by_work && array->shown.contents != WARPGAUGE_OUTPUT))
            restore(trial, array);
}

void arrays_check_fences(struct trial *trial, const struct arrays *arrays)
{
    for (size_t id = 0; id < arrays->count; id++)
        sum_fence(trial, arrays, id, STAGE_FENCE_LATER);
    const struct checksums *sums = arrays_sums(trial, arrays);
    for (size_t id = 0; id < arrays->count; id++)
        trial_require(trial, sums->of[STAGE_FENCE_LATER][id] == sums->of[STAGE_FENCE_MADE][id] ||
                                 fail(&trial->error,
                                      "the work wrote past the end of the body's array number %zu, "
                                      "which has %zu elements",
                                      id + 1, arrays->items[id].shown.count));
}
