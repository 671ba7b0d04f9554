#include "kernels/divergence_nest.h"
#include "harness/experiment.h"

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
    const struct launch launch = {divergence_nest_kernel(depth), &nest.args, 1, WARP_LANES};

    trial_expect(trial, &counter_divergent_branches, nest.args.stopping_lanes,
                 nest.args.stopping_lanes);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = nest.args.cycles,
                             .check = {nest.args.out, WARP_LANES, ELEMENT_F32, reference, &nest},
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

static struct levels fit_levels(struct findings *findings, unsigned variant)
{
    const struct series series =
        findings_series(findings, (struct point){variant}, DEPTH, 1, NEST_DEEPEST);
    const struct knee knee = fit_knee(series.x, series.y, series.count, SPILL_STEEPER);
    return (struct levels){knee, knee.found ? series.x[knee.last_before] : NO_VALUE};
}

static double model(const struct findings *findings, struct point point, const void *fits)
{
    (void)findings;
    const struct levels *levels = (const struct levels *)fits + point.variant;
    const double depth = point.keys[DEPTH];
    return line_at(depth > levels->free_depth ? levels->knee.after : levels->knee.before, depth);
}

static void fit(struct findings *findings)
{
    const struct levels fits[] = {fit_levels(findings, DIVERGENT), fit_levels(findings, UNIFORM)};
    findings_constant(findings, "nest_free_depth", estimate_exact(fits[DIVERGENT].free_depth));
    findings_constant(findings, "nest_level_cycles", fits[DIVERGENT].knee.before.slope);
    findings_constant(findings, "nest_spill_level_cycles", fits[DIVERGENT].knee.after.slope);
    findings_model(findings, model, fits);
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
    .variants = {{"divergent", "one lane stays out of each level"},
                 {"uniform", "every lane enters every level"}},
    .axes = {{"depth", UNIT_COUNT, "branches inside one another", 1, NEST_DEEPEST, 1}},
    .full = {{ALL_VARIANTS, {"1:31"}}},
    /* With a depth left out, the knee could be placed beside its true depth. */
    .quick = {{ONLY(DIVERGENT), {"1:31"}}, {ONLY(UNIFORM), {"1:31:3"}}},
    .counted = {{ONLY(DIVERGENT), {"1,8,16,31"}}, {ONLY(UNIFORM), {"31"}}},
    .result = {"cycles", UNIT_CYCLES, "into the innermost level and out again"},
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {"nest_free_depth", UNIT_COUNT, BETTER_NEITHER, KIND_FIT,
             "Deepest nest of divergent branches before a level gets dearer"},
            {"nest_level_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_COST,
             "Cycles for each divergent level up to that depth"},
            {"nest_spill_level_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_COST,
             "Cycles for each divergent level beyond it"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.05,
};
