/* The fake's profiler. */

#include "harness/core/base/text.h"
#include "harness/core/cupti/profiler.h"
#include "tests/support/fake/internal.h"

enum { PASSES = 3 };

struct profiler {
    const char *const *selected;
    size_t selected_count, passes;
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
    profiler->passes = 0;
    return true;
}

bool profiler_begin_pass(struct profiler *profiler, struct error *error)
{
    (void)profiler;
    fake.profiling = true;
    return fake_alive(error);
}

bool profiler_end_pass(struct profiler *profiler, bool *ready, double *values, struct error *error)
{
    fake.profiling = false;
    *ready = ++profiler->passes % PASSES == 0;
    for (size_t i = 0; *ready && i < profiler->selected_count; i++)
        values[i] = fake.read_metric ? fake.read_metric(profiler->selected[i]) : 1;
    return fake_alive(error);
}

void profiler_close(struct profiler *profiler)
{
    (void)profiler;
    fake.profiling = false;
}
