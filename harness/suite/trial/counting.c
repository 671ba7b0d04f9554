#include "harness/suite/trial/counting.h"

#include "harness/core/base/text.h"
#include "harness/suite/trial/work.h"

enum { MOST_PASSES = 64 };

static size_t add_metric(struct metric_selection *selection, const char *metric)
{
    if (!metric)
        return SIZE_MAX;
    for (size_t i = 0; i < selection->metric_count; i++)
        if (text_equal(selection->metrics[i], metric))
            return i;
    selection->metrics[selection->metric_count] = metric;
    return selection->metric_count++;
}

static struct counting add_counters(struct metric_selection *selection,
                                    const struct experiment *experiment, const bool *lacking)
{
    struct counting counting = {selection};
    for (unsigned i = 0; i < counter_count(experiment); i++) {
        counting.metric_of[i] =
            add_metric(selection, lacking[i] ? NULL : experiment->counters[i]->metric);
        counting.divisor_of[i] =
            add_metric(selection, lacking[i] ? NULL : experiment->counters[i]->per_metric);
    }
    return counting;
}

static size_t passes_of(struct profiler *profiler, const struct metric_selection *selection)
{
    return selection->metric_count > 0
               ? profiler_passes(profiler, selection->metrics, selection->metric_count)
               : 0;
}

/* One unknown name fails a whole selection, and only then is it worth asking name by name. */
static struct metric_selection own_selection(struct profiler *profiler,
                                             const struct experiment *experiment, bool *lacking)
{
    struct metric_selection own = {0};
    add_counters(&own, experiment, lacking);
    own.passes = passes_of(profiler, &own);
    if (own.passes > 0)
        return own;
    for (unsigned i = 0; i < counter_count(experiment); i++) {
        const struct counter *counter = experiment->counters[i];
        lacking[i] = !profiler_knows(profiler, counter->metric) ||
                     (counter->per_metric && !profiler_knows(profiler, counter->per_metric));
    }
    own = (struct metric_selection){0};
    add_counters(&own, experiment, lacking);
    own.passes = passes_of(profiler, &own);
    return own;
}

struct counting counting_plan(struct profiler *profiler, const struct experiment *experiment,
                              struct metric_selection *selections)
{
    bool lacking[MAX_COUNTERS] = {false};
    struct metric_selection own = own_selection(profiler, experiment, lacking),
                            *chosen = selections;
    if (own.metric_count == 0) {
        struct counting none = add_counters(&own, experiment, lacking);
        none.selection = NULL;
        return none;
    }
    for (; chosen->metric_count > 0; chosen++) {
        if (chosen->passes != own.passes ||
            chosen->metric_count + own.metric_count > MOST_SELECTED_METRICS)
            continue;
        struct metric_selection joint = *chosen;
        add_counters(&joint, experiment, lacking);
        if (joint.metric_count == chosen->metric_count || passes_of(profiler, &joint) == own.passes)
            break;
    }
    chosen->passes = own.passes;
    return add_counters(chosen, experiment, lacking);
}

void counting_record(const struct counting *counting, const struct experiment *experiment,
                     const struct reading *reading, struct row *row)
{
    for (unsigned i = 0; i < counter_count(experiment); i++) {
        if (counting->metric_of[i] == SIZE_MAX)
            continue;
        const size_t divisor = counting->divisor_of[i];
        const double value = reading->values[counting->metric_of[i]] /
                             (divisor == SIZE_MAX ? 1 : reading->values[divisor]);
        const double least = reading->expected[i].least, most = reading->expected[i].most;
        row->counters[i] = value;
        if (!reading->expected[i].stated)
            continue;
        row->counters_least[i] = least;
        row->counters_most[i] = most;
        if (value >= least && value <= most)
            continue;
        row->doubts |= DOUBT(DOUBT_COUNTER_MISMATCH);
        text_append(&row->note, "; ", "counter mismatch: %s reads %s, expected %s",
                    experiment->counters[i]->column.name,
                    isfinite(value) ? as_cell(value).text : "nothing", as_cell(least).text);
        if (most > least)
            text_append(&row->note, " ", isfinite(most) ? "to %s" : "or more%s",
                        as_cell(most).text);
    }
}

void counting_read(struct trial *trial, const struct measurement *measurement)
{
    const size_t launches_before = trial->launches;
    /* Loads the kernel, and leaves the caches as the timed runs found them. */
    work_time_us(trial, measurement);
    if (trial->launches == launches_before)
        trial_skip(trial, "counters see only kernels, and this point has none");
    bool ready = false;
    for (unsigned pass = 0; !ready; pass++) {
        trial_require(trial,
                      pass < MOST_PASSES || fail(&trial->error, "the profiler never finished"));
        work_prepare(trial, measurement);
        trial_require(trial, gpu_wait_for_all(&trial->error) &&
                                 profiler_begin_pass(trial->reading->profiler, &trial->error));
        work_run(trial, measurement);
        trial_require(trial, gpu_wait_for_all(&trial->error) &&
                                 profiler_end_pass(trial->reading->profiler, &ready,
                                                   trial->reading->values, &trial->error));
    }
}
