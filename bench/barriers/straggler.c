#include "kernels/barriers/straggler.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { FIXED, ROTATING, FIXED_FREE, ROTATING_FREE, BALANCED };
enum { DELAY };
/* A delay must divide evenly among the warps. The longest keeps every sum exact in a float. */
enum { DELAY_STEP = STRAGGLER_WARPS * STRAGGLER_UNROLLED, LONGEST_DELAY = 4096 };
enum { COMMON_STEPS = 128, TYPICAL_DELAY = 1024, THREADS = STRAGGLER_WARPS * WARP_LANES };

static double reference(size_t thread, const void *context)
{
    const struct straggler_args *args = context;
    double value = (double)straggler_start_value(args->seed, thread);
    for (unsigned round = 0; round < STRAGGLER_ROUNDS; round++) {
        const bool slow = round * args->rotation % STRAGGLER_WARPS == thread / WARP_LANES;
        value += (round + 1.0) * (args->steps + (slow ? args->delay : 0));
    }
    return value;
}

static void measure(struct trial *trial, struct point point)
{
    const uint32_t delay = (uint32_t)point.keys[DELAY];
    const bool balanced = point.variant == BALANCED;
    const bool with_barrier = point.variant != FIXED_FREE && point.variant != ROTATING_FREE;
    struct straggler_args args = {
        .passes = 2,
        .steps = COMMON_STEPS + (balanced ? delay / STRAGGLER_WARPS : 0),
        .delay = balanced ? 0 : delay,
        .rotation = point.variant == ROTATING || point.variant == ROTATING_FREE,
        .scale = 1,
        .seed = trial_seed(trial),
    };
    args.cycles = trial_buffer(trial, sizeof(uint64_t));
    args.out = trial_buffer(trial, THREADS * sizeof(float));
    const struct launch launch = {
        .kernel = straggler_kernel(with_barrier), .args = &args, .blocks = 1, .threads = THREADS};

    /* All warps but one wait out the delay: at each barrier, or else at the end. */
    const double waiting_pct =
        balanced || point.variant == ROTATING_FREE
            ? 0
            : 100.0 * (STRAGGLER_WARPS - 1) / STRAGGLER_WARPS * delay / (COMMON_STEPS + delay);
    trial_expect(trial, &counter_barrier_stall_pct, fmax(0, waiting_pct - 10), waiting_pct + 10);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = args.cycles,
                             .amount = STRAGGLER_ROUNDS,
                             .check = {.output = args.out,
                                       .count = THREADS,
                                       .element = ELEMENT_F32,
                                       .reference = reference,
                                       .context = &args},
                         });
}

static struct point control(struct point point)
{
    point.variant = BALANCED;
    return point;
}

/* A round grows by the whole delay, unless the warps share it or can take it in turns unhindered.
 */
static double model(const struct results *results, struct point point, const void *step_cycles)
{
    const bool shared = point.variant == BALANCED || point.variant == ROTATING_FREE;
    const double steps = point.keys[DELAY] / (shared ? STRAGGLER_WARPS : 1);
    return results_at(results, (struct point){point.variant, {0}}).value +
           steps * *(const double *)step_cycles;
}

static struct estimate typical(const struct results *results, unsigned variant)
{
    return results_at(results, (struct point){variant, {TYPICAL_DELAY}});
}

static void fit(struct results *results)
{
    results_add_constant(results, "straggler_slowdown",
                         estimate_ratio(typical(results, ROTATING), typical(results, BALANCED)));
    results_add_constant(
        results, "straggler_rotating_barrier_slowdown",
        estimate_ratio(typical(results, ROTATING), typical(results, ROTATING_FREE)));
    results_add_constant(results, "straggler_fixed_barrier_slowdown",
                         estimate_ratio(typical(results, FIXED), typical(results, FIXED_FREE)));
    const struct series alone =
        results_series(results, (struct point){FIXED_FREE}, DELAY, 0, LONGEST_DELAY);
    const double step_cycles = fit_line(alone.x, alone.y, alone.count).slope.value;
    results_fill_model(results, model, &step_cycles);
}

const struct experiment straggler_experiment = {
    .name = "straggler",
    .bottleneck = BOTTLENECK_BARRIERS,
    .question = "What does a block lose when one warp is late at each barrier?",
    .how_to_read =
        "A barrier makes each round as long as its slowest warp. If that is always the same warp, "
        "removing the barrier gains nothing, and only sharing out the work helps. If it changes "
        "from round to round, the barrier is the whole cost: without it the delays average out.",
    .variants =
        {
            {.name = "fixed",
             .description = "one warp, always the same, is slow before every barrier"},
            {.name = "rotating", .description = "another warp is slow before each barrier"},
            {.name = "fixed-free",
             .description = "one warp, always the same, is slow, with no barrier between rounds"},
            {.name = "rotating-free",
             .description = "another warp is slow in each round, with no barrier between them"},
            {.name = "balanced",
             .description = "the delay is shared among all four warps, with the barrier"},
        },
    .axes = {{.name = "delay",
              .unit = UNIT_COUNT,
              .description = "dependent multiply-adds of the slow warp, beyond the 128 of all",
              .min = 0,
              .max = LONGEST_DELAY,
              .step = DELAY_STEP}},
    .full = {{.variants = ALL_VARIANTS, .values = {"0:1024:128,1280:2048:256"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"0,256,1024"}}},
    .counted = {{.variants = ALL_VARIANTS, .values = {"1024"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "time for one round of the block"},
    .counters = {&counter_barrier_stall_pct},
    .constants =
        {
            {.name = "straggler_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description =
                 "Slowdown from one warp in four with nine times the work, against equal shares"},
            {.name = "straggler_rotating_barrier_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown from a barrier in a block with one slow warp in four, when "
                            "the slow warp changes each round"},
            {.name = "straggler_fixed_barrier_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown from a barrier in a block with one slow warp in four, when "
                            "the slow warp never changes"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.2,
};
