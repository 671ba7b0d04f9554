/* Tracing and counting hold the host back. Without them it would be further on, by its *lead*. The
 * card would then not have idled for so long, so idle time is taken off the lead until that is used
 * up. A host that waits for the card loses its lead. */

#include "harness/profiler/capture/accounts.h"

#include "harness/core/base/memory.h"
#include "harness/profiler/capture/tracing_cost.h"

#include <stdlib.h>

/* The host's work between two calls, beyond which it is no longer a part of launching. A framework
 * in Python takes far longer to get from one launch to the next. */
static const double HOST_WORK_S = 50e-6, PYTHON_DISPATCH_S = 500e-6;
/* What stays between two launches whatever the host does, and if it waits for the first. */
static const double LEAST_GAP_S = 1e-6, LEAST_WAITED_GAP_S = 5e-6;
/* The card writes the times of traced work before and after it. */
static const double COPY_TRACING_S = 1e-6, KERNEL_TRACING_S = 0.3e-6;
/* The host cannot be more calls ahead than the driver queues. */
enum { QUEUED_CALLS = 1024 };
enum {
    MOST_RUNNING = 256,
    PEER_WAITS = 8,
    NEAR_EVENTS = 16,
    CALL_KINDS = SITE_LOAD - SITE_LAUNCH + 1
};

/* What the host did while the card was idle. */
struct gap {
    double start_ns;
    double in_call_s[CALL_KINDS], outside_s, exchange_s, hidden_s;
    /* The sum of its time, plain and by the weights. */
    double plain_s, weighted_s;
    const struct event *wait;
    size_t noted_count;
    bool follows_skip, opens_range;
};

struct walk {
    const struct lane_view *view;
    const struct site *sites;
    struct accounts *accounts;
    double now_ns, lead_s, launch_call_s;
    /* The half of the last call's tracing that came after its work was queued. */
    double late_lead_s;
    /* The product of the other two. */
    double weight, sample_weight, step_weight;
    size_t next_step;
    double call_ends_ns[CALL_KINDS], pause_ends_ns, peer_pause_ends_ns;
    const struct event *running[MOST_RUNNING], *last, *peer_waits[PEER_WAITS];
    size_t running_count, peer_wait_count;
    struct gap gap;
    /* The gap's samples, and its calls that allocate or free. */
    const struct event **noted;
    bool *has_run, has_copied[DIRECTION_COUNT][SIZE_CLASSES], has_begun, is_whole;
};

static double *in_call(struct gap *gap, enum site_kind kind)
{
    return &gap->in_call_s[kind - SITE_LAUNCH];
}

static struct site_sums *sums_of(const struct walk *walk, const struct event *event)
{
    return &walk->accounts->sites[event->site];
}

static bool is_over_bus(const struct walk *walk, const struct event *event)
{
    return event && crosses_bus(walk->sites[event->site].direction);
}

static void book_busy(struct walk *walk, double seconds)
{
    size_t kernels = 0, working = 0;
    for (size_t i = 0; i < walk->running_count; i++) {
        const bool works = !walk->view->likeness->exchanges[walk->running[i]->site];
        working += works;
        kernels += works && walk->sites[walk->running[i]->site].kind != SITE_COPY;
    }
    if (walk->pause_ends_ns > walk->now_ns)
        walk->lead_s += seconds;
    seconds *= walk->weight;
    if (walk->running_count == 1)
        seconds *=
            untraced_share(&walk->view->capture->recording, &walk->sites[walk->running[0]->site]);
    if (working == 0 && fmax(walk->pause_ends_ns, walk->peer_pause_ends_ns) > walk->now_ns) {
        walk->accounts->paused_s += seconds;
        return;
    }
    for (size_t i = 0; i < walk->running_count; i++) {
        const struct event *work = walk->running[i];
        const bool is_copy = walk->sites[work->site].kind == SITE_COPY;
        if (walk->view->likeness->exchanges[work->site] || kernels != (is_copy ? 0 : working))
            continue;
        struct site_sums *sums = sums_of(walk, work);
        *(kernels > 1 ? &sums->among_kernels_s : &sums->alone_s) += seconds / (double)working;
    }
    timeline_append(&walk->accounts->timeline,
                    kernels > 0   ? ACCOUNT_KERNELS
                    : working > 0 ? ACCOUNT_COPIES
                                  : ACCOUNT_PEERS,
                    seconds);
}

static void book_idle(struct walk *walk, double seconds)
{
    /* Where threads are in several calls at once, the first of these explains the gap. */
    static const enum site_kind by_weight[] = {SITE_LOAD,      SITE_ALLOCATE, SITE_FREE,
                                               SITE_COPY_CALL, SITE_LAUNCH,   SITE_WAIT};
    struct gap *gap = &walk->gap;
    if (fmax(walk->pause_ends_ns, walk->peer_pause_ends_ns) > walk->now_ns) {
        walk->accounts->paused_s += walk->weight * seconds;
        return;
    }
    const double hidden_s = fmin(seconds, walk->lead_s);
    walk->lead_s -= hidden_s;
    gap->hidden_s += hidden_s;
    gap->plain_s += seconds;
    gap->weighted_s += walk->weight * seconds;
    double *sum = &gap->outside_s;
    for (size_t i = COUNT_OF(by_weight); i-- > 0;)
        if (walk->call_ends_ns[by_weight[i] - SITE_LAUNCH] > walk->now_ns)
            sum = in_call(gap, by_weight[i]);
    *sum += seconds - hidden_s;
}

static double sooner(const struct walk *walk, double limit_ns, double end_ns)
{
    return end_ns > walk->now_ns && end_ns < limit_ns ? end_ns : limit_ns;
}

static void advance(struct walk *walk, double to_ns)
{
    while (walk->now_ns < to_ns) {
        double next_ns =
            sooner(walk, sooner(walk, to_ns, walk->pause_ends_ns), walk->peer_pause_ends_ns);
        for (size_t i = 0; i < walk->running_count; i++)
            next_ns = sooner(walk, next_ns, event_end_ns(walk->running[i]));
        for (size_t i = 0; walk->running_count == 0 && i < CALL_KINDS; i++)
            next_ns = sooner(walk, next_ns, walk->call_ends_ns[i]);
        if (walk->weight > 0)
            (walk->running_count > 0 ? book_busy : book_idle)(walk,
                                                              1e-9 * (next_ns - walk->now_ns));
        walk->now_ns = next_ns;
        for (size_t i = walk->running_count; i-- > 0;) {
            if (event_end_ns(walk->running[i]) <= next_ns) {
                walk->last = walk->running[i];
                walk->running[i] = walk->running[--walk->running_count];
                walk->gap.start_ns = next_ns;
            }
        }
    }
}

static double gap_weight(const struct walk *walk)
{
    return walk->gap.plain_s > 0 ? walk->gap.weighted_s / walk->gap.plain_s : walk->weight;
}

/* `blamed` may be NULL. Gives the seconds by their weight. */
static double book(struct walk *walk, enum account account, double seconds,
                   const struct event *blamed)
{
    seconds *= gap_weight(walk);
    timeline_append(&walk->accounts->timeline, account, seconds);
    if (blamed)
        sums_of(walk, blamed)->blamed_s[account] += seconds;
    return seconds;
}

/* Each of the gap's samples, or of its calls that allocate, by its own length. */
static void blame_noted(struct walk *walk, enum account account)
{
    for (size_t i = 0; i < walk->gap.noted_count; i++)
        if (is_call(walk->sites[walk->noted[i]->site].kind) == (account == ACCOUNT_ALLOCATION))
            sums_of(walk, walk->noted[i])->blamed_s[account] +=
                gap_weight(walk) * 1e-9 * walk->noted[i]->duration_ns;
}

/* How much of the gap passed while a peer waited for its own card, if the gap ended soon after. */
static double behind_peer_s(const struct walk *walk)
{
    const double length_ns = walk->now_ns - walk->gap.start_ns, soon_ns = fmax(5e5, length_ns / 5);
    double behind_ns = 0;
    for (size_t i = 0; i < PEER_WAITS && walk->peer_waits[i]; i++) {
        const struct event *wait = walk->peer_waits[i];
        const double end_ns = event_end_ns(wait);
        if (end_ns <= walk->now_ns && end_ns > walk->now_ns - soon_ns &&
            end_ns - walk->gap.start_ns > length_ns / 2)
            behind_ns = fmax(behind_ns, end_ns - walk->gap.start_ns);
    }
    return fmin(walk->gap.outside_s, 1e-9 * behind_ns);
}

static void book_host(struct walk *walk, const struct event *next)
{
    const struct gap *gap = &walk->gap;
    const double behind_s = behind_peer_s(walk);
    walk->accounts->behind_peers_s += gap_weight(walk) * behind_s;
    const double peers_s =
        walk->view->capture->lane_count == 1
            ? 0
            : fmin(gap->outside_s, fmax(gap->exchange_s, walk->view->follows_peers ? behind_s : 0));
    book(walk, ACCOUNT_PEERS, peers_s, NULL);
    sums_of(walk, next)->host_before_s += book(walk, ACCOUNT_HOST, gap->outside_s - peers_s, NULL);
    if (peers_s < gap->outside_s / 2) {
        walk->accounts->host_gaps += gap_weight(walk);
        blame_noted(walk, ACCOUNT_HOST);
    }
}

/* What is left of a gap once the long things are taken out: the price of launching and waiting. */
static void book_latency(struct walk *walk, const struct event *next, double seconds,
                         bool was_queued)
{
    struct accounts *accounts = walk->accounts;
    const struct event *copy = is_over_bus(walk, next)                        ? next
                               : !was_queued && is_over_bus(walk, walk->last) ? walk->last
                                                                              : NULL;
    if (copy) {
        sums_of(walk, copy)->idle_s += book(walk, ACCOUNT_COPIES, seconds, NULL);
    } else if (walk->sites[next->site].in_graph && was_queued) {
        book(walk, ACCOUNT_LAUNCHES, seconds, NULL);
    } else {
        accounts->launch_gaps += gap_weight(walk);
        accounts->waited_gaps += walk->gap.wait ? gap_weight(walk) : 0;
        accounts->launch_gaps_s +=
            book(walk, ACCOUNT_LAUNCHES, seconds, walk->gap.wait ? walk->gap.wait : next);
    }
}

/* A lead hides no more than the time for which the card waited for the host. */
static double give_back_hidden(struct walk *walk, double rest_s, bool was_queued)
{
    const struct gap *gap = &walk->gap;
    const bool follows_wait = walk->call_ends_ns[SITE_WAIT - SITE_LAUNCH] > gap->start_ns;
    const double least_s = follows_wait ? LEAST_WAITED_GAP_S : LEAST_GAP_S,
                 back_s =
                     was_queued ? gap->hidden_s : fmin(gap->hidden_s, fmax(0, least_s - rest_s));
    walk->lead_s += gap->wait || follows_wait ? 0 : back_s;
    walk->accounts->tracing_s += gap_weight(walk) * (gap->hidden_s - back_s);
    return rest_s + back_s;
}

static void book_gap(struct walk *walk, const struct event *next, bool is_first_use)
{
    struct gap *gap = &walk->gap;
    const bool was_queued = next->start_ns - next->queued_for_ns <= gap->start_ns;
    const double allocation_s = *in_call(gap, SITE_ALLOCATE) + *in_call(gap, SITE_FREE),
                 copying_s = *in_call(gap, SITE_COPY_CALL);
    double rest_s = give_back_hidden(
        walk, *in_call(gap, SITE_LAUNCH) + *in_call(gap, SITE_WAIT) + copying_s + gap->outside_s,
        was_queued);

    const struct event *copy = is_over_bus(walk, next) ? next : walk->last;
    if (is_over_bus(walk, copy) && copying_s > HOST_WORK_S) {
        sums_of(walk, copy)->idle_s += book(walk, ACCOUNT_COPIES, copying_s, NULL);
        rest_s -= copying_s;
    }
    book(walk, ACCOUNT_SETUP, *in_call(gap, SITE_LOAD), next);
    if (is_first_use && rest_s + allocation_s > HOST_WORK_S) {
        book(walk, ACCOUNT_SETUP, rest_s + allocation_s, next);
        return;
    }
    if (was_queued && rest_s > HOST_WORK_S && allocation_s == 0) {
        /* After a skip, the card was still at work that was left out. */
        book(walk, gap->follows_skip ? ACCOUNT_KERNELS : ACCOUNT_UNEXPLAINED, rest_s, NULL);
        return;
    }
    const bool dispatches = walk->view->capture->is_python && !gap->wait;
    if (gap->outside_s > (dispatches ? PYTHON_DISPATCH_S : HOST_WORK_S)) {
        book_host(walk, next);
        rest_s -= gap->outside_s;
    }
    rest_s = is_over_bus(walk, next) ? fmax(0, rest_s - COPY_TRACING_S)
             : was_queued            ? fmax(0, rest_s - KERNEL_TRACING_S)
                                     : rest_s;
    if (allocation_s > 0 && !was_queued) {
        walk->accounts->allocation_gaps += gap_weight(walk);
        blame_noted(walk, ACCOUNT_ALLOCATION);
        book(walk, ACCOUNT_ALLOCATION, allocation_s + rest_s, NULL);
    } else {
        book_latency(walk, next, allocation_s + rest_s, was_queued);
    }
}

/* A library may clear its workspace between building a kernel and launching it. */
static bool precedes_new_kernel(const struct walk *walk, const struct event *fill)
{
    const struct recording *recording = &walk->view->capture->recording;
    const struct event *end = recording->events + recording->event_count;
    for (const struct event *next = fill; next < end && next < fill + NEAR_EVENTS; next++)
        if (walk->sites[next->site].kind <= SITE_COUNTED)
            return !walk->has_run[walk->view->likeness->kernel_name[next->site]];
    return false;
}

static bool note_use(struct walk *walk, const struct event *event)
{
    const struct site *site = &walk->sites[event->site];
    bool *is_used = site->kind == SITE_COPY
                        ? &walk->has_copied[site->direction][size_class_of(event->bytes)]
                        : &walk->has_run[walk->view->likeness->kernel_name[event->site]];
    const bool is_first = !*is_used || (is_fill(site) && precedes_new_kernel(walk, event));
    *is_used = true;
    return is_first;
}

/* All that is booked so far becomes the warm-up. */
static void end_warmup(struct walk *walk)
{
    struct accounts *accounts = walk->accounts;
    for (size_t i = 0; i < walk->view->capture->recording.site_count; i++) {
        struct site_sums *sums = &accounts->sites[i];
        sums->warmup.idle_s = sums->blamed_s[ACCOUNT_SETUP] + sums->blamed_s[ACCOUNT_HOST];
        *sums = (struct site_sums){.warmup = sums->warmup};
    }
    *accounts = (struct accounts){.sites = accounts->sites,
                                  .startup_s = accounts->startup_s,
                                  .warmup_s = accounts->timeline.length_s,
                                  .marks = accounts->marks};
}

/* Ends the gap, if the card was idle. */
static void take_work(struct walk *walk, const struct event *event, size_t index)
{
    struct accounts *accounts = walk->accounts;
    const struct site *site = &walk->sites[event->site];
    const bool is_first_use = note_use(walk, event);
    if (!walk->has_begun)
        accounts->startup_s = walk->gap.plain_s;
    else if (walk->running_count == 0 && !walk->gap.opens_range)
        book_gap(walk, event, is_first_use);
    if (index > 0 && index == walk->view->first_event)
        end_warmup(walk);
    const struct steps *steps = &walk->view->steps;
    if (steps->weighted && walk->next_step < steps->count &&
        steps->weighted[walk->next_step].event == index) {
        walk->step_weight = steps->weighted[walk->next_step++].weight;
        walk->weight = walk->sample_weight * walk->step_weight;
    }
    struct site_sums *sums = sums_of(walk, event);
    if (index < walk->view->first_event) {
        sums->warmup.count++;
        sums->warmup.total_s += 1e-9 * event->duration_ns;
        sums->warmup.bytes += fmax(0, event->bytes);
    }
    const struct event *before =
        walk->running_count > 0 ? walk->running[walk->running_count - 1] : walk->last;
    if (site->kind == SITE_COPY && before) {
        if (site->direction == DIRECTION_DOWN && accounts->mark_count > 0)
            accounts->marks[accounts->mark_count - 1].is_read_back = true;
        sums->after_copy +=
            walk->sites[before->site].direction == site->direction ? walk->weight : 0;
        sums->after_kernel += walk->sites[before->site].kind != SITE_COPY ? walk->weight : 0;
    } else if (site->kind != SITE_COPY && walk->is_whole) {
        accounts->marks[accounts->mark_count++] =
            (struct launch_mark){index,
                                 walk->view->likeness->name_and_caller[event->site],
                                 1e-9 * event->duration_ns,
                                 accounts->timeline.length_s,
                                 accounts->timeline.totals_s[ACCOUNT_SETUP],
                                 accounts->paused_s,
                                 is_first_use};
    }
    walk->lead_s = walk->has_begun ? walk->lead_s : 0;
    walk->has_begun = true;
    walk->gap = (struct gap){.start_ns = walk->now_ns};
    if (event_end_ns(event) > walk->now_ns && walk->running_count < MOST_RUNNING)
        walk->running[walk->running_count++] = event;
    else
        walk->last = event;
}

static void take_call(struct walk *walk, const struct event *event, enum bearing bearing)
{
    const struct site *site = &walk->sites[event->site];
    const double half_s =
                     tracing_cost_s(site, walk->launch_call_s, walk->view->capture->is_python) / 2,
                 most_s = QUEUED_CALLS * walk->launch_call_s;
    /* Untraced, a graph is launched about as fast as a kernel. CUPTI works on each of its nodes. */
    const double nodes_s =
        site->in_graph ? fmax(0, 1e-9 * event->duration_ns - walk->launch_call_s) : 0;
    const double grown_s = walk->lead_s + walk->late_lead_s + half_s + nodes_s;
    walk->lead_s = site->blocks ? half_s : fmax(walk->lead_s, fmin(grown_s, most_s));
    walk->late_lead_s = half_s;
    if (bearing == BEARING_OTHER_CARD && site->blocks) {
        walk->gap.exchange_s += 1e-9 * event->duration_ns;
        return;
    }
    double *ends_ns = &walk->call_ends_ns[site->kind - SITE_LAUNCH];
    *ends_ns = fmax(*ends_ns, event_end_ns(event));
    walk->gap.wait = site->blocks ? event : walk->gap.wait;
    if (site->kind == SITE_ALLOCATE || site->kind == SITE_FREE)
        walk->noted[walk->gap.noted_count++] = event;
}

static void take_sample(struct walk *walk, const struct event *event)
{
    bool is_outside = walk->running_count == 0 && walk->pause_ends_ns <= event->start_ns;
    for (size_t i = 0; i < CALL_KINDS; i++)
        is_outside &= walk->call_ends_ns[i] <= event->start_ns;
    if (!is_outside)
        return;
    walk->noted[walk->gap.noted_count++] = event;
    if (walk->sites[event->site].task == TASK_EXCHANGE)
        walk->gap.exchange_s += 1e-9 * event->duration_ns;
}

/* A rank that is held up holds up the others. */
static void take_peers(struct walk *walk, const struct event *event)
{
    const struct site *site = &walk->sites[event->site];
    if (site->kind == SITE_PAUSE && site->rank != NO_INDEX && event->duration_ns > 1e6)
        walk->peer_pause_ends_ns = fmax(walk->peer_pause_ends_ns, event_end_ns(event));
    if (site->blocks && 1e-9 * event->duration_ns > 2 * HOST_WORK_S)
        walk->peer_waits[walk->peer_wait_count++ % PEER_WAITS] = event;
}

static void take_weight(struct walk *walk, const struct event *event)
{
    if (walk->sample_weight == 0) {
        walk->gap = (struct gap){.start_ns = walk->now_ns, .follows_skip = true};
        walk->lead_s = 0;
    }
    walk->sample_weight = fmax(0, event->weight);
    walk->weight = walk->sample_weight * walk->step_weight;
    walk->is_whole = false;
}

static void take(struct walk *walk, const struct event *event, size_t index)
{
    const enum site_kind kind = walk->sites[event->site].kind;
    const enum bearing bearing = walk->view->bearings[event->site];
    if (bearing == BEARING_NONE ||
        (bearing == BEARING_PEER && is_call(kind) && !walk->sites[event->site].blocks))
        return;
    advance(walk, event->start_ns);
    if (bearing == BEARING_PEER)
        take_peers(walk, event);
    else if (is_work(kind))
        take_work(walk, event, index);
    else if (is_call(kind))
        take_call(walk, event, bearing);
    else if (kind == SITE_PAUSE)
        walk->pause_ends_ns = fmax(walk->pause_ends_ns, event_end_ns(event));
    else if (kind == SITE_RANGE)
        walk->gap.opens_range = true;
    else if (kind == SITE_WEIGHT)
        take_weight(walk, event);
    else
        take_sample(walk, event);
}

struct accounts *accounts_of(const struct lane_view *view)
{
    const struct recording *recording = &view->capture->recording;
    struct accounts *accounts = allocate(1, sizeof *accounts);
    accounts->sites = allocate(recording->site_count, sizeof *accounts->sites);
    accounts->marks = allocate(recording->event_count, sizeof *accounts->marks);
    struct walk walk = {
        view,
        recording->sites,
        accounts,
        .weight = 1,
        .sample_weight = 1,
        .step_weight = 1,
        .launch_call_s = tracing_launch_call_s(recording, view->bearings),
        .noted = (const struct event **)allocate(recording->event_count, sizeof(struct event *)),
        .has_run = allocate(recording->site_count, sizeof(bool)),
        .is_whole = true};
    double last_ns = 0;
    for (size_t i = 0; i < recording->event_count; i++)
        take(&walk, &recording->events[i], i);
    for (size_t i = 0; i < walk.running_count; i++)
        last_ns = fmax(last_ns, event_end_ns(walk.running[i]));
    advance(&walk, last_ns);
    accounts->launch_call_s = walk.launch_call_s;
    free((void *)walk.noted);
    free(walk.has_run);
    return accounts;
}

void accounts_free(struct accounts *accounts)
{
    if (!accounts)
        return;
    free(accounts->sites);
    free(accounts->marks);
    free(accounts);
}
