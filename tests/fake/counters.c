/* The fake's profiler. */

#include "harness/base/text.h"
#include "tests/fake/internal.h"

enum { PASSES = 3 };

static const char *const *selected;
static size_t selected_count, passes;

bool counters_open(struct error *error)
{
    fake.counters_opened = true;
    return !fake.counters_refusal || fail(error, "%s", fake.counters_refusal);
}

bool counters_know(const char *metric)
{
    return !fake.unknown_metric || !text_equal(metric, fake.unknown_metric);
}

bool counters_select(const char *const *metrics, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!counters_know(metrics[i]))
            return fail(error, "one unknown metric fails the whole set");
    selected = metrics;
    selected_count = count;
    passes = 0;
    return true;
}

bool counters_begin_pass(struct error *error)
{
    fake.profiling = true;
    return fake_alive(error);
}

bool counters_end_pass(bool *ready, double *values, struct error *error)
{
    fake.profiling = false;
    *ready = ++passes % PASSES == 0;
    for (size_t i = 0; *ready && i < selected_count; i++)
        values[i] = fake.read_metric ? fake.read_metric(selected[i]) : 1;
    return fake_alive(error);
}

void counters_close(void)
{
    fake.profiling = false;
    selected_count = 0;
}
