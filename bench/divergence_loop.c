#include "kernels/divergence_loop.h"
#include "harness/experiment.h"

enum { SINGLE, DOUBLE };
enum { EARLY_LANES };

struct loop {
    struct divergence_loop_args args;
    uint32_t seed;
    bool nested;
};

static double reference(size_t lane, const void *context)
{
    const struct loop *loop = context;
    const uint32_t limit = loop_limit((uint32_t)lane, loop->args.early_lanes);
    const uint32_t iterations =
        loop->nested ? LOOP_ITERATIONS * LOOP_ITERATIONS + limit * limit : LOOP_ITERATIONS + limit;
    float value = pattern_float(loop->seed, lane);
    for (uint32_t i = 0; i < iterations; i++)
        value = fmaf(value, loop->args.scale, loop->args.shift);
    return value;
}

/* A lane that leaves the single loop parts the warp once. In the double loop it also does so in
 * each of the inner loops that it takes part in: 31 for the first lane, 30 for the second. */
static double divergent_branches(struct point point)
{
    const double lanes = point.keys[EARLY_LANES];
    return point.variant == SINGLE ? lanes : lanes * (2 * LOOP_ITERATIONS + 1 - lanes) / 2;
}

static void measure(struct trial *trial, struct point point)
{
    const struct input in = trial_input(trial, WARP_LANES * sizeof(float), PATTERN_FLOATS);
    struct loop loop = {
        .args = {.in = in.data,
                 .early_lanes = (uint32_t)point.keys[EARLY_LANES],
                 .passes = 2,
                 .scale = 1.001F,
                 .shift = 0.25F},
        .seed = in.seed,
        .nested = point.variant == DOUBLE,
    };
    loop.args.out = trial_buffer(trial, WARP_LANES * sizeof(float));
    loop.args.cycles = trial_buffer(trial, sizeof(uint64_t));
    const struct launch launch = {divergence_loop_kernel(loop.nested), &loop.args, 1, WARP_LANES};

    const double branches = divergent_branches(point);
    trial_detail(trial, "expected_branches", branches);
    trial_expect(trial, &counter_divergent_branches, branches, branches);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = loop.args.cycles,
                             .check = {loop.args.out, WARP_LANES, ELEMENT_F32, reference, &loop},
                         });
}

static struct point control(struct point point)
{
    return (struct point){point.variant, {0}};
}

static double model(const struct findings *findings, struct point point, const void *branch_cycles)
{
    return findings_result(findings, control(point)).value +
           *(const double *)branch_cycles * divergent_branches(point);
}

static struct estimate cycles_per_branch(struct findings *findings, unsigned variant)
{
    const struct series series =
        findings_series(findings, (struct point){variant}, EARLY_LANES, 0, 31);
    for (size_t i = 0; i < series.count; i++)
        series.x[i] = divergent_branches(series.points[i]);
    return fit_line(series.x, series.y, series.count).slope;
}

static void fit(struct findings *findings)
{
    const struct estimate single = cycles_per_branch(findings, SINGLE);
    findings_constant(findings, "divergent_branch_cycles", single);
    findings_constant(findings, "double_loop_branch_cycles", cycles_per_branch(findings, DOUBLE));
    /* The double loop is predicted from the single loop's constant, which puts that to the test. */
    findings_model(findings, model, &single.value);
}

const struct experiment divergence_loop_experiment = {
    .name = "divergence-loop",
    .bottleneck = BOTTLENECK_DIVERGENCE,
    .question = "What does one divergent branch cost?",
    .how_to_read =
        "One warp runs a loop of 32 iterations, and some lanes leave early, each at "
        "another iteration. The warp does less work, yet takes longer: the slope is the "
        "price of a divergent branch. The line for the double loop uses the single loop's "
        "price, so points on it mean that one constant explains both.",
    .variants = {{"single", "one loop"}, {"double", "the same loop nested in itself"}},
    .axes = {{"early_lanes", UNIT_COUNT, "lanes that leave early, after 31, 30, ... iterations", 0,
              31, 1}},
    .full = {{ALL_VARIANTS, {"0:31"}}},
    .quick = {{ALL_VARIANTS, {"0:28:4,31"}}},
    .counted = {{ALL_VARIANTS, {"0:31"}}},
    .result = {"cycles", UNIT_CYCLES, "from the loop's start until the warp has reconverged"},
    .details = {{"expected_branches", UNIT_COUNT,
                 "divergent branches, as counted from the source"}},
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {"divergent_branch_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_COST,
             "Cycles that a warp loses for each divergent branch"},
            {"double_loop_branch_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_FIT,
             "The same, fitted on the double loop"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.1,
};
