#include "harness/suite/trial/counting.h"

#include "harness/core/base/text.h"
#include "harness/suite/trial/work.h"

#include <string.h>

/* Some 40 runs of a point under the profiler take as long as one more selection. */
enum { RUNS_A_SELECTION = 40 };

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

size_t counted_points(const struct point_table *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->row_count; i++)
        count += is_to_count(&table->rows[i]);
    return count;
}

static bool names_any(const char *metric, struct words parts)
{
    for (size_t i = 0; i < parts.count; i++)
        if (strstr(metric, parts.items[i]))
            return true;
    return false;
}

/* A range holds all of the work, not only its first kernel, and some idle time around it. So it
 * suits only one kernel, and metrics that stand still while none runs. */
static enum counting_way way_of(const struct point_table *table, const struct metric_selection *own)
{
    for (size_t i = 0; i < table->row_count; i++)
        if (is_to_count(&table->rows[i]) && !table->rows[i].is_one_launch)
            return COUNT_ALONE;
    enum counting_way way = COUNT_IN_RANGES;
    for (size_t i = 0; i < own->metric_count; i++) {
        const char *metric = own->metrics[i];
        if (!names_any(metric, WORDS("sm__", "smsp__", "l1tex__", "lts__t_", "dram__bytes")) ||
            names_any(metric, WORDS("elapsed", "second", "region", "frame")))
            return COUNT_ALONE;
        way = strstr(metric, "sass") ? COUNT_PATCHED_IN_RANGES : way;
    }
    return way;
}

static bool is_worth_joining(const struct metric_selection *one,
                             const struct metric_selection *other, size_t joint_passes)
{
    return joint_passes > 0 && joint_passes * (one->points + other->points) <=
                                   one->needed_runs + other->needed_runs + RUNS_A_SELECTION;
}

/* The selection that has taken `own` in, or else the first empty one. */
static struct metric_selection *join(struct profiler *profiler, const struct metric_selection *own,
                                     struct metric_selection *selections)
{
    struct metric_selection *each = selections;
    for (; each->metric_count > 0; each++) {
        if (each->way != own->way ||
            each->metric_count + own->metric_count > MOST_SELECTED_METRICS ||
            !is_worth_joining(each, own, own->passes > each->passes ? own->passes : each->passes))
            continue;
        struct metric_selection joint = *each;
        for (size_t i = 0; i < own->metric_count; i++)
            add_metric(&joint, own->metrics[i]);
        if (joint.metric_count > each->metric_count)
            joint.passes = passes_of(profiler, &joint);
        if (is_worth_joining(each, own, joint.passes)) {
            joint.points += own->points;
            joint.needed_runs += own->needed_runs;
            *each = joint;
            break;
        }
    }
    return each;
}

struct counting counting_plan(struct profiler *profiler, const struct point_table *table,
                              struct metric_selection *selections)
{
    const struct experiment *experiment = table->experiment;
    bool lacking[MAX_COUNTERS] = {false};
    struct metric_selection own = own_selection(profiler, experiment, lacking);
    if (own.metric_count == 0) {
        struct counting none = add_counters(&own, experiment, lacking);
        none.selection = NULL;
        return none;
    }
    own.points = counted_points(table);
    own.needed_runs = own.points * own.passes;
    own.way = way_of(table, &own);
    struct metric_selection *chosen = join(profiler, &own, selections);
    /* So few points do not repay a selection that only patched kernels can join. */
    if (chosen->metric_count == 0 && own.way == COUNT_PATCHED_IN_RANGES &&
        own.needed_runs < RUNS_A_SELECTION) {
        own.way = COUNT_ALONE;
        chosen = join(profiler, &own, selections);
    }
    if (chosen->metric_count == 0)
        *chosen = own;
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

static void run_in_range(struct trial *trial, const struct measurement *measurement)
{
    struct profiler *profiler = trial->reading->profiler;
    struct error *error = &trial->error;
    work_prepare(trial, measurement);
    trial_require(trial, gpu_wait_for_all(error) && profiler_begin_range(profiler, error) &&
                             gpu_launch(measurement->launch, error) && gpu_wait_for_all(error) &&
                             profiler_end_range(profiler, error));
    trial->reading->has_range = true;
}

void counting_read(struct trial *trial, const struct measurement *measurement)
{
    const size_t launches_before = trial->launches;
    work_outlast_wiping(trial);
    /* Loads the kernel, and leaves the caches as the timed runs found them. */
    work_time_us(trial, measurement);
    if (trial->launches == launches_before)
        trial_skip(trial, "counters see only kernels, and this point has none");
    if (trial->reading->shares_pass) {
        run_in_range(trial, measurement);
        return;
    }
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
