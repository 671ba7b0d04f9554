#include "kernels/barriers/barrier.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { WORK, THREADS };

struct rounds {
    struct barrier_args args;
    unsigned work;
};

/* With a scale of one, every step adds the shift exactly. */
static double reference(size_t thread, const void *context)
{
    const struct rounds *rounds = context;
    const double steps = (double)rounds->args.passes * BARRIER_ROUNDS * rounds->work;
    return (double)barrier_start_value(rounds->args.seed, thread) +
           steps * (double)rounds->args.shift;
}

static void measure(struct trial *trial, struct point point)
{
    const enum barrier_kind kind = point.variant;
    const unsigned threads = (unsigned)point.keys[THREADS];
    struct rounds rounds = {{.passes = 2, .scale = 1, .shift = 3, .seed = trial_seed(trial)},
                            (unsigned)point.keys[WORK]};
    rounds.args.cycles = trial_buffer(trial, sizeof(uint64_t));
    rounds.args.out = trial_buffer(trial, threads * sizeof(float));
    const struct launch launch = {.kernel = barrier_kernel(kind, rounds.work),
                                  .args = &rounds.args,
                                  .blocks = 1,
                                  .threads = threads};

    if (kind == BARRIER_BLOCK && threads >= 256 && rounds.work <= 4)
        trial_expect(trial, &counter_barrier_stall_pct, 10, 100);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = rounds.args.cycles,
                             .amount = BARRIER_ROUNDS,
                             .check = {.output = rounds.args.out,
                                       .count = threads,
                                       .element = ELEMENT_F32,
                                       .reference = reference,
                                       .context = &rounds},
                         });
}

/* No work and no barrier would be an empty loop. */
static bool applies(struct point point)
{
    return point.variant != BARRIER_NONE || point.keys[WORK] > 0;
}

static struct point control(struct point point)
{
    point.variant = BARRIER_NONE;
    return point;
}

/* A round takes as long as its work does with no barrier, plus a bare barrier. */
static double model(const struct results *results, struct point point, const void *bare)
{
    if (point.variant != BARRIER_BLOCK)
        return NO_VALUE;
    const double work = point.keys[WORK] > 0 ? results_at(results, control(point)).value : 0;
    return work + line_at(*(const struct line *)bare, point.keys[THREADS] / WARP_LANES);
}

static void fit(struct results *results)
{
    const struct series series =
        results_series(results, (struct point){BARRIER_BLOCK, {0}}, THREADS, 32, 1024);
    for (size_t i = 0; i < series.count; i++)
        series.x[i] /= WARP_LANES;
    const struct line bare = fit_line(series.x, series.y, series.count);
    results_add_constant(results, "barrier_base_cycles", bare.intercept);
    results_add_constant(results, "barrier_cycles_per_warp", bare.slope);
    results_add_constant(results, "barrier_dense_slowdown",
                         results_slowdown(results, (struct point){BARRIER_BLOCK, {4, 1024}}));
    results_fill_model(results, model, &bare);
}

const struct experiment barrier_experiment = {
    .name = "barrier",
    .bottleneck = BOTTLENECK_BARRIERS,
    .question = "What does a barrier cost, and how much work between two of them hides it?",
    .how_to_read =
        "A bare __syncthreads costs a base and a little more for each warp in the block. "
        "It matters where there is less work between two barriers than that. __syncwarp in "
        "converged code compiles to a NOP or to nothing, and costs at most its issue slot.",
    .variants =
        {
            [BARRIER_BLOCK] = {.name = "syncthreads",
                               .description = "__syncthreads after each round"},
            [BARRIER_WARP] = {.name = "syncwarp", .description = "__syncwarp after each round"},
            [BARRIER_NONE] = {.name = "none", .description = "no barrier"},
        },
    .axes =
        {
            {.name = "work",
             .unit = UNIT_COUNT,
             .description = "dependent multiply-adds between two barriers",
             .allowed = "0,1:128:x2"},
            {.name = "threads",
             .unit = UNIT_COUNT,
             .description = "threads in the block",
             .min = 32,
             .max = 1024,
             .step = 32},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"0,1:128:x2", "32:1024:x2"}},
             {.variants = ALL_VARIANTS, .values = {"0", "32:1024:32"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"0,1,4,16,128", "32,256,512,1024"}}},
    .counted = {{.variants = ALL_VARIANTS, .values = {"4", "1024"}},
                {.variants = ONLY(BARRIER_BLOCK), .values = {"0,16,128", "1024"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "time for one round: the work and its barrier"},
    .counters = {&counter_barrier_stall_pct},
    .constants =
        {
            {.name = "barrier_base_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Fixed part of a __syncthreads"},
            {.name = "barrier_cycles_per_warp",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "What each warp in the block adds to a __syncthreads"},
            {.name = "barrier_dense_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown of 1024 threads with a barrier every 4 multiply-adds",
             .headline = "a barrier every 4 FMAs"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.4,
};
