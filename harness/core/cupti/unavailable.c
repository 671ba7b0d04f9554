/* Stands in for this folder where the toolkit has no range profiler. */

#include "harness/core/cupti/profiler.h"

static bool refuse(struct error *error)
{
    return fail(error, "this program was built without CUPTI's range profiler; rebuild with CUDA "
                       "12.6 or later and its CUPTI headers");
}

struct profiler *profiler_open(void *context, unsigned device, struct error *error)
{
    (void)context, (void)device;
    refuse(error);
    return NULL;
}

void profiler_close(struct profiler *profiler)
{
    (void)profiler;
}

bool profiler_knows(struct profiler *profiler, const char *metric)
{
    (void)profiler, (void)metric;
    return false;
}

size_t profiler_passes(struct profiler *profiler, const char *const *metrics, size_t count)
{
    (void)profiler, (void)metrics, (void)count;
    return 0;
}

bool profiler_select(struct profiler *profiler, const char *const *metrics, size_t count,
                     struct error *error)
{
    (void)profiler, (void)metrics, (void)count;
    return refuse(error);
}

bool profiler_begin_pass(struct profiler *profiler, struct error *error)
{
    (void)profiler;
    return refuse(error);
}

bool profiler_end_pass(struct profiler *profiler, bool *ready, double *values, struct error *error)
{
    (void)profiler, (void)ready, (void)values;
    return refuse(error);
}

bool profiler_select_ranges(struct profiler *profiler, const char *const *metrics, size_t count,
                            size_t most_ranges, struct error *error)
{
    (void)most_ranges;
    return profiler_select(profiler, metrics, count, error);
}

bool profiler_begin_range(struct profiler *profiler, struct error *error)
{
    (void)profiler;
    return refuse(error);
}

bool profiler_end_range(struct profiler *profiler, struct error *error)
{
    (void)profiler;
    return refuse(error);
}
