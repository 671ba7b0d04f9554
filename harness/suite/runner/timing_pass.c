#include "harness/core/base/clock.h"
#include "harness/suite/machine/interrupt.h"
#include "harness/suite/runner/runner_state.h"

#include <stdlib.h>

static const doubt_set PASSING_DOUBTS =
    DOUBT(DOUBT_OTHER_PROCESS) | DOUBT(DOUBT_BUSY_HOST) | DOUBT(DOUBT_THROTTLED);
/* A card that is always throttled under an experiment's load would only be timed twice. */
enum { MOST_VAIN_TRIES = 3 };

double point_seconds(const struct experiment *experiment)
{
    struct point_table full = point_table_of(experiment, experiment->full);
    const double seconds = fmax(experiment->seconds, 0.05) / (double)full.row_count;
    point_table_free(&full);
    return seconds;
}

void tell_doubts(struct runner *runner, doubt_set doubts)
{
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
        if (doubts & ~runner->told_doubts & DOUBT(doubt)) {
            progress_clear(&runner->progress);
            tell("%s. %s", doubt_words[doubt].cause, doubt_words[doubt].remedy);
        }
    }
    runner->told_doubts |= doubts;
}

static void note_outcome(struct runner *runner, const struct trial *trial, bool first_failure)
{
    struct row *row = trial->row;
    if (trial->outcome != OUTCOME_DONE) {
        row_free(row);
        if (trial->outcome == OUTCOME_INTERRUPTED)
            return;
        row->status = trial->outcome == OUTCOME_SKIPPED ? STATUS_SKIPPED : STATUS_FAILED;
        row->note = text_copy(trial->error.message);
    }
    row->tried = true;
    row->doubts |= row->used_card ? runner->standing_doubts : 0;
    runner->failed_points += row->status == STATUS_FAILED;
    if (trial->outcome == OUTCOME_FAILED && first_failure) {
        char *point = point_text(trial->experiment, row->point);
        progress_clear(&runner->progress);
        tell("%s: %s", point, row->note);
        free(point);
    }
}

static bool survived(struct runner *runner, const struct trial *trial)
{
    if (trial->outcome != OUTCOME_DEVICE_LOST)
        return true;
    if (runner->options->source.name) {
        char *point = point_text(trial->experiment, trial->row->point);
        fail_as(runner->error, ERROR_DEVICE_LOST,
                "%s ended the run: %s. The points before it are saved, and --set or --variant can "
                "leave it out%s",
                point, trial->error.message,
                runner->device.is_abandoned
                    ? ""
                    : ". A kernel faulted: compute-sanitizer finds its line, if it runs this "
                      "command with --once, and -lineinfo after --");
        free(point);
        return false;
    }
    return fail_as(runner->error, ERROR_DEVICE_LOST,
                   "the GPU was lost during %s (%s). What was measured is saved. See nvidia-smi "
                   "and the kernel's log for an Xid error",
                   trial->experiment->name, trial->error.message);
}

static bool must_stop(const struct runner *runner)
{
    const double deadline = runner->options->deadline_seconds;
    return interrupt_signal() ||
           (deadline > 0 && clock_seconds() - runner->start_seconds > deadline);
}

bool time_row(struct runner *runner, struct point_table *table, size_t row, bool tells_failure)
{
    struct trial trial = trial_of(runner, table, &table->rows[row]);
    trial_run(&trial);
    note_outcome(runner, &trial, tells_failure);
    watch_after(&runner->watch, table, row);
    return survived(runner, &trial);
}

static bool time_experiment(struct runner *runner, struct point_table *table)
{
    const double work = point_seconds(table->experiment), start = clock_seconds();
    const size_t failed_before = runner->failed_points;
    bool alive = true;
    size_t row = 0;
    watch_from(&runner->watch, 0);
    for (; row < table->row_count && alive && !must_stop(runner); row++) {
        alive = time_row(runner, table, row, runner->failed_points == failed_before);
        progress_advance(&runner->progress, work, table->experiment->name);
    }
    runner->cut_short = row < table->row_count;
    watch_until(&runner->watch, table, row);
    tell_doubts(runner, point_table_doubts(table) & ~DOUBT(DOUBT_THROTTLED));
    char *key = text_format("seconds_%s", table->experiment->name);
    record_seconds(runner, key, start);
    free(key);
    return (!table->rows[0].tried || save_experiment(runner, table)) && alive;
}

bool time_all(struct runner *runner)
{
    struct plan *plan = runner->plan;
    bool ok = true;
    while (ok && plan->timed_tables < plan->table_count && !must_stop(runner)) {
        ok = time_experiment(runner, &plan->tables[plan->timed_tables]);
        plan->timed_tables += ok;
    }
    runner->cut_short = runner->cut_short || plan->timed_tables < plan->table_count;
    return ok;
}

static bool may_gain(const struct runner *runner, const struct row *row)
{
    return (row->doubts & PASSING_DOUBTS) && !watch_would_doubt(&runner->watch, row);
}

/* Into a copy of the table, so that the watch has judged a new row before it replaces the old. */
static bool time_copies(struct runner *runner, const struct point_table *table,
                        struct point_table *again)
{
    bool alive = true;
    size_t row = 0;
    watch_from(&runner->watch, 0);
    for (size_t vain = 0;
         row < table->row_count && alive && vain < MOST_VAIN_TRIES && !must_stop(runner); row++) {
        again->rows[row] = row_at(table->rows[row].point);
        if (!may_gain(runner, &table->rows[row]))
            continue;
        struct trial trial = trial_of(runner, table, &again->rows[row]);
        trial_run(&trial);
        alive = survived(runner, &trial);
        /* A wrong result counts whenever it comes. */
        if (trial.outcome == OUTCOME_DONE || trial.outcome == OUTCOME_FAILED)
            note_outcome(runner, &trial, true);
        watch_after(&runner->watch, again, row);
        vain = again->rows[row].doubts & DOUBT(DOUBT_THROTTLED) ? vain + 1 : 0;
        progress_advance(&runner->progress, 0, "disturbed points, again");
    }
    again->row_count = row;
    watch_until(&runner->watch, again, row);
    return alive;
}

static bool time_experiment_again(struct runner *runner, struct point_table *table)
{
    struct point_table again = {table->experiment, allocate(table->row_count, sizeof *again.rows)};
    const bool alive = time_copies(runner, table, &again);
    for (size_t i = 0; i < again.row_count; i++) {
        const struct row before = table->rows[i];
        struct row *after = &again.rows[i];
        if (after->tried && after->doubts != before.doubts && !(after->doubts & ~before.doubts)) {
            after->counted = before.counted;
            table->rows[i] = *after;
            *after = before;
        }
    }
    point_table_free(&again);
    return save_experiment(runner, table) && alive;
}

bool time_disturbed_again(struct runner *runner)
{
    bool ok = true, looked = false;
    for (size_t i = 0; ok && i < runner->plan->table_count && !must_stop(runner); i++) {
        struct point_table *table = &runner->plan->tables[i];
        bool worth_it = false;
        for (size_t row = 0; row < table->row_count && !worth_it; row++) {
            if (!looked && (table->rows[row].doubts & PASSING_DOUBTS)) {
                watch_look_now(&runner->watch);
                looked = true;
            }
            worth_it = may_gain(runner, &table->rows[row]);
        }
        ok = !worth_it || time_experiment_again(runner, table);
    }
    return ok;
}
