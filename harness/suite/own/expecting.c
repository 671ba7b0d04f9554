#include "harness/suite/own/expecting.h"

#include "harness/core/base/clock.h"
#include "harness/suite/trial/trial_state.h"

#include <string.h>

enum { SAMPLES = 4096, SCALE_SAMPLES = 64, PIECE_ELEMENTS = 1 << 16, CLOCK_EVERY = 256 };
/* A sweep is given up once it has shown that it will take longer than the first. */
static const double SWEEP_SECONDS = 2, PACE_SECONDS = 0.05;

struct expectation {
    const struct warpgauge_reference *reference;
    size_t element_bytes;
    /* The size of a typical element. One that happens to lie near zero is allowed its error. */
    double scale;
};

static double scale_of(const struct warpgauge_reference *reference, size_t count)
{
    double sizes[SCALE_SAMPLES];
    for (size_t i = 0; i < SCALE_SAMPLES; i++)
        sizes[i] = fmax(0, fabs(reference->wanted((size_t)(pattern_double(1, i) * (double)count),
                                                  reference->closure)));
    const double scale = median_of(sizes, SCALE_SAMPLES).value;
    return isfinite(scale) ? scale : 0;
}

static bool agrees(struct trial *trial, size_t index, const void *element, const void *context)
{
    const struct expectation *expectation = context;
    const struct warpgauge_reference *reference = expectation->reference;
    if (reference->equals && reference->equals(element, index, reference->closure))
        return true;
    const double got = reference->value(element),
                 wanted = reference->wanted(index, reference->closure);
    const double size = fabs(wanted) > expectation->scale ? fabs(wanted) : expectation->scale;
    if (!reference->equals &&
        (got == wanted || (isfinite(wanted) && fabs(got - wanted) <= reference->tolerance * size)))
        return true;
    trial_reject(trial, "element %zu is %.10g, and the reference gives %.10g%s", index, got, wanted,
                 memcmp(element, &(uint64_t){UINT64_MAX}, expectation->element_bytes) == 0
                     ? "; if it is an output's, it was never written, or only added to"
                     : "");
    return false;
}

/* Gives the count of elements that it came to. */
static size_t sweep(struct trial *trial, struct warpgauge_array array,
                    const struct expectation *expectation)
{
    const size_t size = array.element_bytes;
    char *piece = trial_scratch(trial, PIECE_ELEMENTS * size);
    const double start = clock_seconds();
    for (size_t i = 0; i < array.count; i++) {
        if (i % CLOCK_EVERY == 0) {
            const double seconds = clock_seconds() - start;
            trial_stop_if_interrupted(trial);
            if (seconds > PACE_SECONDS && seconds * (double)array.count > SWEEP_SECONDS * (double)i)
                return i;
        }
        if (i % PIECE_ELEMENTS == 0) {
            const size_t count =
                array.count - i < PIECE_ELEMENTS ? array.count - i : PIECE_ELEMENTS;
            trial_copy(trial, piece, (const char *)array.data + i * size, count * size, 0);
            trial_wait(trial, 0);
        }
        if (!agrees(trial, i, piece + i % PIECE_ELEMENTS * size, expectation))
            trial_require(trial, false);
    }
    return array.count;
}

double own_expect(struct trial *trial, struct warpgauge_array array,
                  const struct warpgauge_reference *reference)
{
    static const enum element of_size[] = {
        [1] = ELEMENT_U8, [2] = ELEMENT_U16, [4] = ELEMENT_U32, [8] = ELEMENT_F64};
    const bool is_small = array.count <= SAMPLES;
    const struct expectation expectation = {
        reference, array.element_bytes,
        array.count > 1 && !reference->equals ? scale_of(reference, array.count) : 0};
    trial_check(trial, &(struct check){.output = array.data,
                                       .count = array.count,
                                       .element = of_size[array.element_bytes],
                                       .agrees = agrees,
                                       .context = &expectation,
                                       .samples = SAMPLES});
    trial_require(trial, !trial->rejected);
    return is_small ? 100
                    : 100 * fmax(SAMPLES, (double)sweep(trial, array, &expectation)) /
                          (double)array.count;
}
