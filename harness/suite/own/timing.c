/* The suite's kernels are written to be timed. A user's work may change its inputs, take long to
 * queue, or go to a stream that is not timed, so it is tried before it is measured. */

#include "harness/suite/own/timing.h"

#include "harness/core/base/clock.h"
#include "harness/suite/own/guard.h"
#include "harness/suite/trial/trial_state.h"

/* Time enough for the host to queue the checksums and the work. */
static const double TRIAL_HOLD_US = 2000;
enum { RUNS_IN_A_ROW = 32 };

static const char ELSEWHERE[] = "launch on the default stream, which is trial.stream(), or make "
                                "that wait for the other by an event";

struct timed {
    struct arrays *arrays;
    const struct warpgauge_timing *timing;
    double limit_seconds;
    long long *cycles;
    void *l2_filler;
    /* How long the host takes to queue the work. */
    double *queuing_us;
};

static size_t filler_bytes(const struct trial *trial)
{
    return 2 * trial_card(trial)->l2_bytes;
}

static void run_work(struct trial *trial, const void *context)
{
    const struct timed *timed = context;
    timed->timing->work.run(timed->timing->work.closure, timed->cycles);
    trial->launches++;
}

static void start_run(struct trial *trial, const struct timed *timed, bool only_changed)
{
    guard_allow(timed->limit_seconds, "one run of the work");
    arrays_restore(trial, timed->arrays, only_changed);
    timed->timing->before.run(timed->timing->before.closure, timed->cycles);
    /* `before` is free to use any stream. */
    trial_require(trial, gpu_wait_for_all(&trial->error));
}

static void prepare(struct trial *trial, const void *context)
{
    const struct timed *timed = context;
    start_run(trial, timed, true);
    if (timed->l2_filler)
        trial_zero(trial, timed->l2_filler, filler_bytes(trial));
    trial_hold_stream(trial, 2 * *timed->queuing_us);
}

/* Work that the timed stream orders can change nothing while that stream is held, or once it has
 * reached its end. */
static void try_work(struct trial *trial, const void *context)
{
    const struct timed *timed = context;
    struct arrays *arrays = timed->arrays;
    if (trial_is_once(trial))
        return;
    start_run(trial, timed, false);
    arrays_sum(trial, arrays, STAGE_READY);
    trial_wait(trial, 0);
    trial_hold_stream(trial, TRIAL_HOLD_US);
    arrays_sum(trial, arrays, STAGE_BEGUN);
    const double start = clock_seconds();
    run_work(trial, timed);
    *timed->queuing_us = (clock_seconds() - start) * 1e6;
    arrays_sum(trial, arrays, STAGE_ENDED);
    trial_require(trial, gpu_wait_for_all(&trial->error));
    arrays_sum(trial, arrays, STAGE_LATER);
    const struct checksums *sums = arrays_sums(trial, arrays);
    for (size_t id = 0; id < arrays->count; id++) {
        trial_require(trial,
                      (sums->of[STAGE_BEGUN][id] == sums->of[STAGE_READY][id] &&
                       sums->of[STAGE_ENDED][id] == sums->of[STAGE_LATER][id]) ||
                          fail(&trial->error, "work ran on another stream, which is not timed; %s",
                               ELSEWHERE));
        arrays->items[id].is_changed_by_work =
            sums->of[STAGE_LATER][id] != sums->of[STAGE_MADE][id];
    }
}

/* The checksums do not see memory that the user allocated. Events cannot tell one empty kernel from
 * none, but they can tell many. */
static void require_work(struct trial *trial, const struct timed *timed)
{
    const double least_us = 2 * trial->device->event_overhead_us;
    bool has_run = trial->row->time_us > least_us;
    for (size_t id = 0; id < timed->arrays->count; id++)
        has_run |= timed->arrays->items[id].is_changed_by_work;
    if (has_run)
        return;
    trial_hold_stream(trial, TRIAL_HOLD_US);
    trial_require(trial, gpu_start_timer(&trial->error));
    for (unsigned run = 0; run < RUNS_IN_A_ROW; run++) {
        timed->timing->before.run(timed->timing->before.closure, timed->cycles);
        run_work(trial, timed);
    }
    double time_us = 0;
    trial_require(
        trial, gpu_stop_timer(&time_us, &trial->error) &&
                   (time_us > least_us ||
                    fail(&trial->error, "nothing ran on the stream that is timed; %s", ELSEWHERE)));
}

void own_time(struct trial *trial, struct arrays *arrays, const struct warpgauge_timing *timing,
              double limit_seconds)
{
    arrays_adopt_changes(trial, arrays);
    const struct timed timed = {arrays,
                                timing,
                                limit_seconds,
                                trial_buffer(trial, sizeof *timed.cycles),
                                timing->cold ? trial_buffer(trial, filler_bytes(trial)) : NULL,
                                &(double){0}};
    if (trial->reading)
        try_work(trial, &timed);
    trial_detail(trial, "cold_l2", timing->cold);
    trial_measure(trial, &(struct measurement){
                             .timer = timing->by_cycles ? TIMER_CYCLES : TIMER_EVENTS,
                             .work = run_work,
                             .prepare = prepare,
                             .context = &timed,
                             .cycles = (const uint64_t *)timed.cycles,
                             .amount = timing->flops > 0   ? timing->flops
                                       : timing->bytes > 0 ? timing->bytes
                                                           : timing->per,
                             .verify = try_work,
                         });
    if (trial_is_once(trial) || trial->reading)
        return;
    require_work(trial, &timed);
    /* Last, so that work which does its job only the first time does not pass. */
    start_run(trial, &timed, false);
    run_work(trial, &timed);
    trial_require(trial, gpu_wait_for_all(&trial->error));
    arrays_check_fences(trial, arrays);
}
