#include "harness/core/base/clock.h"
#include "harness/core/base/memory.h"
#include "harness/suite/machine/interrupt.h"
#include "harness/suite/runner/runner_state.h"
#include "harness/suite/trial/counting.h"

#include <stdlib.h>

size_t counted_points(const struct point_table *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->row_count; i++)
        count += table->rows[i].counted && table->rows[i].status == STATUS_OK;
    return count;
}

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
static bool count_experiment(struct runner *runner, struct profiler *profiler,
                             struct point_table *table, const struct counting *counting,
                             struct error *why_not)
{
    for (size_t i = 0; i < table->row_count; i++) {
        struct row *row = &table->rows[i];
        if (!row->counted || row->status != STATUS_OK)
            continue;
        struct reading reading = {.profiler = profiler};
        struct trial trial = trial_of(runner, table, row);
        trial.reading = &reading;
        trial_run(&trial);
        progress_advance(&runner->progress, COUNTED_POINT_SECONDS, "counters");
        if (trial.outcome == OUTCOME_DONE) {
            counting_record(counting, table->experiment, &reading, row);
        } else if (trial.outcome == OUTCOME_FAILED || trial.outcome == OUTCOME_DEVICE_LOST) {
            *why_not = trial.error;
            return false;
        }
    }
    return true;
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
            countings[i] = counting_plan(profiler, plan->tables[i].experiment, selections);
            name_missing_counters(runner, plan->tables[i].experiment, &countings[i]);
        }
    }
    bool counts = true;
    for (const struct metric_selection *selection = selections;
         counts && *saved && selection->metric_count > 0 && !interrupt_signal(); selection++) {
        counts = profiler_select(profiler, selection->metrics, selection->metric_count, why_not);
        for (size_t i = 0; counts && *saved && i < plan->table_count && !interrupt_signal(); i++) {
            if (countings[i].selection == selection) {
                counts =
                    count_experiment(runner, profiler, &plan->tables[i], &countings[i], why_not);
                *saved = save_counts(runner, &plan->tables[i]);
            }
        }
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
