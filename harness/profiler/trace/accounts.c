#include "harness/profiler/trace/accounts.h"

#include "harness/core/base/memory.h"

/* The host's work between two calls, beyond which it is no longer a part of launching. */
static const double HOST_WORK_S = 50e-6;
/* What tracing adds to the call that queues work, and to any other. */
static const double QUEUE_TRACING_S = 2.5e-6, CALL_TRACING_S = 0.5e-6;
/* What stays between two launches whatever the host does. */
static const double LEAST_GAP_S = 1e-6;
/* The card writes the times of a traced copy before and after it. */
static const double COPY_TRACING_S = 1e-6;
/* A launch, a wait, and one call more. The calls before those did not hold the card up. */
enum { MOST_CALLS_IN_THE_WAY = 3 };

static double seconds_between(uint64_t start_ns, uint64_t end_ns)
{
    return end_ns > start_ns ? (double)(end_ns - start_ns) * 1e-9 : 0;
}

static void book_busy(struct accounts *accounts, double seconds)
{
    size_t kernels = 0;
    for (size_t i = 0; i < accounts->running_count; i++)
        kernels += accounts->running[i].kernel != NULL;
    const double share_s = seconds / (double)accounts->running_count;
    for (const struct work *work = accounts->running;
         work < accounts->running + accounts->running_count; work++) {
        if (work->copy && kernels == 0)
            work->copy->alone_s += share_s;
        else if (work->kernel && kernels == accounts->running_count)
            *(kernels == 1 ? &work->kernel->alone_s : &work->kernel->among_kernels_s) += share_s;
    }
    timeline_append(&accounts->timeline, kernels > 0 ? ACCOUNT_KERNELS : ACCOUNT_COPIES, seconds);
}

static void book_idle(struct accounts *accounts, double seconds)
{
    /* Where threads are in several calls at once, the first of these explains the gap. */
    static const enum call_kind by_weight[] = {CALL_LOAD, CALL_ALLOCATE, CALL_FREE,
                                               CALL_COPY, CALL_LAUNCH,   CALL_WAIT};
    if (accounts->pause_ends_ns > accounts->now_ns) {
        accounts->capture->paused_s += seconds;
        return;
    }
    const double hidden_s = fmin(seconds, accounts->lost_lead_s);
    accounts->lost_lead_s -= hidden_s;
    accounts->capture->paused_s += hidden_s;
    double *sum = &accounts->gap.outside_s;
    for (size_t i = COUNT_OF(by_weight); i-- > 0;)
        if (accounts->call_ends_ns[by_weight[i]] > accounts->now_ns)
            sum = &accounts->gap.in_call_s[by_weight[i]];
    *sum += seconds - hidden_s;
}

static uint64_t next_change(const struct accounts *accounts, uint64_t limit_ns)
{
    for (size_t i = 0; i < accounts->running_count; i++)
        limit_ns = accounts->running[i].end_ns < limit_ns ? accounts->running[i].end_ns : limit_ns;
    for (size_t i = 0; accounts->running_count == 0 && i <= CALL_KIND_COUNT; i++) {
        const uint64_t end_ns =
            i < CALL_KIND_COUNT ? accounts->call_ends_ns[i] : accounts->pause_ends_ns;
        limit_ns = end_ns > accounts->now_ns && end_ns < limit_ns ? end_ns : limit_ns;
    }
    return limit_ns;
}

static void advance(struct accounts *accounts, uint64_t to_ns)
{
    while (accounts->now_ns < to_ns) {
        const uint64_t next_ns = next_change(accounts, to_ns);
        (accounts->running_count > 0 ? book_busy : book_idle)(
            accounts, seconds_between(accounts->now_ns, next_ns));
        accounts->now_ns = next_ns;
        for (size_t i = accounts->running_count; i-- > 0;) {
            if (accounts->running[i].end_ns <= next_ns) {
                accounts->last = accounts->running[i];
                accounts->running[i] = accounts->running[--accounts->running_count];
                accounts->gap.start_ns = next_ns;
            }
        }
    }
}

static struct copy_record *over_bus(struct work work)
{
    return work.copy && crosses_bus(work.copy->direction) ? work.copy : NULL;
}

/* What is left of a gap once the long things are taken out: the price of launching and waiting. */
static void book_latency(struct accounts *accounts, const struct event *event, struct work next,
                         double seconds, bool was_queued)
{
    struct capture *capture = accounts->capture;
    struct copy_record *copy = over_bus(next) ? next.copy
                               : was_queued   ? NULL
                                              : over_bus(accounts->last);
    if (copy) {
        copy->idle_s += seconds;
    } else if (!(event->in_graph && was_queued)) {
        capture->launch_gaps++;
        capture->launch_gaps_s += seconds;
        capture->waited_gaps += accounts->gap.waited;
        leading_add(&accounts->gap_callers[ACCOUNT_LAUNCHES],
                    accounts->gap.waited ? accounts->gap.waited_at : event->caller, seconds);
    }
    timeline_append(&accounts->timeline, copy ? ACCOUNT_COPIES : ACCOUNT_LAUNCHES, seconds);
}

static void book_gap(struct accounts *accounts, const struct event *event, struct work next,
                     bool is_first_use)
{
    const struct gap *gap = &accounts->gap;
    struct timeline *timeline = &accounts->timeline;
    const bool was_queued = event->queued_ns > 0 && event->queued_ns <= gap->start_ns;
    const double allocation_s = gap->in_call_s[CALL_ALLOCATE] + gap->in_call_s[CALL_FREE];
    double rest_s = gap->in_call_s[CALL_LAUNCH] + gap->in_call_s[CALL_WAIT] +
                    gap->in_call_s[CALL_COPY] + gap->outside_s;

    struct copy_record *copy = over_bus(next) ? next.copy : over_bus(accounts->last);
    if (copy && gap->in_call_s[CALL_COPY] > HOST_WORK_S) {
        copy->idle_s += gap->in_call_s[CALL_COPY];
        timeline_append(timeline, ACCOUNT_COPIES, gap->in_call_s[CALL_COPY]);
        rest_s -= gap->in_call_s[CALL_COPY];
    }
    timeline_append(timeline, ACCOUNT_SETUP, gap->in_call_s[CALL_LOAD]);
    if (is_first_use && rest_s + allocation_s > HOST_WORK_S) {
        timeline_append(timeline, ACCOUNT_SETUP, rest_s + allocation_s);
        leading_add(&accounts->gap_callers[ACCOUNT_SETUP], event->caller, rest_s + allocation_s);
        return;
    }
    if (was_queued && rest_s > HOST_WORK_S && allocation_s == 0) {
        timeline_append(timeline, ACCOUNT_UNEXPLAINED, rest_s);
        return;
    }
    if (gap->outside_s > HOST_WORK_S) {
        accounts->capture->host_gaps++;
        leading_merge(&accounts->gap_callers[ACCOUNT_HOST], &gap->seen_at);
        leading_add(&accounts->after_host_gaps, event->caller, gap->outside_s);
        if (next.kernel)
            next.kernel->host_before_s += gap->outside_s;
        timeline_append(timeline, ACCOUNT_HOST, gap->outside_s);
        rest_s -= gap->outside_s;
    }
    double tracing_s = over_bus(next) ? COPY_TRACING_S : 0;
    if (!was_queued && gap->calls > 0)
        tracing_s += QUEUE_TRACING_S +
                     CALL_TRACING_S * (fmin((double)gap->calls, MOST_CALLS_IN_THE_WAY) - 1);
    rest_s = fmax(fmin(rest_s, LEAST_GAP_S), rest_s - tracing_s);
    if (allocation_s > 0 && !was_queued) {
        accounts->capture->allocation_gaps++;
        leading_merge(&accounts->gap_callers[ACCOUNT_ALLOCATION], &gap->allocated_at);
        timeline_append(timeline, ACCOUNT_ALLOCATION, allocation_s + rest_s);
    } else {
        book_latency(accounts, event, next, allocation_s + rest_s, was_queued);
    }
}

/* Ends the gap, if the card was idle. */
static void begin_work(struct accounts *accounts, const struct event *event, struct work work,
                       bool is_first_use)
{
    if (!accounts->has_begun) {
        accounts->capture->startup_s = accounts->gap.outside_s;
        for (enum call_kind kind = 0; kind < CALL_KIND_COUNT; kind++)
            accounts->capture->startup_s += accounts->gap.in_call_s[kind];
    } else if (accounts->running_count == 0 && !event->opens_range) {
        book_gap(accounts, event, work, is_first_use);
    }
    accounts->has_begun = true;
    accounts->gap = (struct gap){.start_ns = accounts->now_ns};
    if (work.end_ns > accounts->now_ns && accounts->running_count < MOST_RUNNING)
        accounts->running[accounts->running_count++] = work;
    else
        accounts->last = work;
}

static void begin_kernel(struct accounts *accounts, const struct event *event,
                         struct listed_kernel *kernel, uint64_t end_ns, double seconds)
{
    begin_work(accounts, event, (struct work){end_ns, &kernel->record}, !kernel->name->has_run);
    kernel->name->has_run = true;
    kernel->record.launches++;
    kernel->record.graph_launches += event->in_graph;
    kernel->record.total_s += seconds;
    leading_add(&kernel->callers, event->caller, seconds);
}

static void take_kernel(struct accounts *accounts, const struct event *event)
{
    struct listed_kernel *kernel = kernel_list_find(accounts->kernels, event->kernel.shape);
    const double seconds = seconds_between(event->start_ns, event->end_ns);
    begin_kernel(accounts, event, kernel, event->end_ns, seconds);
    kernel_list_time(accounts->kernels, kernel, seconds);
}

static void take_copy(struct accounts *accounts, const struct event *event)
{
    size_t size_class = 0;
    for (uint64_t bytes = event->copy.bytes; bytes >= 4; bytes /= 4)
        size_class++;
    const enum direction direction = event->copy.direction;
    struct copy_record *copy =
        &accounts->copies[direction][event->copy.history][event->copy.pageable][size_class];
    const struct work before = accounts->running_count > 0
                                   ? accounts->running[accounts->running_count - 1]
                                   : accounts->last;
    leading_add(
        &accounts->copy_callers[direction][event->copy.history][event->copy.pageable][size_class],
        event->caller, seconds_between(event->start_ns, event->end_ns));
    copy->direction = direction;
    copy->history = event->copy.history;
    copy->pageable = event->copy.pageable;
    copy->least_bytes =
        fmin(copy->count > 0 ? copy->least_bytes : HUGE_VAL, (double)event->copy.bytes);
    copy->most_bytes = fmax(copy->most_bytes, (double)event->copy.bytes);
    copy->count++;
    copy->bytes += (double)event->copy.bytes;
    copy->total_s += seconds_between(event->start_ns, event->end_ns);
    copy->after_copy += before.copy && before.copy->direction == direction;
    copy->after_kernel += before.kernel != NULL;
    begin_work(accounts, event, (struct work){event->end_ns, .copy = copy},
               !accounts->has_copied[direction][size_class]);
    accounts->has_copied[direction][size_class] = true;
}

static void take_call(struct accounts *accounts, const struct event *event)
{
    uint64_t *ends_ns = &accounts->call_ends_ns[event->call.kind];
    *ends_ns = event->end_ns > *ends_ns ? event->end_ns : *ends_ns;
    accounts->gap.calls++;
    accounts->gap.waited |= event->call.blocks;
    if (event->call.blocks) {
        accounts->lost_lead_s = 0;
        accounts->gap.waited_at = event->caller;
    }
    if (event->call.kind == CALL_ALLOCATE || event->call.kind == CALL_FREE)
        leading_add(&accounts->gap.allocated_at, event->caller,
                    seconds_between(event->start_ns, event->end_ns));
}

/* Samples come at even steps, so each weighs the same. */
static void take_sample(struct accounts *accounts, const struct event *event)
{
    bool is_outside = accounts->running_count == 0 && accounts->pause_ends_ns <= event->start_ns;
    for (enum call_kind kind = 0; kind < CALL_KIND_COUNT; kind++)
        is_outside &= accounts->call_ends_ns[kind] <= event->start_ns;
    if (is_outside)
        leading_add(&accounts->gap.seen_at, event->caller, 1);
}

/* A counted launch leaves the timeline, and an ordinary one takes its place. */
static void take_pause(struct accounts *accounts, const struct event *event)
{
    if (event->pause.usual_ns > 0) {
        struct listed_kernel *kernel = kernel_list_find(accounts->kernels, event->pause.shape);
        const size_t timed = kernel->timed < KEPT_TIMES ? kernel->timed : KEPT_TIMES;
        const double seconds =
            timed > 0 ? kernel->times_s[timed - 1] : seconds_between(0, event->pause.usual_ns);
        begin_kernel(accounts, event, kernel, 0, seconds);
        kernel->record.alone_s += seconds;
        timeline_append(&accounts->timeline, ACCOUNT_KERNELS, seconds);
        accounts->lost_lead_s += seconds;
    }
    accounts->lost_lead_s += seconds_between(event->start_ns, event->pause.idle_from_ns);
    accounts->pause_ends_ns =
        event->end_ns > accounts->pause_ends_ns ? event->end_ns : accounts->pause_ends_ns;
}

void accounts_take(struct accounts *accounts, const struct event *event)
{
    advance(accounts, event->start_ns);
    if (event->kind == EVENT_KERNEL)
        take_kernel(accounts, event);
    else if (event->kind == EVENT_COPY)
        take_copy(accounts, event);
    else if (event->kind == EVENT_CALL)
        take_call(accounts, event);
    else if (event->kind == EVENT_SAMPLE)
        take_sample(accounts, event);
    else
        take_pause(accounts, event);
}

void accounts_finish(struct accounts *accounts, struct caller_list *callers)
{
    struct capture *capture = accounts->capture;
    while (accounts->running_count > 0)
        advance(accounts, next_change(accounts, UINT64_MAX));
    timeline_finish(&accounts->timeline, capture);
    /* Without samples, the call that ends the host's work is the nearest that is known. */
    if (!leading_first(&accounts->gap_callers[ACCOUNT_HOST]))
        accounts->gap_callers[ACCOUNT_HOST] = accounts->after_host_gaps;
    for (enum account account = 0; account < ACCOUNT_COUNT; account++)
        capture->callers[account] = caller_list_line(callers, &accounts->gap_callers[account]);
    for (size_t i = 0; i < (size_t)DIRECTION_COUNT * HISTORY_COUNT * 2 * SIZE_CLASSES; i++) {
        const size_t size = i % SIZE_CLASSES, memory = i / SIZE_CLASSES % 2,
                     history = i / SIZE_CLASSES / 2 % HISTORY_COUNT,
                     direction = i / SIZE_CLASSES / 2 / HISTORY_COUNT;
        struct copy_record copy = accounts->copies[direction][history][memory][size];
        if (copy.count > 0) {
            copy.caller = caller_list_line(
                callers, &accounts->copy_callers[direction][history][memory][size]);
            capture->copies = grow(capture->copies, capture->copy_count, sizeof copy);
            capture->copies[capture->copy_count++] = copy;
        }
    }
}
