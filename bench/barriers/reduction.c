#include "kernels/barriers/reduction.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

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
    const struct launch launch = {
        .kernel = reduction_kernel(style, threads), .args = &args, .blocks = 1, .threads = threads};

    trial_detail(trial, "barriers", style == REDUCTION_TREE ? count_steps(point) : 1);
    if (style == REDUCTION_TREE && threads >= 256)
        trial_expect(trial, &counter_barrier_stall_pct, 20, 100);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = args.cycles,
                             .amount = REDUCTION_ROUNDS,
                             .check = {.output = args.out,
                                       .count = threads,
                                       .element = ELEMENT_U32,
                                       .reference = reference,
                                       .context = final_words(trial, in.seed, threads)},
                         });
}

static struct point control(struct point point)
{
    point.variant = REDUCTION_SHUFFLE;
    return point;
}

/* A step costs a latency and a little for each warp, as a bare barrier does. */
static double model(const struct results *results, struct point point, const void *lines)
{
    (void)results;
    return count_steps(point) *
           line_at(((const struct line *)lines)[point.variant], point.keys[THREADS] / WARP_LANES);
}

static struct line fit_step(struct results *results, enum reduction_style style)
{
    const struct series series =
        results_series(results, (struct point){style}, THREADS, WARP_LANES, REDUCTION_MOST_THREADS);
    for (size_t i = 0; i < series.count; i++) {
        series.x[i] /= WARP_LANES;
        series.y[i] /= count_steps(series.points[i]);
    }
    return fit_line(series.x, series.y, series.count);
}

static void fit(struct results *results)
{
    const struct point tree = {REDUCTION_TREE, {REDUCTION_MOST_THREADS}};
    results_add_constant(results, "shuffle_speedup", results_slowdown(results, tree));
    results_add_constant(results, "block_sum_cycles", results_at(results, control(tree)));
    const struct line lines[] = {fit_step(results, REDUCTION_TREE),
                                 fit_step(results, REDUCTION_SHUFFLE)};
    results_fill_model(results, model, lines);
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
            [REDUCTION_TREE] = {.name = "tree",
                                .description =
                                    "a sum through shared memory, with a barrier at every step"},
            [REDUCTION_SHUFFLE] = {.name = "shuffle",
                                   .description = "a sum by warp shuffles, with one barrier"},
        },
    .axes = {{.name = "threads",
              .unit = UNIT_COUNT,
              .description = "threads in the block",
              .allowed = "32:1024:x2"}},
    .full = {{.variants = ALL_VARIANTS, .values = {"32:1024:x2"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"32:1024:x2"}}},
    .counted = {{.variants = ALL_VARIANTS, .values = {"256,1024"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "time for one sum, until every thread has it"},
    .details = {{.name = "barriers",
                 .unit = UNIT_COUNT,
                 .description = "block barriers in one sum"}},
    .counters = {&counter_barrier_stall_pct},
    .constants =
        {
            {.name = "shuffle_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain from warp shuffles in a sum over 1024 threads",
             .headline = "warp shuffles in a sum"},
            {.name = "block_sum_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Time for a sum over 1024 threads, by warp shuffles"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.05,
};
