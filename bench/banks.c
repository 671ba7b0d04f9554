#include "kernels/banks.h"
#include "harness/experiment.h"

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
    const struct launch launch = {banks_kernel(), &args, 1, threads};

    const double ways = conflict_ways(point), loads = point.keys[WARPS] * args.passes * BANKS_LOADS;
    trial_detail(trial, "ways", ways);
    trial_expect(trial, &counter_bank_conflicts, loads * (ways - 1) * 0.99,
                 loads * (ways - 1 + 0.05));
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = args.cycles,
                             .amount = BANKS_LOADS,
                             .check = {args.out, threads, ELEMENT_U32, last_word, &args},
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
static double model(const struct findings *findings, struct point point, const void *context)
{
    const struct costs *costs = context;
    const double ways = findings_detail(findings, point, "ways");
    const double alone = line_at(costs->latency, ways - 1);
    const double queued = point.keys[WARPS] * ways * costs->pass_cycles.value;
    if (point.keys[WARPS] == 1 || isnan(alone))
        return alone;
    return alone > queued ? alone : queued;
}

static void fit(struct findings *findings)
{
    const struct series series =
        findings_series(findings, (struct point){STRIDED, {1}}, STRIDE, 1, BANKS_MOST_STRIDE);
    for (size_t i = 0; i < series.count; i++)
        series.x[i] = conflict_ways(series.points[i]) - 1;
    const struct estimate column =
        findings_result(findings, (struct point){STRIDED, {MOST_WARPS, BANKS}});
    const struct estimate padded =
        findings_result(findings, (struct point){PADDED, {MOST_WARPS, BANKS}});
    const struct costs costs = {fit_line(series.x, series.y, series.count),
                                estimate_scale(column, 1.0 / (MOST_WARPS * BANKS))};
    findings_constant(findings, "bank_load_cycles", costs.latency.intercept);
    findings_constant(findings, "bank_conflict_cycles", costs.latency.slope);
    findings_constant(findings, "bank_pass_cycles", costs.pass_cycles);
    findings_constant(findings, "bank_padding_speedup", estimate_ratio(column, padded));
    findings_model(findings, model, &costs);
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
            {"strided", "each lane reads its own row of a table"},
            {"padded", "the same with one more word in each row"},
            {"broadcast", "all lanes read one word", ONLY(STRIDE)},
        },
    .axes =
        {
            {"warps", UNIT_COUNT, "warps in the block, all loading", 1, MOST_WARPS, 1},
            {"stride", UNIT_COUNT, "words in a row, before any padding", 1, BANKS_MOST_STRIDE, 1},
        },
    .full = {{ALL_VARIANTS, {"1,32", "1:64"}}},
    .quick = {{ALL_VARIANTS, {"1,32", "1:32:x2"}}},
    .counted = {{ONLY(STRIDED), {"1", "1,2,8,32"}}, {ALL_VARIANTS, {"32", "32"}}},
    .result = {"cycles", UNIT_CYCLES, "from one load of a warp to its next"},
    .details = {{"ways", UNIT_COUNT, "different words that a warp asks of one bank"}},
    .counters = {&counter_bank_conflicts},
    .constants =
        {
            {"bank_load_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_FIT,
             "Latency of a shared-memory load with no conflict"},
            {"bank_conflict_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_COST,
             "What each further lane on the same bank adds to it"},
            {"bank_pass_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_FIT,
             "How long each of those lanes keeps other warps from shared memory"},
            {"bank_padding_speedup", UNIT_RATIO, BETTER_HIGHER, KIND_CURE,
             "Gain from padding rows of 32 words, with 32 warps reading columns"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.3,
};
