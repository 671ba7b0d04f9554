#include "kernels/coalescing/banks.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { STRIDED, PADDED, BROADCAST };
enum { WARPS, STRIDE };
enum { MOST_WARPS = 32 };

static double last_word(size_t thread, const void *context)
{
    const struct banks_args *args = context;
    return (double)(args->first + thread % WARP_LANES * args->pitch + BANKS_LOADS);
}

static uint32_t pitch_words(struct point point)
{
    if (point.variant == BROADCAST)
        return 0;
    return (uint32_t)point.keys[STRIDE] + (point.variant == PADDED);
}

/* The different words that a warp asks of one bank: gcd(pitch, 32), and one in a broadcast. */
static double conflict_ways(struct point point)
{
    const uint32_t pitch = pitch_words(point);
    unsigned ways = 1;
    while (pitch > 0 && ways < BANKS && pitch % (2 * ways) == 0)
        ways *= 2;
    return ways;
}

static void measure(struct trial *trial, struct point point)
{
    const unsigned threads = (unsigned)point.keys[WARPS] * WARP_LANES;
    struct banks_args args = {
        .passes = 2, .first = trial_seed(trial) % BANKS, .pitch = pitch_words(point)};
    args.cycles = trial_buffer(trial, sizeof(uint64_t));
    args.out = trial_buffer(trial, threads * sizeof(uint32_t));
    const struct launch launch = {
        .kernel = banks_kernel(), .args = &args, .blocks = 1, .threads = threads};

    const double ways = conflict_ways(point), loads = point.keys[WARPS] * args.passes * BANKS_LOADS;
    trial_detail(trial, "ways", ways);
    trial_expect(trial, &counter_bank_conflicts, loads * (ways - 1) * 0.99,
                 loads * (ways - 1 + 0.05));
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = args.cycles,
                             .amount = BANKS_LOADS,
                             .check = {.output = args.out,
                                       .count = threads,
                                       .element = ELEMENT_U32,
                                       .reference = last_word,
                                       .context = &args},
                         });
}

/* An odd stride has no conflict to cure, and padding would give it one. */
static bool applies(struct point point)
{
    return point.variant != PADDED || fmod(point.keys[STRIDE], 2) == 0;
}

static struct point control(struct point point)
{
    return (struct point){STRIDED, {point.keys[WARPS], 1}};
}

struct costs {
    /* Against the ways of a conflict beyond the first. */
    struct line latency;
    struct estimate pass_cycles;
};

/* A load takes its own latency, or the passes that all warps need of the banks if that is more. */
static double model(const struct results *results, struct point point, const void *context)
{
    const struct costs *costs = context;
    const double ways = results_detail(results, point, "ways");
    const double alone = line_at(costs->latency, ways - 1);
    const double queued = point.keys[WARPS] * ways * costs->pass_cycles.value;
    if (point.keys[WARPS] == 1 || isnan(alone))
        return alone;
    return alone > queued ? alone : queued;
}

static void fit(struct results *results)
{
    const struct series series =
        results_series(results, (struct point){STRIDED, {1}}, STRIDE, 1, BANKS_MOST_STRIDE);
    for (size_t i = 0; i < series.count; i++)
        series.x[i] = conflict_ways(series.points[i]) - 1;
    const struct estimate column =
        results_at(results, (struct point){STRIDED, {MOST_WARPS, BANKS}});
    const struct estimate padded = results_at(results, (struct point){PADDED, {MOST_WARPS, BANKS}});
    const struct costs costs = {fit_line(series.x, series.y, series.count),
                                estimate_scale(column, 1.0 / (MOST_WARPS * BANKS))};
    results_add_constant(results, "bank_load_cycles",
                         estimate_with_loop_overhead(costs.latency.intercept));
    results_add_constant(results, "bank_conflict_cycles", costs.latency.slope);
    results_add_constant(results, "bank_pass_cycles",
                         estimate_with_loop_overhead(costs.pass_cycles));
    results_add_constant(results, "bank_padding_speedup", estimate_ratio(column, padded));
    results_fill_model(results, model, &costs);
}

const struct experiment banks_experiment = {
    .name = "banks",
    .bottleneck = BOTTLENECK_COALESCING,
    .question = "What does a shared-memory load cost when its lanes meet in one bank?",
    .how_to_read =
        "A stride puts gcd(stride, 32) lanes on each bank that it uses, and they take turns. A "
        "lone "
        "warp waits a little longer for each; a full block is slowed by the whole factor. Lanes "
        "that read the same word do not conflict, and a word of padding makes any even stride odd.",
    .variants =
        {
            {.name = "strided", .description = "each lane reads its own row of a table"},
            {.name = "padded",
             .description =
                 "each lane reads its own row of a table whose rows have a word of padding"},
            {.name = "broadcast",
             .description = "all lanes read one word",
             .without_axes = ONLY(STRIDE)},
        },
    .axes =
        {
            {.name = "warps",
             .unit = UNIT_COUNT,
             .description = "warps in the block, all loading",
             .min = 1,
             .max = MOST_WARPS,
             .step = 1},
            {.name = "stride",
             .unit = UNIT_COUNT,
             .description = "words in a row, before any padding",
             .min = 1,
             .max = BANKS_MOST_STRIDE,
             .step = 1},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"1,32", "1:64"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"1,32", "1:32:x2"}}},
    .counted = {{.variants = ONLY(STRIDED), .values = {"1", "1,2,8,32"}},
                {.variants = ALL_VARIANTS, .values = {"32", "32"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "time from one load of a warp to its next"},
    .details = {{.name = "ways",
                 .unit = UNIT_COUNT,
                 .description = "different words that a warp asks of one bank"}},
    .counters = {&counter_bank_conflicts},
    .constants =
        {
            {.name = "bank_load_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Latency of a shared-memory load with no conflict"},
            {.name = "bank_conflict_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description =
                 "Latency that each further lane on one bank adds to a shared-memory load"},
            {.name = "bank_pass_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Time for which each lane of a bank conflict keeps other warps from "
                            "shared memory"},
            {.name = "bank_padding_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain from padding rows of 32 words, with 32 warps reading columns"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.3,
};
