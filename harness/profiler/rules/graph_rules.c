/* The finding in a graph of short kernels, where each still waits for the end of the one before. */

#include "harness/profiler/rules/rules.h"

/* A trace lets plain kernels overlap by about 0.1 us. Those that overlap more are launched as
 * dependents already, or lie on parallel branches. */
static const double MOST_PLAIN_OVERLAP_S = 0.4e-6;
/* Chains of 4 KiB to 64 MiB a kernel gained from nothing up to this many times the price. */
static const double MOST_OF_PRICE = 1.6;

static bool could_start_early(const struct replay *replay, size_t item)
{
    const struct kernel_record *kernel = site_at(replay, item)->kernel;
    return continues_graph(replay, item) && site_at(replay, item)->is_users &&
           site_at(replay, item - 1)->is_users &&
           kernel->total_s - kernel->alone_s < kernel->launches * MOST_PLAIN_OVERLAP_S;
}

/* The replay scales a saving up to the program's time. That also has the gaps between graphs, in
 * which there is nothing to start early. */
static double share_launched(const struct replay *replay, double replayed)
{
    const struct capture *capture = replay->diagnosis->capture;
    double launched = 0;
    for (size_t i = 0; i < capture->kernel_count; i++)
        launched += capture->kernels[i].graph_launches;
    return fmin(1, launched / (replayed * capture->program_s / replay->plain_s));
}

void judge_graphs(struct replay *replay)
{
    const struct rates *rates = replay->rates;
    if (!can_launch_dependents(replay->diagnosis->capture))
        return;
    const double price_s = rates->dependent_saving_s;
    double count = 0, kernels_s = 0;
    for (size_t i = 0; i < replay->count; i++) {
        if (!could_start_early(replay, i))
            continue;
        count++;
        kernels_s += replay->items[i].card_s;
    }
    const double early_s = price_s * share_launched(replay, count);
    for (size_t i = 0; price_s > 0 && i < replay->count; i++)
        if (could_start_early(replay, i))
            replay_start_early(replay, i, early_s, 0, MOST_OF_PRICE * early_s);
    if (isnan(price_s) && count * rates->graph_launch_s > LEAST_SHARE * replay->plain_s)
        words_add(
            &replay->diagnosis->remarks,
            "The prices lack launch_dependent_graph_us, so what programmatic dependent launch "
            "would save in the graphs is not judged; give --prices a run that has it.");
    if (count > 0 && price_s > 0)
        replay_report(
            replay,
            (struct finding){CAUSE_LAUNCHES,
                             .cure =
                                 "launch each with "
                                 "cudaLaunchAttributeProgrammaticStreamSerialization, and begin "
                                 "it with cudaTriggerProgrammaticLaunchCompletion() and "
                                 "cudaGridDependencySynchronize(). Joining them saves more"},
            text_copy("short kernels in a graph"),
            text_format("they take %s each, and none starts before the one ahead of it has ended",
                        as_duration(kernels_s / count).text));
}
