/* Which launches are counted.
 *
 * A counted launch runs alone, and the host stands still until it ends. A kernel that waits for
 * another kernel or for the host would then wait for ever. So a program's own kernel is counted
 * only if its code cannot wait. One that only has atomics or fences is also counted if it has ended
 * by itself in a trial, and the program has nothing that it could wait for. A trial holds the host
 * for a second at most.
 *
 * The counters take several passes. In a small and simple program CUPTI replays one launch for all
 * of them. In any other, each launch of a kernel gives one pass. */

#include "harness/profiler/inject/inject.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHAPES = 1 << 12, PROBES = 8, MOST_SHAPES_OF_A_KERNEL = 6, MOST_TIMEOUTS = 3 };

static const uint64_t MILLISECOND = 1000000, PATIENCE_NS = 1000 * MILLISECOND,
                      GLANCE_NS = MILLISECOND / 10;
/* What counting may add to the program's time: by replay, and in all. */
static const uint64_t REPLAY_BUDGET_NS = 3000 * MILLISECOND, BUDGET_NS = 5500 * MILLISECOND;
/* The budget pays for the passes of about this many kernels. The share of the kernels' time that
 * makes one worth them rises as the places fill, so that some are left for heavy kernels. */
enum { MOST_SPREAD_KERNELS = 24 };
static const double LEAST_SHARE = 0.004, SHARE_FOR_LAST_PLACE = 0.05;

enum stage { STAGE_FREE, STAGE_NEW, STAGE_TRIED, STAGE_CLOSED };
enum action { ACTION_NONE, ACTION_TRY, ACTION_COUNT };

static struct candidate {
    struct shape shape;
    enum stage stage;
    bool is_library, may_wait_for_host;
    uint64_t usual_ns, total_ns, argument_bytes;
    struct tally tally;
    /* The count of all passes when one was last of no use to this kernel, plus one. */
    uint64_t passed_over_at;
} candidates[MOST_SHAPES];

/* Held for writing while a kernel is tried or counted. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
/* For the candidates and the sums. It is never held while waiting. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t kernels_ns, passes, spread_kernels;
/* Launches since a kernel that may wait for the host, plus one. 0 once the card was seen idle. */
static _Atomic uint64_t since_waiter;
static atomic_uint timeouts;
/* CUPTI counts in one context. No other is held up. */
static _Atomic(CUcontext) counted_context;
static _Atomic uint64_t spent_ns;
/* Once a kernel's passes have been spread over its launches, a replay would cost two changes of the
 * profiler. */
static atomic_bool has_spread_passes;

static _Thread_local struct {
    enum action action;
    struct candidate *candidate;
    CUcontext context;
    uint64_t start_ns, idle_from_ns;
    caller_id caller;
} current;

void choice_admit(void)
{
    pthread_rwlock_rdlock(&gate);
}

void choice_release(void)
{
    pthread_rwlock_unlock(&gate);
}

static void close_as(struct candidate *candidate, const char *reason)
{
    candidate->stage = STAGE_CLOSED;
    outbox_put_text((struct event){.kind = EVENT_UNCOUNTED, .kernel.shape = candidate->shape},
                    reason);
}

static size_t shapes_of(uint64_t name_hash)
{
    size_t count = 0;
    for (size_t i = 0; i < MOST_SHAPES; i++)
        count += candidates[i].stage != STAGE_FREE && candidates[i].shape.name_hash == name_hash;
    return count;
}

static void enrol(struct candidate *candidate, const struct launch_request *launch)
{
    const char *glob = getenv(KERNEL_VARIABLE);
    *candidate = (struct candidate){.shape = launch->shape,
                                    .stage = STAGE_NEW,
                                    .is_library = names_are_of_library(launch->name)};
    if (glob && !names_match(launch->name, glob))
        close_as(candidate, "--kernel leaves it out");
    else if (launch->cooperative || strstr(launch->name, "nccl") || strstr(launch->name, "nvshmem"))
        close_as(candidate, "its blocks may wait for others");
    else if (!candidate->is_library && shapes_of(launch->shape.name_hash) > MOST_SHAPES_OF_A_KERNEL)
        close_as(candidate, "the kernel has too many launch shapes");
}

static struct candidate *candidate_for(const struct launch_request *launch)
{
    const uint64_t hash = hash_bytes(&launch->shape, sizeof launch->shape);
    for (size_t probe = 0; probe < PROBES; probe++) {
        struct candidate *candidate = &candidates[(hash + probe) % MOST_SHAPES];
        if (candidate->stage == STAGE_FREE)
            enrol(candidate, launch);
        if (memcmp(&candidate->shape, &launch->shape, sizeof launch->shape) == 0)
            return candidate;
    }
    return NULL;
}

/* The passes come in turn. One that this kernel has had is left for another, unless no other has
 * taken it since this kernel's last launch. */
static bool takes_next_pass(struct candidate *candidate)
{
    if (counters_would_help(&candidate->tally) || candidate->passed_over_at == passes + 1)
        return true;
    candidate->passed_over_at = passes + 1;
    return false;
}

static bool is_worth_passes(const struct candidate *candidate)
{
    const double filled = (double)spread_kernels / MOST_SPREAD_KERNELS;
    return candidate->tally.passes_read != 0 ||
           (filled < 1 &&
            (double)candidate->total_ns >=
                (LEAST_SHARE + SHARE_FOR_LAST_PLACE * filled * filled) * (double)kernels_ns);
}

/* A kernel that waits for the host may run for good, so the card is looked at ever more rarely. */
static bool may_look_at_card(void)
{
    const uint64_t launches = since_waiter ? since_waiter++ : 0;
    return (launches & (launches - 1)) == 0;
}

/* The candidate, if this launch is worth holding the program for. */
static struct candidate *choose(const struct launch_request *launch)
{
    pthread_mutex_lock(&lock);
    struct candidate *candidate = candidate_for(launch);
    bool wanted = false;
    if (candidate) {
        candidate->total_ns += candidate->usual_ns;
        kernels_ns += candidate->usual_ns;
        wanted = (candidate->stage == STAGE_NEW ||
                  (candidate->stage == STAGE_TRIED && is_worth_passes(candidate) &&
                   takes_next_pass(candidate))) &&
                 may_look_at_card();
        if (candidate->may_wait_for_host && !since_waiter)
            since_waiter = 1;
    }
    pthread_mutex_unlock(&lock);
    return wanted ? candidate : NULL;
}

/* Another thread may be in a call that ends only after this launch, so it does not wait long. */
static bool shut_gate(void)
{
    const struct timespec limit = deadline_in(MILLISECOND);
    return pthread_rwlock_timedwrlock(&gate, &limit) == 0;
}

static bool drain(CUcontext context)
{
    /* Holding the host would keep such a kernel waiting. */
    if (since_waiter) {
        const bool is_idle = driver_drain(context, GLANCE_NS) == DRAIN_DONE;
        since_waiter = is_idle ? 0 : since_waiter;
        return is_idle;
    }
    /* Where nothing can be waiting for the host, a long wait is for the program's own work. */
    const enum drain outcome =
        hazards_allow_full_wait() ? driver_synchronize() : driver_drain(context, PATIENCE_NS);
    if (outcome != DRAIN_DONE && ++timeouts == MOST_TIMEOUTS)
        outbox_put_text((struct event){.kind = EVENT_NO_COUNTERS},
                        outcome == DRAIN_FAILED
                            ? "the driver could not wait for the card; it has had a fault, or is "
                              "older than CUDA 12.5"
                            : "the card did not come to rest within a second, as when one kernel "
                              "runs throughout; counting could hang such a program");
    return outcome == DRAIN_DONE;
}

/* NULL if it is safe to count. The known libraries wait for no host, whatever they are handed. */
static const char *danger_of(struct candidate *candidate, const struct launch_request *launch)
{
    struct argument_arrays arrays;
    /* This loads the kernel's module, and so comes before any question about its code. */
    const bool are_known = driver_argument_arrays(launch, &arrays);
    if (arrays.shared_memory)
        hazards_note(HAZARD_SHARED_MEMORY);
    candidate->argument_bytes = arrays.card_bytes;
    const enum waiting waiting =
        candidate->is_library ? WAITS_NEVER : waiting_of(launch->shape.name_hash);
    const bool has_host_memory = !candidate->is_library && (!are_known || arrays.host_memory);
    candidate->may_wait_for_host =
        waiting == WAITS_FOR_HOST || (has_host_memory && waiting != WAITS_NEVER);
    if (has_host_memory)
        return "it may share memory with the host while it runs";
    if (waiting == WAITS_FOR_HOST)
        return "it reads volatile memory, so it may wait for the host or another kernel";
    return waiting == WAITS_ON_CARD && !hazards_exclude_waiting()
               ? "it has atomics or fences, so it may wait for the host or another stream"
               : NULL;
}

/* With the gate shut. */
static enum action prepare(struct candidate *candidate, const struct launch_request *launch)
{
    if (candidate->stage == STAGE_CLOSED || hazards_capturing())
        return ACTION_NONE;
    const char *danger = danger_of(candidate, launch);
    if (danger) {
        pthread_mutex_lock(&lock);
        close_as(candidate, danger);
        pthread_mutex_unlock(&lock);
        since_waiter = candidate->may_wait_for_host ? 1 : since_waiter;
        return ACTION_NONE;
    }
    const bool is_idle = drain(launch->context);
    current.idle_from_ns = now_ns();
    if (!is_idle)
        return ACTION_NONE;
    const bool replay = !has_spread_passes && !candidate->is_library &&
                        spent_ns < REPLAY_BUDGET_NS && hazards_allow_replay();
    if (candidate->stage == STAGE_NEW &&
        !(replay && waiting_of(launch->shape.name_hash) == WAITS_NEVER))
        return ACTION_TRY;
    has_spread_passes = has_spread_passes || !replay;
    driver_send_kernel(launch);
    activity_trace_kernels(false);
    if (counters_begin(launch->context, replay))
        return ACTION_COUNT;
    activity_trace_kernels(true);
    return ACTION_NONE;
}

static void send_pause(uint64_t start_ns, uint64_t idle_from_ns, uint64_t usual_ns)
{
    const struct event pause = {.kind = EVENT_PAUSE,
                                .start_ns = start_ns,
                                .end_ns = now_ns(),
                                .caller = current.caller,
                                .pause = {current.candidate->shape, idle_from_ns, usual_ns}};
    outbox_put(pause, NULL);
    spent_ns += pause.end_ns - idle_from_ns;
}

static bool may_count(void)
{
    static atomic_int forbidden = -1;
    if (forbidden < 0)
        forbidden = getenv(NO_COUNTERS_VARIABLE) != NULL;
    return !forbidden && counters_available() && timeouts < MOST_TIMEOUTS && spent_ns < BUDGET_NS &&
           !hazards_capturing() && ranges_inside();
}

static bool is_counted_context(CUcontext context)
{
    CUcontext chosen = NULL;
    return atomic_compare_exchange_strong(&counted_context, &chosen, context) || chosen == context;
}

bool choice_before_launch(const struct launch_request *launch, caller_id caller)
{
    current.caller = caller;
    current.action = ACTION_NONE;
    current.candidate = may_count() && is_counted_context(launch->context) ? choose(launch) : NULL;
    if (current.candidate) {
        current.context = launch->context;
        current.start_ns = current.idle_from_ns = now_ns();
        counters_load();
        if (shut_gate()) {
            current.action = prepare(current.candidate, launch);
            if (current.action == ACTION_NONE)
                choice_release();
        }
        if (current.action != ACTION_COUNT)
            send_pause(current.start_ns, current.idle_from_ns, 0);
    }
    if (current.action == ACTION_NONE)
        choice_admit();
    return current.action == ACTION_COUNT;
}

static void end_trial(struct candidate *candidate)
{
    const uint64_t start_ns = now_ns();
    const bool ended = drain(current.context);
    const uint64_t end_ns = now_ns();
    pthread_mutex_lock(&lock);
    if (ended) {
        candidate->stage = STAGE_TRIED;
        candidate->total_ns = candidate->usual_ns = end_ns - start_ns;
        kernels_ns += candidate->usual_ns;
    } else {
        close_as(candidate,
                 "it did not end by itself within a second, so it may wait for something");
    }
    pthread_mutex_unlock(&lock);
    send_pause(start_ns, end_ns, 0);
}

/* The driver did not take the launch, so there is nothing to count or to put in its place. */
static void end_refused(struct candidate *candidate)
{
    if (current.action == ACTION_COUNT) {
        counters_abandon();
        activity_trace_kernels(true);
        send_pause(current.start_ns, current.idle_from_ns, 0);
    }
    pthread_mutex_lock(&lock);
    close_as(candidate, "the driver refused a launch of it");
    pthread_mutex_unlock(&lock);
}

static void end_count(struct candidate *candidate)
{
    const double *values = candidate->tally.values;
    const bool is_first = candidate->tally.passes_read == 0,
               is_whole = counters_end(&candidate->tally);
    activity_trace_kernels(true);
    pthread_mutex_lock(&lock);
    passes++;
    spread_kernels += is_first && !is_whole;
    if (is_whole) {
        candidate->stage = STAGE_CLOSED;
        if (candidate->usual_ns == 0 && values[COUNTED_DURATION_NS] > 0)
            candidate->usual_ns = (uint64_t)values[COUNTED_DURATION_NS];
    }
    pthread_mutex_unlock(&lock);
    if (is_whole)
        outbox_put((struct event){.kind = EVENT_COUNTERS,
                                  .extra_bytes = sizeof candidate->tally.values,
                                  .counters = {candidate->shape, candidate->argument_bytes,
                                               .passes_span_launches = !is_first}},
                   values);
    send_pause(current.start_ns, current.idle_from_ns,
               candidate->usual_ns ? candidate->usual_ns : 1);
}

void choice_after_launch(bool succeeded)
{
    if (current.action != ACTION_NONE && !succeeded)
        end_refused(current.candidate);
    else if (current.action == ACTION_TRY)
        end_trial(current.candidate);
    else if (current.action == ACTION_COUNT)
        end_count(current.candidate);
    choice_release();
}

void choice_context_ends(CUcontext context)
{
    if (!shut_gate())
        return;
    counters_leave(context);
    atomic_compare_exchange_strong(&counted_context, &context, NULL);
    choice_release();
}
