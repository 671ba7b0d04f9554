#include "kernels/straggler.h"
#include "harness/experiment.h"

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
    const struct launch launch = {straggler_kernel(with_barrier), &args, 1, THREADS};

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
                             .check = {args.out, THREADS, ELEMENT_F32, reference, &args},
                         });
}

static struct point control(struct point point)
{
    point.variant = BALANCED;
    return point;
}

/* A round grows by the whole delay, unless the warps share it or can take it in turns unhindered.
 */
static double model(const struct findings *findings, struct point point, const void *step_cycles)
{
    const bool shared = point.variant == BALANCED || point.variant == ROTATING_FREE;
    const double steps = point.keys[DELAY] / (shared ? STRAGGLER_WARPS : 1);
    return findings_result(findings, (struct point){point.variant, {0}}).value +
           steps * *(const double *)step_cycles;
}

static struct estimate typical(const struct findings *findings, unsigned variant)
{
    return findings_result(findings, (struct point){variant, {TYPICAL_DELAY}});
}

static void fit(struct findings *findings)
{
    findings_constant(findings, "straggler_slowdown",
                      estimate_ratio(typical(findings, ROTATING), typical(findings, BALANCED)));
    findings_constant(
        findings, "straggler_rotating_barrier_slowdown",
        estimate_ratio(typical(findings, ROTATING), typical(findings, ROTATING_FREE)));
    findings_constant(findings, "straggler_fixed_barrier_slowdown",
                      estimate_ratio(typical(findings, FIXED), typical(findings, FIXED_FREE)));
    const struct series alone =
        findings_series(findings, (struct point){FIXED_FREE}, DELAY, 0, LONGEST_DELAY);
    const double step_cycles = fit_line(alone.x, alone.y, alone.count).slope.value;
    findings_model(findings, model, &step_cycles);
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
            {"fixed", "the same warp is slow before every barrier"},
            {"rotating", "another warp is slow before each barrier"},
            {"fixed-free", "the same warp is slow, with no barrier between rounds"},
            {"rotating-free", "another warp is slow in each round, with no barrier between them"},
            {"balanced", "the delay is shared among all four warps, with the barrier"},
        },
    .axes = {{"delay", UNIT_COUNT,
              "dependent multiply-adds of the slow warp, beyond the 128 of all", 0, LONGEST_DELAY,
              DELAY_STEP}},
    .full = {{ALL_VARIANTS, {"0:1024:128,1280:2048:256"}}},
    .quick = {{ALL_VARIANTS, {"0,256,1024"}}},
    .counted = {{ALL_VARIANTS, {"1024"}}},
    .result = {"cycles", UNIT_CYCLES, "for one round of the block"},
    .counters = {&counter_barrier_stall_pct},
    .constants =
        {
            {"straggler_slowdown", UNIT_RATIO, BETTER_LOWER, KIND_COST,
             "Slowdown from one warp in four with nine times the work, against equal shares"},
            {"straggler_rotating_barrier_slowdown", UNIT_RATIO, BETTER_LOWER, KIND_COST,
             "What the barrier costs that block when the slow warp changes each round"},
            {"straggler_fixed_barrier_slowdown", UNIT_RATIO, BETTER_LOWER, KIND_COST,
             "What it costs when the slow warp is always the same"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.2,
};
