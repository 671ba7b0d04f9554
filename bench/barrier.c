#include "kernels/barrier.h"
#include "harness/experiment.h"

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
    const struct launch launch = {barrier_kernel(kind, rounds.work), &rounds.args, 1, threads};

    if (kind == BARRIER_BLOCK && threads >= 256 && rounds.work <= 4)
        trial_expect(trial, &counter_barrier_stall_pct, 10, 100);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = rounds.args.cycles,
                             .amount = BARRIER_ROUNDS,
                             .check = {rounds.args.out, threads, ELEMENT_F32, reference, &rounds},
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
static double model(const struct findings *findings, struct point point, const void *bare)
{
    if (point.variant != BARRIER_BLOCK)
        return NO_VALUE;
    const double work = point.keys[WORK] > 0 ? findings_result(findings, control(point)).value : 0;
    return work + line_at(*(const struct line *)bare, point.keys[THREADS] / WARP_LANES);
}

static void fit(struct findings *findings)
{
    const struct series series =
        findings_series(findings, (struct point){BARRIER_BLOCK, {0}}, THREADS, 32, 1024);
    for (size_t i = 0; i < series.count; i++)
        series.x[i] /= WARP_LANES;
    const struct line bare = fit_line(series.x, series.y, series.count);
    findings_constant(findings, "barrier_base_cycles", bare.intercept);
    findings_constant(findings, "barrier_cycles_per_warp", bare.slope);
    findings_constant(findings, "barrier_dense_slowdown",
                      findings_slowdown(findings, (struct point){BARRIER_BLOCK, {4, 1024}}));
    findings_model(findings, model, &bare);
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
            [BARRIER_BLOCK] = {"syncthreads", "__syncthreads after each round"},
            [BARRIER_WARP] = {"syncwarp", "__syncwarp after each round"},
            [BARRIER_NONE] = {"none", "no barrier"},
        },
    .axes =
        {
            {"work", UNIT_COUNT, "dependent multiply-adds between two barriers",
             .allowed = "0,1:128:x2"},
            {"threads", UNIT_COUNT, "threads in the block", 32, 1024, 32},
        },
    .full = {{ALL_VARIANTS, {"0,1:128:x2", "32:1024:x2"}}, {ALL_VARIANTS, {"0", "32:1024:32"}}},
    .quick = {{ALL_VARIANTS, {"0,1,4,16,128", "32,256,512,1024"}}},
    .counted = {{ALL_VARIANTS, {"4", "1024"}}, {ONLY(BARRIER_BLOCK), {"0,16,128", "1024"}}},
    .result = {"cycles", UNIT_CYCLES, "for one round: the work and its barrier"},
    .counters = {&counter_barrier_stall_pct},
    .constants =
        {
            {"barrier_base_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_COST,
             "Fixed part of a __syncthreads"},
            {"barrier_cycles_per_warp", UNIT_CYCLES, BETTER_LOWER, KIND_COST,
             "What each warp in the block adds to it"},
            {"barrier_dense_slowdown", UNIT_RATIO, BETTER_LOWER, KIND_COST,
             "Slowdown of 1024 threads with a barrier every 4 multiply-adds",
             "a barrier every 4 FMAs"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.4,
};
