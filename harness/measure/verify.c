/* Comparing an output with its CPU reference. */

#include "harness/base/random.h"
#include "harness/measure/trial_state.h"

#include <string.h>

enum { DEFAULT_SAMPLES = 4096, WORD_BYTES = sizeof(uint32_t) };

/* A right value may be all ones too, but not so many in a row of searches. */
enum { POISON_SEARCHES = 16 };

struct sample {
    size_t count;
    /* In the buffer, in elements. */
    size_t *indices;
};

double copied_word(size_t index, const void *seed)
{
    return pattern_word(*(const uint32_t *)seed, index);
}

static size_t element_bytes(const struct check *check)
{
    return check->element == ELEMENT_F64 ? sizeof(double) : WORD_BYTES;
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
    const size_t size = element_bytes(check);
    if (stock_is_on_device(&trial->rig->stock, check->output)) {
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
    const size_t size = element_bytes(check), words = size / WORD_BYTES;
    char *values = trial_scratch(trial, sample.count * size);
    if (!stock_is_on_device(&trial->rig->stock, check->output)) {
        for (size_t i = 0; i < sample.count; i++)
            memcpy(values + i * size, (const char *)check->output + sample.indices[i] * size, size);
        return values;
    }
    size_t *word_indices = trial_scratch(trial, sample.count * words * sizeof *word_indices);
    for (size_t i = 0; i < sample.count * words; i++)
        word_indices[i] = sample.indices[i / words] * words + i % words;
    trial_require(trial, gpu_gather(check->output, word_indices, sample.count * words,
                                    (uint32_t *)values, &trial->error));
    return values;
}

static bool agrees(struct trial *trial, const struct check *check, struct sample sample)
{
    const void *values = fetch(trial, check, sample);
    for (size_t i = 0; i < sample.count; i++) {
        const double got = check->element == ELEMENT_U32   ? (double)((const uint32_t *)values)[i]
                           : check->element == ELEMENT_F32 ? (double)((const float *)values)[i]
                                                           : ((const double *)values)[i];
        const double wanted = check->reference(sample.indices[i], check->context);
        /* Written so that NAN, on either side, does not pass. */
        if (!(fabs(got - wanted) <= check->tolerance * fmax(1, fabs(wanted)))) {
            trial_reject(trial, "element %zu is %.10g, and the CPU gives %.10g", sample.indices[i],
                         got, wanted);
            return false;
        }
    }
    return true;
}

static void search_for_poison(struct trial *trial, const struct check *check)
{
    const size_t size = element_bytes(check), words = size / WORD_BYTES;
    const struct strips strips = check->pitch
                                     ? (struct strips){check->output, check->count / check->width,
                                                       check->width * size, check->pitch * size}
                                     : (struct strips){check->output, check->count, size, size};
    size_t from = 0;
    for (unsigned search = 0; search < POISON_SEARCHES; search++) {
        size_t word = SIZE_MAX;
        trial_require(trial, gpu_find_poison(strips, from, &word, &trial->error));
        if (word == SIZE_MAX)
            return;
        size_t index = buffer_index(check, word / words);
        if (!agrees(trial, check, (struct sample){1, &index}))
            return;
        from = word + 1;
    }
}

void trial_check(struct trial *trial, const struct check *check)
{
    trial_require(trial,
                  check->count > 0 || fail(&trial->error, "the check has nothing to compare"));
    trial_require(trial, gpu_wait_for_all(&trial->error));
    const struct sample sample = choose_sample(trial, check);
    if (agrees(trial, check, sample) && sample.count < check->count &&
        stock_is_on_device(&trial->rig->stock, check->output))
        search_for_poison(trial, check);
}
