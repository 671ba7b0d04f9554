/* The findings in the time when the card is idle. */

#include "harness/profiler/rules/rules.h"

#include <stdlib.h>

/* One-off time is named only from this share on, since every program has some. */
static const double NOTABLE_SETUP = 0.1;
static const double FREQUENT_WAITS = 0.05;
/* The card's own gap between two kernels of a stream is about 1 us. Longer ones are the host's. */
static const double LONGEST_QUEUED_GAP_S = 1.5e-6;

/* A card that rests less also keeps its caches and its clock, so a cure may save more than a gap.
 */
static const double MOST_OF_GAP = 1.1;
/* A dependent kernel also hides its own start. Chains of 8 to 64 MiB a kernel gained up to this. */
static const double MOST_OF_QUEUED_GAP = 2.1;

static struct estimate report(struct diagnosis *diagnosis, struct finding finding, char *where,
                              char *evidence)
{
    return diagnosis_add(diagnosis, finding, where, evidence) ? finding.saving_s
                                                              : estimate_exact(0);
}

static const char *cure_for_launches(const struct diagnosis *diagnosis, bool waits,
                                     bool suits_dependents)
{
    const struct capture *capture = diagnosis->capture;
    double outside_graphs = 0;
    for (size_t i = 0; i < capture->kernel_count; i++)
        outside_graphs += capture->kernels[i].launches - capture->kernels[i].graph_launches;
    if (diagnosis->waits_for_values)
        return cure_in(diagnosis->framework, CURE_FEWER_CALLS);
    if (outside_graphs < capture->launch_gaps / 2)
        return waits ? "do not synchronise between graphs, or put more work into each"
                     : "put more work into each graph, such as several steps";
    if (suits_dependents)
        return "launch them as a CUDA graph, or as programmatic dependent launches, which gain as "
               "much here; or join small kernels into larger ones";
    return waits && !capture->is_python ? "do not synchronise between launches; then launch them "
                                          "as a CUDA graph, or join the kernels"
                                        : cure_in(diagnosis->framework, CURE_GRAPH);
}

static struct estimate launches(struct diagnosis *diagnosis, const struct rates *rates)
{
    const struct capture *capture = diagnosis->capture;
    const double gaps = capture->launch_gaps, gaps_s = capture->launch_gaps_s;
    /* Between frequent waits, the gaps are those of the waits. */
    if (gaps == 0 ||
        (diagnosis_has(diagnosis, CAUSE_SYNC) && diagnosis->share_waiting > FREQUENT_WAITS))
        return estimate_exact(0);
    const bool waits = capture->waited_gaps > gaps / 4,
               suits_dependents =
                   can_launch_dependents(capture) && !waits && gaps_s < gaps * LONGEST_QUEUED_GAP_S;
    /* In a graph, a launch's price is mostly the kernel's own least time. A dependent kernel has
     * started when the one before ends. */
    const double left_s = suits_dependents ? 0 : gaps * fmax(0, rates->graph_launch_s) / 2,
                 saved_s = fmax(0, gaps_s - left_s),
                 most_s = (suits_dependents ? MOST_OF_QUEUED_GAP : MOST_OF_GAP) * gaps_s;
    char *evidence =
        text_format("the card idles for %s before each", as_duration(gaps_s / gaps).text);
    if (waits)
        text_append(&evidence, ", ", "and the host waits for it %.0f times", capture->waited_gaps);
    return report(diagnosis,
                  (struct finding){.cause = CAUSE_LAUNCHES,
                                   .caller = capture->callers[ACCOUNT_LAUNCHES],
                                   .time_s = gaps_s,
                                   .count = gaps,
                                   .saving_s = {saved_s, 0.7 * fmax(0, saved_s - left_s), most_s},
                                   .cure = cure_for_launches(diagnosis, waits, suits_dependents)},
                  text_format("%.0f launches", gaps), evidence);
}

static struct estimate allocation(struct diagnosis *diagnosis)
{
    const struct capture *capture = diagnosis->capture;
    const double seconds = capture->seconds[ACCOUNT_ALLOCATION];
    if (capture->allocation_gaps == 0)
        return estimate_exact(0);
    return report(diagnosis,
                  (struct finding){.cause = CAUSE_ALLOCATION,
                                   .caller = capture->callers[ACCOUNT_ALLOCATION],
                                   .time_s = seconds,
                                   .count = capture->allocation_gaps,
                                   .saving_s = {seconds, 0.7 * seconds, MOST_OF_GAP * seconds},
                                   .cure = cure_in(diagnosis->framework, CURE_KEEP_MEMORY)},
                  text_format("%.0f pause%s to allocate or free", capture->allocation_gaps,
                              capture->allocation_gaps == 1 ? "" : "s"),
                  text_format("the card idles for %s in each",
                              as_duration(seconds / capture->allocation_gaps).text));
}

/* By compiling, or by the data loader. */
static double explained_s(const struct diagnosis *diagnosis)
{
    double seconds = 0;
    for (const struct finding *finding = diagnosis->findings;
         finding < diagnosis->findings + diagnosis->finding_count; finding++)
        if (finding->cause == CAUSE_COMPILE || finding->cause == CAUSE_HOST)
            seconds += fmax(0, finding->saving_s.value);
    return seconds;
}

static struct estimate host(struct diagnosis *diagnosis, double busy_s)
{
    const struct capture *capture = diagnosis->capture;
    const double seconds = capture->seconds[ACCOUNT_HOST];
    const double hidden_s =
        fmin(seconds, capture->seconds[ACCOUNT_KERNELS] + capture->seconds[ACCOUNT_COPIES]);
    if (capture->host_gaps == 0 || explained_s(diagnosis) > seconds / 2)
        return estimate_exact(0);
    const struct kernel_record *next = NULL;
    for (const struct kernel_record *kernel = capture->kernels;
         kernel < capture->kernels + capture->kernel_count; kernel++)
        next = kernel->host_before_s > seconds / 2 ? kernel : next;
    char *name = next ? kernel_short_name(next) : NULL,
         *where = next ? text_format("before %s", name) : text_copy("between GPU work");
    free(name);
    const struct finding finding = {
        .cause = CAUSE_HOST,
        .caller = capture->callers[ACCOUNT_HOST],
        .time_s = seconds,
        .count = capture->host_gaps,
        .saving_s = {hidden_s, 0.8 * hidden_s,
                     fmin(MOST_OF_GAP * seconds, (seconds + capture->program_s - hidden_s) / 2)},
        .cure = hidden_s < seconds
                    ? "do the CPU's work while kernels run; it is the longer part, so also shorten "
                      "it or move it to the card, which the range's high end needs"
                    : "do the CPU's work while kernels run: launch first, and wait last"};
    char *evidence = text_format("the card idles %.0f time%s for %s while the CPU works",
                                 capture->host_gaps, capture->host_gaps == 1 ? "" : "s",
                                 as_duration(seconds / capture->host_gaps).text);
    if (!diagnosis_add(diagnosis, finding, where, evidence))
        return estimate_exact(0);
    return (struct estimate){fmin(hidden_s, busy_s), 0.8 * fmin(hidden_s, busy_s), seconds};
}

static void setup(struct diagnosis *diagnosis)
{
    const struct capture *capture = diagnosis->capture;
    if (capture->seconds[ACCOUNT_SETUP] >= NOTABLE_SETUP * capture->program_s &&
        !diagnosis_has(diagnosis, CAUSE_COMPILE))
        diagnosis_add(diagnosis,
                      (struct finding){.cause = CAUSE_HOST,
                                       .caller = capture->callers[ACCOUNT_SETUP],
                                       .time_s = capture->seconds[ACCOUNT_SETUP],
                                       .saving_s = NO_ESTIMATE,
                                       .cure = "it is paid once; to judge the main loop alone, put "
                                               "an NVTX range round it and give --range"},
                      text_copy("set-up"),
                      text_copy("the card idles while the CPU loads, allocates or prepares for "
                                "work that it has not run before"));
}

struct estimate judge_gaps(struct diagnosis *diagnosis, const struct rates *rates, double busy_s)
{
    setup(diagnosis);
    const struct estimate launching = launches(diagnosis, rates),
                          allocating = allocation(diagnosis);
    return estimate_sum(estimate_sum(launching, allocating), host(diagnosis, busy_s));
}
