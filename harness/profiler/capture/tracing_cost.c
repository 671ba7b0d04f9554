#include "harness/profiler/capture/tracing_cost.h"

#include "harness/core/base/stats.h"

#include <stdlib.h>

/* What CUPTI adds to a call that queues work, to a wait and to any other, as shares of a traced
 * launch's call. That call is timed in the program, so they follow its host and the state of its
 * caches. An interpreter also loses what tracing pushed out of those. */
static const double QUEUE_TRACING = 0.4, PYTHON_QUEUE_TRACING = 0.58, WAIT_TRACING = 0.2,
                    CALL_TRACING = 0.04, USUAL_LAUNCH_S = 5e-6;
/* A longer call waited for room in the queue, or loaded its kernel. */
static const double LONGEST_LAUNCH_S = 50e-6;

double tracing_launch_call_s(const struct recording *recording, const enum bearing *bearings)
{
    struct times times = {0};
    for (const struct event *event = recording->events;
         event < recording->events + recording->event_count; event++)
        if (recording->sites[event->site].kind == SITE_LAUNCH &&
            !recording->sites[event->site].in_graph && bearings[event->site] == BEARING_OWN &&
            1e-9 * event->duration_ns < LONGEST_LAUNCH_S)
            times_add(&times, 1e-9 * event->duration_ns);
    const double seconds =
        times.count > 0 ? median_of(times.seconds, times.count).value : USUAL_LAUNCH_S;
    free(times.seconds);
    return seconds;
}

double tracing_cost_s(const struct site *call, double launch_call_s, bool is_python)
{
    const bool queues = call->kind == SITE_LAUNCH || call->kind == SITE_COPY_CALL;
    const double share = queues ? (is_python ? PYTHON_QUEUE_TRACING : QUEUE_TRACING)
                         : call->kind == SITE_WAIT ? WAIT_TRACING
                                                   : CALL_TRACING;
    return call->own_s / fmax(1, call->count) + launch_call_s * share;
}
