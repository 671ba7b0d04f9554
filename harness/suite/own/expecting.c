#include "harness/suite/own/expecting.h"

#include "harness/core/base/clock.h"
#include "harness/suite/trial/trial_state.h"

enum { SAMPLES = 4096, FIRST_PIECE = 256, LARGEST_PIECE = 1 << 20 };
/* A sweep is given up once it has shown that it will take longer than the first. */
static const double SWEEP_SECONDS = 1, PACE_SECONDS = 0.03;

static bool all_agree(struct trial *trial, const struct warpgauge_reference *reference,
                      const void *elements, size_t first, size_t count)
{
    struct warpgauge_mismatch wrong;
    if (reference->agrees(reference->closure, elements, first, count, &wrong))
        return true;
    trial_reject(trial, "element %zu is %.10g, and the reference gives %.10g%s", wrong.index,
                 wrong.got, wrong.wanted,
                 isnan(wrong.got) ? "; an output's element is nan until it is written" : "");
    return false;
}

static bool agrees(struct trial *trial, size_t index, const void *element, const void *reference)
{
    return all_agree(trial, reference, element, index, 1);
}

/* Gives the count of elements that it came to. */
static size_t sweep(struct trial *trial, struct warpgauge_array array,
                    const struct warpgauge_reference *reference)
{
    const size_t size = array.element_bytes;
    char *elements = trial_scratch(trial, LARGEST_PIECE * size);
    const double start = clock_seconds();
    size_t done = 0;
    while (done < array.count) {
        const double seconds = clock_seconds() - start;
        if (seconds > PACE_SECONDS && seconds * (double)array.count > SWEEP_SECONDS * (double)done)
            break;
        const size_t count = (size_t)fmin(fmin((double)(FIRST_PIECE + done), LARGEST_PIECE),
                                          (double)(array.count - done));
        trial_copy(trial, elements, (const char *)array.data + done * size, count * size, 0);
        trial_wait(trial, 0);
        trial_require(trial, all_agree(trial, reference, elements, done, count));
        done += count;
    }
    return done;
}

double own_expect(struct trial *trial, struct warpgauge_array array,
                  struct warpgauge_reference reference)
{
    static const enum element of_size[] = {
        [1] = ELEMENT_U8, [2] = ELEMENT_U16, [4] = ELEMENT_U32, [8] = ELEMENT_F64};
    trial_check(trial, &(struct check){.output = array.data,
                                       .count = array.count,
                                       .element = of_size[array.element_bytes],
                                       .agrees = agrees,
                                       .context = &reference,
                                       .samples = SAMPLES});
    trial_require(trial, !trial->rejected);
    return array.count <= SAMPLES
               ? 100
               : 100 * fmax(SAMPLES, (double)sweep(trial, array, &reference)) / (double)array.count;
}
