#include "kernels/divergence/divergence_nest.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { DIVERGENT, UNIFORM };
enum { DEPTH };

/* A level that costs this many times the earlier ones has spilled. */
static const double SPILL_STEEPER = 1.5;

struct nest {
    struct divergence_nest_args args;
    uint32_t seed, depth;
};

static float one_pass(const struct nest *nest, float value, uint32_t levels)
{
    const uint32_t steps_in = levels + (levels == nest->depth ? nest->args.core_steps : 0);
    for (uint32_t i = 0; i < steps_in; i++)
        value = fmaf(value, nest->args.scale, nest->args.shift);
    for (uint32_t i = 0; i < levels; i++)
        value = fmaf(value, nest->args.scale, -nest->args.shift);
    return value;
}

static double reference(size_t lane, const void *context)
{
    const struct nest *nest = context;
    const float warm = one_pass(nest, pattern_float(nest->seed, lane), nest->depth);
    return one_pass(nest, warm, lane < nest->args.stopping_lanes ? (uint32_t)lane : nest->depth);
}

static void measure(struct trial *trial, struct point point)
{
    const uint32_t depth = (uint32_t)point.keys[DEPTH];
    const struct input in = trial_input(trial, WARP_LANES * sizeof(float), PATTERN_FLOATS);
    struct nest nest = {
        .args = {.in = in.data,
                 .stopping_lanes = point.variant == DIVERGENT ? depth : 0,
                 .passes = 2,
                 .core_steps = 1,
                 .scale = 1.001F,
                 .shift = 0.25F},
        .seed = in.seed,
        .depth = depth,
    };
    nest.args.out = trial_buffer(trial, WARP_LANES * sizeof(float));
    nest.args.cycles = trial_buffer(trial, sizeof(uint64_t));
    const struct launch launch = {.kernel = divergence_nest_kernel(depth),
                                  .args = &nest.args,
                                  .blocks = 1,
                                  .threads = WARP_LANES};

    trial_expect(trial, &counter_divergent_branches, nest.args.stopping_lanes,
                 nest.args.stopping_lanes);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = nest.args.cycles,
                             .check = {.output = nest.args.out,
                                       .count = WARP_LANES,
                                       .element = ELEMENT_F32,
                                       .reference = reference,
                                       .context = &nest},
                         });
}

static struct point control(struct point point)
{
    point.variant = UNIFORM;
    return point;
}

struct levels {
    struct knee knee;
    /* NAN without a knee. */
    double free_depth;
};

static struct levels fit_levels(struct results *results, unsigned variant)
{
    const struct series series =
        results_series(results, (struct point){variant}, DEPTH, 1, NEST_DEEPEST);
    const struct knee knee = fit_knee(series.x, series.y, series.count, SPILL_STEEPER);
    return (struct levels){knee, knee.found ? series.x[knee.last_before] : NO_VALUE};
}

static double model(const struct results *results, struct point point, const void *fits)
{
    (void)results;
    const struct levels *levels = (const struct levels *)fits + point.variant;
    const double depth = point.keys[DEPTH];
    return line_at(depth > levels->free_depth ? levels->knee.after : levels->knee.before, depth);
}

static void fit(struct results *results)
{
    const struct levels fits[] = {fit_levels(results, DIVERGENT), fit_levels(results, UNIFORM)};
    results_add_constant(results, "nest_free_depth", estimate_exact(fits[DIVERGENT].free_depth));
    results_add_constant(results, "nest_level_cycles", fits[DIVERGENT].knee.before.slope);
    results_add_constant(results, "nest_spill_level_cycles", fits[DIVERGENT].knee.after.slope);
    results_fill_model(results, model, fits);
}

const struct experiment divergence_nest_experiment = {
    .name = "divergence-nest",
    .bottleneck = BOTTLENECK_DIVERGENCE,
    .question = "How deep can branches nest before the reconvergence hardware runs out?",
    .how_to_read =
        "One warp enters branches inside branches, and in the divergent variant one lane stays "
        "behind at each. The slope is the price of a level. A knee is the depth beyond which the "
        "places where lanes meet again must be saved and restored. Without a knee, the summary "
        "has neither a free depth nor a price for a spilled level.",
    .variants = {{.name = "divergent", .description = "one lane stays out of each level"},
                 {.name = "uniform", .description = "every lane enters every level"}},
    .axes = {{.name = "depth",
              .unit = UNIT_COUNT,
              .description = "branches inside one another",
              .min = 1,
              .max = NEST_DEEPEST,
              .step = 1}},
    .full = {{.variants = ALL_VARIANTS, .values = {"1:31"}}},
    /* With a depth left out, the knee could be placed beside its true depth. */
    .quick = {{.variants = ONLY(DIVERGENT), .values = {"1:31"}},
              {.variants = ONLY(UNIFORM), .values = {"1:31:3"}}},
    .counted = {{.variants = ONLY(DIVERGENT), .values = {"1,8,16,31"}},
                {.variants = ONLY(UNIFORM), .values = {"31"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "time to go into the innermost level and out again"},
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {.name = "nest_free_depth",
             .unit = UNIT_COUNT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description =
                 "Deepest nest of divergent branches before each level starts to cost more"},
            {.name = "nest_level_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description =
                 "Cycles for each level of nested divergent branches, in a shallow nest"},
            {.name = "nest_spill_level_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Cycles for each level of nested divergent branches, past the depth at "
                            "which levels start to cost more"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.05,
};
