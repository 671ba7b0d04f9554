#include "harness/profiler/capture/scheduling.h"

#include "harness/core/base/memory.h"
#include "harness/core/model/libraries.h"
#include "harness/profiler/capture/tracing_cost.h"

#include <stdlib.h>

/* A longer call to queue work waited for room in the queue, or for the card. */
static const double LONGEST_QUEUEING_NS = 50e3;
/* JAX waits in no call that is traced. If it makes no call for the first time, and goes on within
 * the second after the card has done, it is taken to have waited. */
static const double LEAST_UNSEEN_WAIT_NS = 100e3, SOON_NS = 2e6;
/* A shorter call of that kind only asks for what is loaded already. */
static const double SHORTEST_LOAD_NS = 30e3;

struct issue {
    double ns;
    const struct event *event;
};

/* What the host has done since it last queued work. */
struct stretch {
    double start_ns, lost_ns;
    /* The pauses may last into the next stretch. */
    double held_ns, held_until_ns;
    const struct event *wait;
    uint32_t seen_site;
    /* By how much that sample leads the others. */
    double seen_lead_ns;
    bool loads, allocates, opens_range;
};

static int earliest_first(const void *left, const void *right)
{
    const struct issue *a = left, *b = right;
    return a->ns != b->ns ? (a->ns > b->ns) - (a->ns < b->ns)
                          : (a->event > b->event) - (a->event < b->event);
}

/* The lane's events in the order in which the host came to them. */
static struct issue *issues_of(const struct lane_view *view, size_t *count)
{
    const struct recording *recording = &view->capture->recording;
    struct issue *issues = allocate(recording->event_count, sizeof *issues);
    *count = 0;
    for (const struct event *event = recording->events;
         event < recording->events + recording->event_count &&
         recording->sites[event->site].kind != SITE_WEIGHT;
         event++)
        if (view->bearings[event->site] == BEARING_OWN)
            issues[(*count)++] =
                (struct issue){event->start_ns - fmax(0, event->queued_for_ns), event};
    qsort(issues, *count, sizeof *issues, earliest_first);
    return issues;
}

static void note(struct stretch *stretch, const struct event *event, const struct site *site,
                 double launch_call_s, bool is_python)
{
    if (site->kind == SITE_SAMPLE) {
        stretch->seen_lead_ns +=
            event->site == stretch->seen_site ? event->duration_ns : -event->duration_ns;
        if (stretch->seen_lead_ns < 0)
            stretch->seen_site = event->site, stretch->seen_lead_ns *= -1;
    }
    if (site->kind == SITE_PAUSE && event_end_ns(event) > stretch->held_until_ns) {
        stretch->held_ns += event_end_ns(event) - fmax(event->start_ns, stretch->held_until_ns);
        stretch->held_until_ns = event_end_ns(event);
    }
    stretch->opens_range |= site->kind == SITE_RANGE;
    stretch->loads |= site->kind == SITE_LOAD && event->duration_ns > SHORTEST_LOAD_NS;
    stretch->allocates |= site->kind == SITE_ALLOCATE || site->kind == SITE_FREE;
    if (!is_call(site->kind))
        return;
    stretch->lost_ns += 1e9 * tracing_cost_s(site, launch_call_s, is_python);
    if (site->blocks)
        stretch->wait = stretch->wait ? stretch->wait : event;
    else if (site->kind <= SITE_COPY_CALL)
        stretch->lost_ns += fmax(0, event->duration_ns - LONGEST_QUEUEING_NS);
}

/* `done_ns` is when the card had done all that was queued before. */
static struct scheduled close_stretch(const struct stretch *stretch, double now_ns, double done_ns,
                                      bool is_jax)
{
    const double start_ns = stretch->start_ns,
                 held_ns = stretch->held_ns - fmax(0, stretch->held_until_ns - now_ns);
    const bool waits_unseen =
        is_jax && !stretch->wait && held_ns < LEAST_UNSEEN_WAIT_NS && done_ns <= now_ns &&
        done_ns - start_ns - stretch->lost_ns > LEAST_UNSEEN_WAIT_NS && now_ns - done_ns < SOON_NS;
    const double wait_ns = stretch->wait  ? fmax(start_ns, stretch->wait->start_ns)
                           : waits_unseen ? start_ns
                                          : now_ns,
                 resumed_ns = fmin(now_ns, fmax(wait_ns, done_ns));
    const double before_ns = wait_ns - start_ns, after_ns = now_ns - resumed_ns,
                 own_share = fmax(0, 1 - (stretch->lost_ns + held_ns) / (before_ns + after_ns));
    return (struct scheduled){
        .wait_site = stretch->wait ? stretch->wait->site : NO_INDEX,
        .seen_site = stretch->seen_site,
        .waits = stretch->wait || waits_unseen,
        .loads = stretch->loads,
        .allocates = stretch->allocates,
        .before_wait_s = stretch->opens_range ? 0 : 1e-9 * before_ns * own_share,
        .after_wait_s = stretch->opens_range ? 0 : 1e-9 * after_ns * own_share};
}

static bool uses_jax(const struct recording *recording)
{
    for (size_t i = 0; i < recording->shape_count; i++) {
        const char *library = library_of(recording->shapes[i].name);
        if (library && strcmp(library, "XLA") == 0)
            return true;
    }
    return false;
}

/* The fills that prepare a kernel's first use are a part of it. */
static void mark_last_fills_as_first_use(struct schedule *schedule, const struct site *sites)
{
    for (size_t at = schedule->count; at > 0 && is_fill(&sites[schedule->items[at - 1].site]); at--)
        schedule->items[at - 1].is_first_use = true;
}

struct schedule schedule_of(const struct lane_view *view, double launch_call_s)
{
    const struct recording *recording = &view->capture->recording;
    size_t count = 0;
    struct issue *issues = issues_of(view, &count);
    struct schedule schedule = {allocate(count, sizeof *schedule.items)};
    bool *has_run = allocate(recording->site_count, sizeof *has_run);
    struct stretch stretch = {.seen_site = NO_INDEX};
    const bool is_jax = uses_jax(recording);
    double done_ns = 0;
    for (size_t i = 0; i < count; i++) {
        const struct event *event = issues[i].event;
        const struct site *site = &recording->sites[event->site];
        if (!is_work(site->kind)) {
            note(&stretch, event, site, launch_call_s, view->capture->is_python);
            continue;
        }
        struct scheduled item = close_stretch(&stretch, issues[i].ns, done_ns, is_jax);
        if (schedule.count == 0)
            item = (struct scheduled){.wait_site = NO_INDEX, .seen_site = NO_INDEX};
        bool *has = &has_run[view->likeness->kernel_name[event->site]];
        item.site = event->site;
        item.is_first_use = !*has;
        item.bytes = event->bytes;
        /* Work that runs beside earlier work takes only the time that it adds. */
        item.card_s = 1e-9 * untraced_share(recording, site) *
                      fmax(0, event_end_ns(event) - fmax(done_ns, event->start_ns));
        if (item.is_first_use && site->kind != SITE_COPY)
            mark_last_fills_as_first_use(&schedule, recording->sites);
        if ((size_t)(event - recording->events) >= view->first_event)
            schedule.items[schedule.count++] = item;
        *has = true;
        done_ns = fmax(done_ns, event_end_ns(event));
        stretch =
            (struct stretch){issues[i].ns, .held_ns = fmax(0, stretch.held_until_ns - issues[i].ns),
                             .held_until_ns = stretch.held_until_ns, .seen_site = NO_INDEX};
    }
    free(has_run);
    free(issues);
    return schedule;
}
