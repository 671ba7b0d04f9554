#include "harness/core/base/clock.h"
#include "harness/core/base/memory.h"
#include "harness/suite/machine/interrupt.h"
#include "harness/suite/runner/runner_state.h"
#include "harness/suite/trial/counting.h"

#include <stdlib.h>
#include <string.h>

/* The profiler takes memory for each range that it has room for, and an interruption loses them. */
enum { MOST_IN_A_PASS = 32 };

struct counted {
    struct point_table *table;
    const struct counting *counting;
    struct row *row;
    struct reading reading;
    bool is_skipped;
};

/* Else an empty column would look like a claim that was checked. */
static void name_missing_counters(struct runner *runner, const struct experiment *experiment,
                                  const struct counting *counting)
{
    char *missing = text_copy(run_metadata(runner->run, "counters_missing"));
    for (unsigned i = 0; i < counter_count(experiment); i++)
        if (counting->metric_of[i] == SIZE_MAX)
            text_append(&missing, " ", "%s.%s", experiment->name,
                        experiment->counters[i]->column.name);
    if (*missing)
        run_set_metadata(runner->run, "counters_missing", missing);
    free(missing);
}

/* A failure to count costs the counters and nothing else, unless it took the device with it. */
static bool run_point(struct runner *runner, struct counted *point, struct error *why_not)
{
    struct trial trial = trial_of(runner, point->table, point->row);
    trial.reading = &point->reading;
    trial_run(&trial);
    point->is_skipped = trial.outcome != OUTCOME_DONE;
    *why_not = trial.error;
    return trial.outcome != OUTCOME_FAILED && trial.outcome != OUTCOME_DEVICE_LOST;
}

static bool run_pass(struct runner *runner, struct counted *points, size_t count, bool is_first,
                     struct error *why_not)
{
    for (size_t i = 0; i < count; i++) {
        struct reading *reading = &points[i].reading;
        if (!is_first && !reading->has_range)
            continue;
        reading->has_range = false;
        /* Passes with unlike ranges cannot be put together. */
        if (!run_point(runner, &points[i], why_not) || (!is_first && !reading->has_range))
            return false;
    }
    return true;
}

static bool count_together(struct runner *runner, struct counted *points, size_t count,
                           struct error *why_not)
{
    struct profiler *profiler = points->reading.profiler;
    double values[MOST_IN_A_PASS * MOST_SELECTED_METRICS];
    bool ready = false;
    for (unsigned pass = 0; !ready; pass++) {
        if (pass == MOST_PASSES)
            return fail(why_not, "the profiler never finished");
        if (!profiler_begin_pass(profiler, why_not) ||
            !run_pass(runner, points, count, pass == 0, why_not) ||
            !profiler_end_pass(profiler, &ready, values, why_not))
            return false;
    }
    const size_t metrics = points->counting->selection->metric_count;
    for (size_t i = 0, range = 0; i < count; i++)
        if (points[i].reading.has_range)
            memcpy(points[i].reading.values, &values[range++ * metrics], metrics * sizeof *values);
    return true;
}

static bool count_points(struct runner *runner, struct profiler *profiler,
                         const struct metric_selection *selection, struct counted *points,
                         struct error *why_not)
{
    const size_t total = selection->points, room = total < MOST_IN_A_PASS ? total : MOST_IN_A_PASS;
    const bool shared = selection->way != COUNT_ALONE;
    bool ok = shared
                  ? profiler_select_ranges(profiler, selection->metrics, selection->metric_count,
                                           room, why_not)
                  : profiler_select(profiler, selection->metrics, selection->metric_count, why_not);
    for (size_t first = 0, count = 0; ok && first < total && !interrupt_signal(); first += count) {
        count = !shared ? 1 : total - first < room ? total - first : room;
        ok = shared ? count_together(runner, &points[first], count, why_not)
                    : run_point(runner, &points[first], why_not);
        for (struct counted *point = &points[first]; ok && point < &points[first + count]; point++)
            if (!point->is_skipped)
                counting_record(point->counting, point->table->experiment, &point->reading,
                                point->row);
        progress_advance(&runner->progress, COUNTED_POINT_SECONDS * (double)count, "counters");
    }
    return ok || interrupt_signal();
}

static struct counted *points_of(struct plan *plan, const struct counting *countings,
                                 const struct metric_selection *selection,
                                 struct profiler *profiler)
{
    struct counted *points = allocate(selection->points, sizeof *points), *next = points;
    for (size_t i = 0; i < plan->table_count; i++) {
        struct point_table *table = &plan->tables[i];
        for (size_t row = 0; countings[i].selection == selection && row < table->row_count; row++)
            if (is_to_count(&table->rows[row]))
                *next++ = (struct counted){table,
                                           &countings[i],
                                           &table->rows[row],
                                           {profiler, selection->way != COUNT_ALONE}};
    }
    return points;
}

static bool save_counts(struct runner *runner, struct point_table *table)
{
    return point_table_doubts(table) & DOUBT(DOUBT_COUNTER_MISMATCH)
               ? save_experiment(runner, table)
               : save_points(runner, table);
}

/* False if the counting failed; `saved` says whether the writing did not. */
static bool count_by_selection(struct runner *runner, struct profiler *profiler, bool *saved,
                               struct error *why_not)
{
    struct plan *plan = runner->plan;
    struct metric_selection *selections = allocate(plan->table_count + 1, sizeof *selections);
    struct counting *countings = allocate(plan->table_count, sizeof *countings);
    for (size_t i = 0; i < plan->table_count; i++) {
        if (counted_points(&plan->tables[i]) > 0) {
            countings[i] = counting_plan(profiler, &plan->tables[i], selections);
            name_missing_counters(runner, plan->tables[i].experiment, &countings[i]);
        }
    }
    bool counts = true;
    for (const struct metric_selection *selection = selections;
         counts && *saved && selection->metric_count > 0 && !interrupt_signal(); selection++) {
        struct counted *points = points_of(plan, countings, selection, profiler);
        counts = count_points(runner, profiler, selection, points, why_not);
        free(points);
        for (size_t i = 0; *saved && i < plan->table_count; i++)
            if (countings[i].selection == selection)
                *saved = save_counts(runner, &plan->tables[i]);
    }
    free(selections);
    free(countings);
    return counts;
}

/* After all timing: once CUPTI is loaded, launches are no longer quite what they were. */
bool count_all(struct runner *runner)
{
    const double start = clock_seconds();
    struct error why_not = {0};
    struct profiler *profiler = NULL;
    if (runner->device.card.architecture < OLDEST_COUNTED_ARCHITECTURE)
        fail(&why_not, "they need a Volta card or later (compute capability 7.0); --no-counters "
                       "leaves them out without this message");
    else
        profiler = profiler_open(gpu_context(), runner->options->device, &why_not);
    bool saved = true;
    const bool counts = profiler && count_by_selection(runner, profiler, &saved, &why_not);
    profiler_close(runner->device.is_abandoned ? NULL : profiler);
    progress_clear(&runner->progress);
    if (!counts)
        tell("no counters: %s", why_not.message);
    else if (*run_metadata(runner->run, "counters_missing"))
        tell("this chip lacks the metrics of these columns, which stay empty: %s",
             run_metadata(runner->run, "counters_missing"));
    if (!interrupt_signal())
        run_set_metadata(runner->run, "counters", counts ? "on" : why_not.message);
    record_seconds(runner, "seconds_counters", start);
    if (saved && !counts && why_not.kind == ERROR_DEVICE_LOST)
        return save_index(runner) &&
               fail(runner->error, "the GPU was lost while counting; every time is saved, and "
                                   "--no-counters avoids this pass");
    return saved;
}
