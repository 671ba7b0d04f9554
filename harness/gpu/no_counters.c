/* Takes the place of counters.c where the toolkit has no range profiler. */

#include "harness/gpu/gpu.h"

static bool refuse(struct error *error)
{
    return fail(error, "this program was built without CUPTI's range profiler; rebuild with CUDA "
                       "12.6 or later and its CUPTI headers");
}

bool counters_open(struct error *error)
{
    return refuse(error);
}

bool counters_know(const char *metric)
{
    (void)metric;
    return false;
}

bool counters_select(const char *const *metrics, size_t count, struct error *error)
{
    (void)metrics, (void)count;
    return refuse(error);
}

bool counters_begin_pass(struct error *error)
{
    return refuse(error);
}

bool counters_end_pass(bool *ready, double *values, struct error *error)
{
    (void)ready, (void)values;
    return refuse(error);
}

void counters_close(void)
{
}
