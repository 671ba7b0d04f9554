#include "kernels/latency/l2_map.h"
#include "bench/latency/knees.h"
#include "harness/suite/experiment.h"

enum { BY_ALL, BY_FIRST };
enum { SM_PCT };

static double line_reached(size_t index, const void *context)
{
    (void)index, (void)context;
    return L2_MAP_LINES;
}

static void write_lines(struct trial *trial, const void *launch)
{
    trial_launch(trial, launch);
}

static struct launch wave_of(struct trial *trial, const void *kernel,
                             const struct l2_map_args *args)
{
    struct launch launch = {.kernel = kernel, .args = args, .blocks = 1, .threads = L2_MAP_THREADS};
    launch.blocks = trial_wave(trial, &launch);
    return launch;
}

/* The id of the SM that lies so far along those which the writing kernel met. */
static uint32_t sm_at(const struct l2_map_record *record, double pct)
{
    uint32_t ids[SM_IDS] = {0};
    size_t count = 0;
    for (uint32_t id = 0; id < SM_IDS; id++)
        if (record->sm_exists[id])
            ids[count++] = id;
    return ids[(size_t)(pct * (double)count / 100)];
}

static void detail_near_and_far(struct trial *trial, const struct l2_map_record *record)
{
    double cycles[L2_MAP_LINES];
    for (size_t line = 0; line < L2_MAP_LINES; line++)
        cycles[line] = record->load_cycles[line];
    const struct two_groups groups = two_groups_of(cycles, L2_MAP_LINES);
    trial_detail(trial, "near_cycles", groups.lower_mean);
    trial_detail(trial, "far_cycles", groups.upper_mean);
    trial_detail(trial, "far_pct", 100 * groups.upper_share);
}

static void measure(struct trial *trial, struct point point)
{
    struct l2_map_args args = {.writer = L2_MAP_EVERY_SM};
    args.record = trial_buffer(trial, sizeof *args.record);
    args.lines = trial_buffer(trial, (size_t)(L2_MAP_LINES + 1) * L2_MAP_STRIDE_BYTES);
    const struct launch write = wave_of(trial, l2_map_write_kernel(), &args),
                        read = wave_of(trial, l2_map_read_kernel(), &args);
    trial_zero(trial, args.record, sizeof *args.record);
    trial_launch(trial, &write);
    const struct l2_map_record *survey = trial_download(trial, args.record, sizeof *survey);
    args.reader = sm_at(survey, point.keys[SM_PCT]);
    if (point.variant == BY_FIRST)
        args.writer = sm_at(survey, 0);

    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &read,
                             .prepare = write_lines,
                             .context = &write,
                             .cycles = &args.record->cycles,
                             .amount = L2_MAP_LINES,
                             .check = {.output = &args.record->reached_line,
                                       .count = 1,
                                       .element = ELEMENT_U32,
                                       .reference = line_reached},
                         });
    trial_detail(trial, "sm_id", args.reader);
    detail_near_and_far(trial, trial_download(trial, args.record, sizeof *args.record));
}

/* An SM that reads what it wrote itself finds every line near. */
static struct point control(struct point point)
{
    (void)point;
    return (struct point){BY_FIRST, {0}};
}

/* Nothing, unless the two groups show from most SMs. */
static struct estimate median_over_sms(struct results *results, const char *detail)
{
    const double least_share = 0.75;
    const struct series sms = results_all(results, ONLY(BY_ALL));
    size_t count = 0;
    for (size_t i = 0; i < sms.count; i++) {
        const double cycles = results_detail(results, sms.points[i], detail);
        if (!isnan(cycles))
            sms.y[count++] = cycles;
    }
    return (double)count > least_share * (double)sms.count ? median_of(sms.y, count) : NO_ESTIMATE;
}

static void fit(struct results *results)
{
    results_add_constant(results, "l2_near_latency_cycles",
                         median_over_sms(results, "near_cycles"));
    results_add_constant(results, "l2_far_latency_cycles", median_over_sms(results, "far_cycles"));
}

const struct experiment l2_map_experiment = {
    .name = "l2-map",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "How far is L2 from each SM, and which SMs share a part of it?",
    .how_to_read =
        "Where L2 is in parts, each address has its home in one, and an SM keeps copies in its "
        "own. A load goes far when the line's home and its last writer are both in another part. "
        "So the SMs that read the first SM's lines as fast as it does share its part. A card whose "
        "L2 is in one piece has no near and far.",
    .variants =
        {
            {.name = "written-by-all",
             .description = "one SM reads lines that all SMs have just written, a few each"},
            {.name = "written-by-first",
             .description = "one SM reads lines that the first SM has just written"},
        },
    .axes = {{.name = "sm_pct",
              .unit = UNIT_PERCENT,
              .description = "the SM that reads, as its place in the order of the ids",
              .min = 0,
              .max = 99.75,
              .step = 0.25}},
    /* These steps meet every SM of a card that has up to 133. */
    .full = {{.variants = ALL_VARIANTS, .values = {"0:99.75:0.75"}}},
    /* Steps of eight SMs would keep meeting the same few groups of them. */
    .quick = {{.variants = ONLY(BY_ALL), .values = {"0:97.5:3.75"}},
              {.variants = ONLY(BY_FIRST), .values = {"0"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "mean time for one dependent load"},
    .details =
        {
            {.name = "sm_id",
             .unit = UNIT_COUNT,
             .description = "the id that the card gives the SM that reads"},
            {.name = "near_cycles",
             .unit = UNIT_CYCLES,
             .description = "mean of the faster loads, where the loads fall into two groups"},
            {.name = "far_cycles",
             .unit = UNIT_CYCLES,
             .description = "mean of the slower loads, where the loads fall into two groups"},
            {.name = "far_pct",
             .unit = UNIT_PERCENT,
             .description = "share of the loads that are in the slower group"},
        },
    .constants =
        {
            {.name = "l2_near_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Latency of a load that hits in the SM's own part of L2, from the "
                            "median SM"},
            {.name = "l2_far_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description =
                 "Latency of a load that hits in another part of L2, from the median SM"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.35,
};
