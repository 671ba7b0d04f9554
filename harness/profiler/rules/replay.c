#include "harness/profiler/rules/replay.h"

#include "harness/core/model/libraries.h"
#include "harness/profiler/rules/kernel_model.h"

#include <stdlib.h>

enum { LIKELY, MOST, LEAST, OUTCOMES };
/* From a call to the start of its work, and between two pieces that were queued apart. Those of
 * one graph leave next to no gap. */
static const double LATENCY_S = 3e-6, GAP_S = 1e-6;
/* More of the host's time before a launch is not that of the launch. */
static const double LONGEST_DISPATCH_S = 100e-6;
/* The host's time varies from run to run, which matters most where a cure on the card uncovers it.
 */
static const double HOST_FACTORS[] = {0.8, 1, 1.15};
/* The replay knows neither streams nor caches. */
static const double MARGIN = 0.06;

static const struct change UNCHANGED = {{1, 1, 1}, {1, 1, 1}};

/* `changes` may be NULL. */
static double play(const struct replay *replay, const struct change *changes, size_t outcome,
                   double host_factor)
{
    double host_s = 0, card_s = 0;
    for (size_t i = 0; i < replay->count; i++) {
        const struct scheduled *item = &replay->items[i];
        const struct change *change = changes ? &changes[i] : &UNCHANGED;
        host_s += host_factor * change->host[outcome] * item->before_wait_s;
        if (item->waits && !change->drops_wait)
            host_s = fmax(host_s, card_s);
        host_s += host_factor * change->host[outcome] * item->after_wait_s;
        const double gap_s = (continues_graph(replay, i) ? 0 : GAP_S) - change->early_s[outcome];
        if (change->card[outcome] > 0)
            card_s =
                fmax(card_s + gap_s, host_s + LATENCY_S) + change->card[outcome] * item->card_s;
    }
    return fmax(host_s, card_s);
}

static double share_saved_in(const struct replay *replay, const struct change *changes,
                             size_t outcome, double host_factor)
{
    return fmax(0, 1 - play(replay, changes, outcome, host_factor) /
                           play(replay, NULL, outcome, host_factor));
}

static struct estimate saved_by(const struct replay *replay, const struct change *changes)
{
    struct estimate share = {share_saved_in(replay, changes, LIKELY, 1), 1, 0};
    for (size_t i = 0; i < COUNT_OF(HOST_FACTORS); i++) {
        share.low =
            fmin(share.low, (1 - MARGIN) * share_saved_in(replay, changes, MOST, HOST_FACTORS[i]));
        share.high =
            fmax(share.high,
                 fmin(1, (1 + MARGIN) * share_saved_in(replay, changes, LEAST, HOST_FACTORS[i])));
    }
    return estimate_scale(share, replay->diagnosis->capture->program_s);
}

static void forget(struct change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        changes[i] = UNCHANGED;
}

static struct site_view view_of(const struct kernel_record *kernel, const struct capture *capture,
                                const struct rates *rates)
{
    struct site_view view = {NULL, kernel, kernel_traits_of(kernel->name), NO_VALUE, NO_VALUE};
    view.is_users = view.traits.kind == KIND_UNKNOWN && view.traits.framework == FRAMEWORK_NONE &&
                    !library_of(kernel->name);
    if (kernel_is_counted(kernel)) {
        const struct kernel_model model = kernel_model_of(kernel, &capture->card, rates);
        view.dram_share = model.load.seconds[RESOURCE_DRAM] / model.seconds;
        view.fp32_share = model.load.seconds[RESOURCE_FP32] / model.seconds;
    }
    return view;
}

static struct site_view *views_of(const struct capture *capture, const struct rates *rates)
{
    const struct recording *recording = &capture->recording;
    struct site_view *of_shape = allocate(recording->shape_count, sizeof *of_shape),
                     *views = allocate(recording->site_count, sizeof *views);
    for (size_t i = 0; capture->use_count > 0 && i < capture->kernel_count; i++)
        of_shape[capture->kernels[i].shape] = view_of(&capture->kernels[i], capture, rates);
    for (size_t i = 0; i < recording->site_count; i++) {
        const struct site *site = &recording->sites[i];
        views[i] = site->shape == NO_INDEX ? (struct site_view){0} : of_shape[site->shape];
        views[i].site = site;
        views[i].is_backward =
            capture->schedule.count > 0 &&
            site->thread != recording->sites[capture->schedule.items[0].site].thread;
    }
    free(of_shape);
    return views;
}

struct replay replay_open(struct diagnosis *diagnosis, const struct rates *rates)
{
    const struct schedule schedule = diagnosis->capture->schedule;
    struct replay replay = {diagnosis,
                            rates,
                            schedule.items,
                            schedule.count,
                            views_of(diagnosis->capture, rates),
                            allocate(schedule.count, sizeof(struct change)),
                            allocate(schedule.count, sizeof(struct change))};
    forget(replay.changes, replay.count);
    forget(replay.all_changes, replay.count);
    replay.plain_s = play(&replay, NULL, LIKELY, 1);
    return replay;
}

struct estimate replay_close(struct replay *replay)
{
    const struct estimate saved_s = saved_by(replay, replay->all_changes);
    free(replay->sites);
    free(replay->changes);
    free(replay->all_changes);
    return saved_s;
}

static void scale(double shares[OUTCOMES], double likely, double most, double least)
{
    shares[LIKELY] *= fmin(1, likely);
    shares[MOST] *= fmin(1, most);
    shares[LEAST] *= fmin(1, least);
}

void replay_shorten(struct replay *replay, size_t item, double likely, double most, double least)
{
    scale(replay->changes[item].card, likely, most, least);
}

void replay_shorten_host(struct replay *replay, size_t item, double likely, double most,
                         double least)
{
    scale(replay->changes[item].host, likely, most, least);
}

void replay_start_early(struct replay *replay, size_t item, double likely_s, double least_s,
                        double most_s)
{
    double *early_s = replay->changes[item].early_s;
    early_s[LIKELY] = likely_s;
    early_s[MOST] = least_s;
    early_s[LEAST] = most_s;
}

void replay_remove(struct replay *replay, size_t item)
{
    const double left = fmax(0, 1 - LONGEST_DISPATCH_S / host_s_at(replay, item));
    replay_shorten(replay, item, 0, 0, 0);
    replay_shorten_host(replay, item, left, (1 + 3 * left) / 4, left);
}

void replay_forget(struct replay *replay)
{
    forget(replay->changes, replay->count);
}

struct blame {
    const struct site_view *site;
    double seconds;
};

static int by_line(const void *left, const void *right)
{
    const struct blame *a = left, *b = right;
    const int order = strcmp(a->site->site->caller, b->site->site->caller);
    return order ? order : (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* `blames` has one for each site. */
static const struct site_view *chief_of(struct blame *blames, size_t sites)
{
    size_t count = 0;
    for (size_t i = 0; i < sites; i++)
        if (blames[i].site)
            blames[count++] = blames[i];
    qsort(blames, count, sizeof *blames, by_line);
    struct blame chief = {.seconds = -1};
    double line_s = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_same =
            i > 0 && text_equal(blames[i].site->site->caller, blames[i - 1].site->site->caller);
        line_s = (is_same ? line_s : 0) + blames[i].seconds;
        chief = line_s > chief.seconds ? (struct blame){blames[i].site, line_s} : chief;
    }
    return chief.site;
}

struct changed replay_changed(const struct replay *replay)
{
    const double backward_weight = 0.01;
    const struct capture *capture = replay->diagnosis->capture;
    const double whole = capture->program_s / replay->plain_s;
    struct blame *blames = allocate(capture->recording.site_count, sizeof *blames);
    struct changed changed = {.line = ""};
    for (size_t i = 0; i < replay->count; i++) {
        const struct scheduled *item = &replay->items[i];
        const struct change *change = &replay->changes[i];
        const bool on_card = change->card[LEAST] < 1 || change->early_s[LEAST] > 0,
                   on_host = change->host[LEAST] < 1;
        if (!on_card && !on_host)
            continue;
        changed.count++;
        changed.card_s += on_card ? whole * item->card_s : 0;
        changed.host_s += on_host ? whole * host_s_at(replay, i) : 0;
        const uint32_t site = on_card || item->seen_site == NO_INDEX ? item->site : item->seen_site;
        blames[site].site = &replay->sites[site];
        const double taken_s = (1 - change->card[LIKELY]) * item->card_s + change->early_s[LIKELY];
        blames[site].seconds +=
            on_card ? (site_at(replay, i)->is_backward ? backward_weight : 1) * taken_s
                    : host_s_at(replay, i);
    }
    changed.count = capture->skipped_share > 0 ? round(whole * changed.count) : changed.count;
    changed.chief = chief_of(blames, capture->recording.site_count);
    changed.line = changed.chief ? changed.chief->site->caller : "";
    free(blames);
    return changed;
}

bool replay_report(struct replay *replay, struct finding finding, char *where, char *evidence)
{
    const struct changed changed = replay_changed(replay);
    finding.caller = finding.caller ? finding.caller : changed.line;
    finding.count = finding.count > 0 ? finding.count : changed.count;
    finding.saving_s = saved_by(replay, replay->changes);
    finding.time_s = fmax(finding.saving_s.value, fmax(changed.card_s, changed.host_s));
    const bool is_kept = diagnosis_add(replay->diagnosis, finding, where, evidence);
    for (size_t i = 0; is_kept && i < replay->count; i++) {
        struct change *all = &replay->all_changes[i];
        const struct change *change = &replay->changes[i];
        for (size_t outcome = 0; outcome < OUTCOMES; outcome++) {
            all->card[outcome] = fmin(all->card[outcome], change->card[outcome]);
            all->host[outcome] = fmin(all->host[outcome], change->host[outcome]);
            all->early_s[outcome] = fmax(all->early_s[outcome], change->early_s[outcome]);
        }
        all->drops_wait |= change->drops_wait;
        if (change->card[LIKELY] < 1 && site_at(replay, i)->kernel)
            replay->diagnosis
                ->is_cured[site_at(replay, i)->kernel - replay->diagnosis->capture->kernels] = true;
    }
    forget(replay->changes, replay->count);
    return is_kept;
}
