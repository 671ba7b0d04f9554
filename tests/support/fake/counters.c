/* The fake's profiler. */

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/core/cupti/profiler.h"
#include "tests/support/fake/internal.h"

#include <stdlib.h>
#include <string.h>

enum { PASSES = 3 };

struct profiler {
    const char *const *selected;
    size_t selected_count, passes;
    /* The room for marked ranges, or 0; those of this pass, and of the pass before. */
    size_t most_ranges, ranges, last_ranges;
    double *values;
};

struct profiler *profiler_open(void *context, unsigned device, struct error *error)
{
    static struct profiler profiler;
    (void)context, (void)device;
    fake.counters_opened = true;
    return !fake.counters_refusal || fail(error, "%s", fake.counters_refusal) ? &profiler : NULL;
}

bool profiler_knows(struct profiler *profiler, const char *metric)
{
    (void)profiler;
    return !fake.unknown_metric || !text_equal(metric, fake.unknown_metric);
}

/* A further pass for every few metrics, so that not all experiments can share a selection. */
size_t profiler_passes(struct profiler *profiler, const char *const *metrics, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!profiler_knows(profiler, metrics[i]))
            return 0;
    return 1 + count / 8;
}

bool profiler_select(struct profiler *profiler, const char *const *metrics, size_t count,
                     struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!profiler_knows(profiler, metrics[i]))
            return fail(error, "one unknown metric fails the whole set");
    profiler->selected = metrics;
    profiler->selected_count = count;
    profiler->passes = profiler->most_ranges = 0;
    return true;
}

bool profiler_select_ranges(struct profiler *profiler, const char *const *metrics, size_t count,
                            size_t most_ranges, struct error *error)
{
    const bool ok = profiler_select(profiler, metrics, count, error);
    profiler->most_ranges = most_ranges;
    free(profiler->values);
    profiler->values = allocate(most_ranges * count, sizeof *profiler->values);
    return ok;
}

static void read_metrics(const struct profiler *profiler, double *values)
{
    for (size_t i = 0; i < profiler->selected_count; i++)
        values[i] = fake.read_metric ? fake.read_metric(profiler->selected[i]) : 1;
}

bool profiler_begin_range(struct profiler *profiler, struct error *error)
{
    fake.profiling = true;
    return profiler->ranges < profiler->most_ranges || fail(error, "no room for another range");
}

bool profiler_end_range(struct profiler *profiler, struct error *error)
{
    fake.profiling = false;
    read_metrics(profiler, &profiler->values[profiler->ranges++ * profiler->selected_count]);
    return fake_alive(error);
}

bool profiler_begin_pass(struct profiler *profiler, struct error *error)
{
    fake.passes++;
    profiler->last_ranges = profiler->ranges;
    profiler->ranges = 0;
    fake.profiling = profiler->most_ranges == 0;
    return fake_alive(error);
}

bool profiler_end_pass(struct profiler *profiler, bool *ready, double *values, struct error *error)
{
    fake.profiling = false;
    if (profiler->passes % PASSES > 0 && profiler->ranges != profiler->last_ranges)
        return fail(error, "the passes have unlike ranges");
    *ready = ++profiler->passes % PASSES == 0;
    if (*ready && profiler->most_ranges > 0)
        memcpy(values, profiler->values,
               profiler->ranges * profiler->selected_count * sizeof *values);
    else if (*ready)
        read_metrics(profiler, values);
    return fake_alive(error);
}

void profiler_close(struct profiler *profiler)
{
    (void)profiler;
    fake.profiling = false;
}
