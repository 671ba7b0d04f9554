/* Comparing an output with its CPU reference. */

#include "harness/core/base/random.h"
#include "harness/suite/trial/trial_state.h"

#include <string.h>

enum { DEFAULT_SAMPLES = 4096 };

struct sample {
    size_t count;
    /* In the buffer, in elements. */
    size_t *indices;
};

double copied_word(size_t index, const void *seed)
{
    return pattern_word(*(const uint32_t *)seed, index);
}

static struct elements elements_of(const struct check *check)
{
    return (struct elements){.start = check->output,
                             .bytes_each = element_bytes(check->element),
                             .count = check->count,
                             .width = check->pitch ? check->width : 1,
                             .pitch = check->pitch ? check->pitch : 1};
}

static size_t buffer_index(const struct check *check, size_t written_index)
{
    if (check->pitch == 0)
        return written_index;
    return written_index / check->width * check->pitch + written_index % check->width;
}

/* The same for the poisoning as for the comparison. Both ends are in it, where bounds go wrong. */
static struct sample choose_sample(struct trial *trial, const struct check *check)
{
    size_t count = check->samples ? check->samples : DEFAULT_SAMPLES;
    count = count < GPU_GATHER_LIMIT / 2 ? count : GPU_GATHER_LIMIT / 2;
    count = count < check->count ? count : check->count;
    const struct sample sample = {count, trial_scratch(trial, count * sizeof *sample.indices)};
    const size_t edge = count == check->count ? count : count / 8 + 1;
    struct random random = {trial_seed(trial) + check->count};
    for (size_t i = 0; i < count; i++) {
        const size_t written = i < edge       ? i
                               : i < 2 * edge ? check->count - 1 - (i - edge)
                                              : random_below(&random, check->count);
        sample.indices[i] = buffer_index(check, written);
    }
    return sample;
}

void trial_poison(struct trial *trial, const struct check *check)
{
    const size_t size = element_bytes(check->element);
    if (buffer_cache_is_on_device(trial->buffers, check->output)) {
        const size_t bytes = (buffer_index(check, check->count - 1) + 1) * size;
        trial_require(trial, gpu_set(check->output, UINT8_MAX, bytes, &trial->error));
        trial_wait(trial, 0);
        return;
    }
    const struct sample sample = choose_sample(trial, check);
    for (size_t i = 0; i < sample.count; i++)
        memset((char *)check->output + sample.indices[i] * size, UINT8_MAX, size);
}

static const void *fetch(struct trial *trial, const struct check *check, struct sample sample)
{
    const size_t size = element_bytes(check->element);
    char *values = trial_scratch(trial, sample.count * size);
    if (buffer_cache_is_on_device(trial->buffers, check->output))
        trial_require(trial, gpu_gather(elements_of(check), sample.indices, sample.count, values,
                                        &trial->error));
    else
        for (size_t i = 0; i < sample.count; i++)
            memcpy(values + i * size, (const char *)check->output + sample.indices[i] * size, size);
    return values;
}

static bool element_agrees(struct trial *trial, const struct check *check, size_t index,
                           const void *element)
{
    trial_stop_if_interrupted(trial);
    if (check->agrees)
        return check->agrees(trial, index, element, check->context);
    const double got = element_value(check->element, element, 0);
    const double wanted = check->reference(index, check->context);
    /* Written so that NAN, on either side, does not pass. */
    if (fabs(got - wanted) <= check->tolerance * fmax(1, fabs(wanted)))
        return true;
    trial_reject(trial, "element %zu is %.10g, and the CPU gives %.10g", index, got, wanted);
    return false;
}

static bool agrees(struct trial *trial, const struct check *check, struct sample sample)
{
    const char *values = fetch(trial, check, sample);
    for (size_t i = 0; i < sample.count; i++)
        if (!element_agrees(trial, check, sample.indices[i],
                            values + i * element_bytes(check->element)))
            return false;
    return true;
}

/* A right value may have the poison's bits too, so each such element is held against its reference.
 * The stretch that is searched at once shrinks until its finds fit the list. */
static void search_for_poison(struct trial *trial, const struct check *check)
{
    const void *poison =
        memset(trial_scratch(trial, sizeof(uint64_t)), UINT8_MAX, sizeof(uint64_t));
    size_t *indices = trial_scratch(trial, GPU_GATHER_LIMIT * sizeof *indices);
    for (size_t first = 0, stretch = check->count; first < check->count;) {
        const size_t end = stretch < check->count - first ? first + stretch : check->count;
        size_t found = 0;
        trial_stop_if_interrupted(trial);
        trial_require(
            trial, gpu_find_poison(elements_of(check), first, end, indices, &found, &trial->error));
        if (found > GPU_GATHER_LIMIT) {
            stretch = (end - first) / 2;
            continue;
        }
        for (size_t i = 0; i < found; i++)
            if (!element_agrees(trial, check, indices[i], poison))
                return;
        first = end;
    }
}

void trial_check(struct trial *trial, const struct check *check)
{
    trial_require(trial,
                  check->count > 0 || fail(&trial->error, "the check has nothing to compare"));
    trial_require(trial, gpu_wait_for_all(&trial->error));
    const struct sample sample = choose_sample(trial, check);
    if (agrees(trial, check, sample) && sample.count < check->count &&
        buffer_cache_is_on_device(trial->buffers, check->output))
        search_for_poison(trial, check);
}
