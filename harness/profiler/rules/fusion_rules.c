/* The findings where kernel after kernel passes over the same data. */

#include "harness/profiler/rules/rules.h"

/* Shorter kernels cost their launches, not their bytes. */
static const double SHORTEST_PASS_S = 10e-6;
/* Kernels that differ more in length are not over the same data. */
static const double ALIKE = 5;
/* A kernel of the user's own is a pass if it keeps DRAM this busy. */
static const double STREAMING = 0.7;
/* For prices that lack the experiment `fusion`. It errs towards a smaller saving. */
static const double ASSUMED_FUSED_SLOWDOWN = 1.1;
enum { FEWEST_PASSES = 3, FEWEST_OWN_PASSES = 2, LONGEST_CHAIN = 64, LOOP_TIMES = 16 };

static double seconds_at(const struct replay *replay, size_t item)
{
    return replay->items[item].card_s;
}

static bool is_between_products(enum kernel_kind kind)
{
    return kind == KIND_ELEMENT_WISE || kind == KIND_COPY || kind == KIND_REDUCTION;
}

/* The product on that side of a softmax, past any scaling, masking and dropout. `count` if none. */
static size_t product_beside(const struct replay *replay, size_t softmax, size_t step)
{
    enum { MOST_BETWEEN = 12 };
    size_t at = softmax + step;
    for (size_t passed = 0; at < replay->count && passed < MOST_BETWEEN; at += step, passed++)
        if (site_at(replay, at)->kernel && !is_between_products(traits_at(replay, at).kind))
            break;
    return at < replay->count && traits_at(replay, at).kind == KIND_PRODUCT ? at : replay->count;
}

/* The two products write and read the scores, so they too are shorter in a fused kernel. A backward
 * pass has two on each side. */
static bool fuse_attention(struct replay *replay, size_t softmax, bool *is_taken)
{
    const size_t first = product_beside(replay, softmax, SIZE_MAX),
                 last = product_beside(replay, softmax, 1);
    if (first == replay->count || last == replay->count ||
        seconds_at(replay, softmax) <
            fmax(SHORTEST_PASS_S,
                 fmax(seconds_at(replay, first), seconds_at(replay, last)) / ALIKE) ||
        strstr(site_at(replay, softmax)->kernel->name, "LogSoftMax"))
        return false;
    for (size_t at = first; at <= last; at++) {
        is_taken[at] = true;
        if (at != first && at != last)
            replay_remove(replay, at);
        else if (site_at(replay, at)->is_backward || traits_at(replay, at).type != TYPE_HALF)
            replay_shorten(replay, at, 1, 1, 0.4);
        else
            replay_shorten(replay, at, 0.5, 1, 0.3);
    }
    return true;
}

static void attention(struct replay *replay, bool *is_taken)
{
    size_t found = 0;
    for (size_t i = 0; i < replay->count; i++)
        found += traits_at(replay, i).kind == KIND_SOFTMAX && !is_taken[i] &&
                 fuse_attention(replay, i, is_taken);
    if (found > 0)
        replay_report(
            replay,
            (struct finding){CAUSE_FUSION,
                             .cure = cure_in(replay->diagnosis->framework, CURE_ATTENTION)},
            text_copy("attention, written out"),
            text_copy(
                "the scores go to memory and back for a product, a softmax and another product"));
}

/* Doubles are left to their own finding, since halving them comes first. */
static bool is_pass(const struct replay *replay, size_t item, const bool *is_taken)
{
    const struct site_view *view = site_at(replay, item);
    if (!view->kernel || is_taken[item] || view->traits.is_fused ||
        (view->traits.type == TYPE_FP64 && diagnosis_has(replay->diagnosis, CAUSE_FP64)))
        return false;
    if (view->traits.framework != FRAMEWORK_NONE)
        return is_between_products(view->traits.kind);
    const double *counted = view->kernel->counters;
    return view->traits.kind == KIND_UNKNOWN && view->dram_share >= STREAMING &&
           counted[COUNTED_SHARED_ACCESSES] == 0 &&
           fabs(counted[COUNTED_LOADED_BYTES] / counted[COUNTED_DRAM_READ_BYTES] - 1) < 0.2;
}

static bool is_own(const struct replay *replay, size_t item)
{
    return traits_at(replay, item).kind == KIND_UNKNOWN;
}

/* A chain ends where a loop begins it again, as for the next parameter or the next step. Nor does
 * what prepares a loop join it. A scalar's kernel or copy does not break it. */
static size_t end_of_chain(const struct replay *replay, size_t first, const bool *is_taken)
{
    const struct scheduled *items = replay->items;
    size_t end = first + 1;
    for (; end < replay->count && end - first < LONGEST_CHAIN && !items[end].waits; end++) {
        const bool is_short = seconds_at(replay, end) < seconds_at(replay, first) / ALIKE;
        const bool begins_again =
            items[end].site == items[first].site &&
            (end + 1 == replay->count || items[end + 1].site == items[first + 1].site);
        const bool enters_loop =
            site_at(replay, end)->site->count > LOOP_TIMES * site_at(replay, first)->site->count;
        if (is_short && !site_at(replay, end)->kernel)
            continue;
        if (begins_again || enters_loop || !is_pass(replay, end, is_taken) ||
            is_own(replay, end) != is_own(replay, first) ||
            seconds_at(replay, end) > ALIKE * seconds_at(replay, first) ||
            (is_own(replay, first) && kernel_blocks(site_at(replay, end)->kernel) !=
                                          kernel_blocks(site_at(replay, first)->kernel)))
            break;
    }
    return end;
}

/* The fused kernel takes about as long as the longest. Each reduction ends a pass, and a long chain
 * has more inputs and results. Gives the passes, or 0. */
static size_t fuse_chain(struct replay *replay, size_t first, size_t end)
{
    size_t passes = 0, longest = first;
    double all_s = 0, reducing_s = 0;
    for (size_t at = first; at < end; at++) {
        passes += seconds_at(replay, at) >= seconds_at(replay, first) / ALIKE;
        longest = seconds_at(replay, at) > seconds_at(replay, longest) ? at : longest;
        all_s += seconds_at(replay, at);
        reducing_s += traits_at(replay, at).kind == KIND_REDUCTION ? seconds_at(replay, at) : 0;
    }
    if (passes < (is_own(replay, first) ? FEWEST_OWN_PASSES : FEWEST_PASSES))
        return 0;
    const double measured = replay->rates->fused_slowdown,
                 slowdown = isnan(measured) ? ASSUMED_FUSED_SLOWDOWN : measured;
    const double longest_s = seconds_at(replay, longest),
                 left = fmax(
                     0.12, (slowdown * longest_s + (reducing_s < longest_s ? 0 : reducing_s / 2)) /
                               all_s);
    for (size_t at = first; at < end; at++) {
        replay_shorten(replay, at, left, is_own(replay, first) ? 1 : fmin(1, 2 * left),
                       0.6 * longest_s / all_s);
        if (at != first && !replay->items[at].allocates)
            replay_shorten_host(replay, at, 0.2, 1, 0);
    }
    return passes;
}

static bool is_optimisers_line(const struct replay *replay, const char *line)
{
    for (size_t i = 0; *line && i < replay->diagnosis->capture->recording.site_count; i++)
        if (replay->sites[i].traits.kind == KIND_OPTIMISER &&
            text_equal(replay->sites[i].site->caller, line))
            return true;
    return false;
}

static void chains(struct replay *replay, const bool *is_taken)
{
    size_t most = 0;
    for (size_t first = 0, end = 1; first < replay->count; first = end++) {
        if (seconds_at(replay, first) < SHORTEST_PASS_S || !is_pass(replay, first, is_taken))
            continue;
        end = end_of_chain(replay, first, is_taken);
        const size_t passes = fuse_chain(replay, first, end);
        most = passes > most ? passes : most;
    }
    const struct changed changed = replay_changed(replay);
    if (most == 0 || !changed.chief->kernel)
        return;
    const bool are_own = changed.chief->traits.kind == KIND_UNKNOWN;
    replay_report(
        replay,
        (struct finding){CAUSE_FUSION, .source = are_own ? changed.chief->kernel->source : "",
                         .cure =
                             cure_in(are_own ? FRAMEWORK_NONE : replay->diagnosis->framework,
                                     is_optimisers_line(replay, changed.line) ? CURE_FUSED_OPTIMISER
                                                                              : CURE_FUSE)},
        text_copy("a chain of element-wise kernels"),
        text_format(
            "up to %zu kernels in a row each pass over data of one size, and %s %.0f%% of the time",
            most, changed.card_s >= changed.host_s ? "take" : "launching them takes",
            100 * fmin(1, fmax(changed.card_s, changed.host_s) /
                              replay->diagnosis->capture->program_s)));
}

void judge_fusion(struct replay *replay)
{
    bool *is_taken = pool_allocate(&replay->diagnosis->pool, replay->count, sizeof *is_taken);
    attention(replay, is_taken);
    chains(replay, is_taken);
}
