#include "kernels/reduction.h"
#include "harness/experiment.h"

enum { THREADS };

static const uint32_t *final_words(struct trial *trial, uint32_t seed, unsigned threads)
{
    uint32_t *words = trial_scratch(trial, threads * sizeof *words);
    for (unsigned i = 0; i < threads; i++)
        words[i] = pattern_word(seed, i);
    for (unsigned round = 0; round < REDUCTION_ROUNDS; round++) {
        uint32_t sum = 0;
        for (unsigned i = 0; i < threads; i++)
            sum += words[i];
        for (unsigned i = 0; i < threads; i++)
            words[i] = reduction_mixed(words[i], sum);
    }
    return words;
}

static double reference(size_t thread, const void *words)
{
    return ((const uint32_t *)words)[thread];
}

/* One for each halving of the words, and one to get them into or through shared memory. */
static double count_steps(struct point point)
{
    return log2(point.keys[THREADS]) + 1;
}

static void measure(struct trial *trial, struct point point)
{
    const enum reduction_style style = point.variant;
    const unsigned threads = (unsigned)point.keys[THREADS];
    const size_t bytes = REDUCTION_MOST_THREADS * sizeof(uint32_t);
    const struct input in = trial_input(trial, bytes, PATTERN_WORDS);
    struct reduction_args args = {in.data, .passes = 2};
    args.out = trial_buffer(trial, bytes);
    args.cycles = trial_buffer(trial, sizeof(uint64_t));
    const struct launch launch = {reduction_kernel(style, threads), &args, 1, threads};

    trial_detail(trial, "barriers", style == REDUCTION_TREE ? count_steps(point) : 1);
    if (style == REDUCTION_TREE && threads >= 256)
        trial_expect(trial, &counter_barrier_stall_pct, 20, 100);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = args.cycles,
                             .amount = REDUCTION_ROUNDS,
                             .check = {args.out, threads, ELEMENT_U32, reference,
                                       final_words(trial, in.seed, threads)},
                         });
}

static struct point control(struct point point)
{
    point.variant = REDUCTION_SHUFFLE;
    return point;
}

/* A step costs a latency and a little for each warp, as a bare barrier does. */
static double model(const struct findings *findings, struct point point, const void *lines)
{
    (void)findings;
    return count_steps(point) *
           line_at(((const struct line *)lines)[point.variant], point.keys[THREADS] / WARP_LANES);
}

static struct line fit_step(struct findings *findings, enum reduction_style style)
{
    const struct series series = findings_series(findings, (struct point){style}, THREADS,
                                                 WARP_LANES, REDUCTION_MOST_THREADS);
    for (size_t i = 0; i < series.count; i++) {
        series.x[i] /= WARP_LANES;
        series.y[i] /= count_steps(series.points[i]);
    }
    return fit_line(series.x, series.y, series.count);
}

static void fit(struct findings *findings)
{
    const struct point tree = {REDUCTION_TREE, {REDUCTION_MOST_THREADS}};
    findings_constant(findings, "shuffle_speedup", findings_slowdown(findings, tree));
    findings_constant(findings, "block_sum_cycles", findings_result(findings, control(tree)));
    const struct line lines[] = {fit_step(findings, REDUCTION_TREE),
                                 fit_step(findings, REDUCTION_SHUFFLE)};
    findings_model(findings, model, lines);
}

const struct experiment reduction_experiment = {
    .name = "reduction",
    .bottleneck = BOTTLENECK_BARRIERS,
    .question = "What does a block's sum gain from warp shuffles in place of barriers?",
    .how_to_read = "Both ways halve the words at each step. The tree pays for a store, a barrier "
                   "and a load at "
                   "every one, and the barrier costs more in a larger block. Shuffles pass words "
                   "within a warp "
                   "directly, and leave a single barrier.",
    .variants =
        {
            [REDUCTION_TREE] = {"tree", "through shared memory, with a barrier at every step"},
            [REDUCTION_SHUFFLE] = {"shuffle", "by warp shuffles, with one barrier"},
        },
    .axes = {{"threads", UNIT_COUNT, "threads in the block", .allowed = "32:1024:x2"}},
    .full = {{ALL_VARIANTS, {"32:1024:x2"}}},
    .quick = {{ALL_VARIANTS, {"32:1024:x2"}}},
    .counted = {{ALL_VARIANTS, {"256,1024"}}},
    .result = {"cycles", UNIT_CYCLES, "for one sum, until every thread has it"},
    .details = {{"barriers", UNIT_COUNT, "block barriers in one sum"}},
    .counters = {&counter_barrier_stall_pct},
    .constants =
        {
            {"shuffle_speedup", UNIT_RATIO, BETTER_HIGHER, KIND_CURE,
             "Gain from warp shuffles in a sum over 1024 threads", "warp shuffles in a sum"},
            {"block_sum_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_COST, "That sum, by shuffles"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.05,
};
