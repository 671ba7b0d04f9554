#include "kernels/divergence_trace.h"
#include "harness/experiment.h"

enum { ITERATION_ENDS, LANE_LEAVES, RECONVERGED };
enum { EARLY_LANES, ITERATION, LANE };

/* It never leaves early, so it sees every iteration. */
enum { LAST_LANE = WARP_LANES - 1 };

struct trace {
    struct divergence_loop_args args;
    uint32_t seed;
};

static double reference(size_t lane, const void *context)
{
    const struct trace *trace = context;
    const uint32_t limit = loop_limit((uint32_t)lane, trace->args.early_lanes);
    float value = pattern_float(trace->seed, lane);
    for (uint32_t i = 0; i < LOOP_ITERATIONS + limit; i++)
        value = fmaf(value, trace->args.scale, trace->args.shift);
    return value;
}

/* Each lane has a stamp for every iteration that it ran and for no other, and they ascend. */
static void verify_stamps(struct trial *trial, const void *context)
{
    const struct divergence_loop_args *args = &((const struct trace *)context)->args;
    const uint64_t *stamps =
        trial_download(trial, args->cycles, sizeof *stamps * TRACE_ROWS * WARP_LANES);
    for (uint32_t lane = 0; lane < WARP_LANES; lane++) {
        uint64_t latest = 0;
        for (uint32_t row = 0; row < TRACE_ROWS; row++) {
            const uint64_t stamp = stamps[row * WARP_LANES + lane];
            const bool ran =
                row < loop_limit(lane, args->early_lanes) || row == TRACE_RECONVERGED_ROW;
            if (ran ? stamp <= latest : stamp != 0) {
                trial_reject(trial, "stamp %u of lane %u is out of order", row + 1, lane);
                return;
            }
            latest = ran ? stamp : latest;
        }
    }
}

static uint32_t last_iteration(struct point point)
{
    return loop_limit((uint32_t)point.keys[LANE], (uint32_t)point.keys[EARLY_LANES]);
}

static size_t stamp_index(struct point point)
{
    if (point.variant == LANE_LEAVES)
        return (last_iteration(point) - 1) * WARP_LANES + (size_t)point.keys[LANE];
    const size_t row =
        point.variant == RECONVERGED ? TRACE_RECONVERGED_ROW : (size_t)point.keys[ITERATION] - 1;
    return row * WARP_LANES + LAST_LANE;
}

static void measure(struct trial *trial, struct point point)
{
    const struct input in = trial_input(trial, WARP_LANES * sizeof(float), PATTERN_FLOATS);
    struct trace trace = {
        .args = {.in = in.data,
                 .early_lanes = (uint32_t)point.keys[EARLY_LANES],
                 .passes = 2,
                 .scale = 1.001F,
                 .shift = 0.25F},
        .seed = in.seed,
    };
    trace.args.out = trial_buffer(trial, WARP_LANES * sizeof(float));
    trace.args.cycles = trial_buffer(trial, sizeof(uint64_t) * TRACE_ROWS * WARP_LANES);
    const struct launch launch = {divergence_trace_kernel(), &trace.args, 1, WARP_LANES};

    trial_expect(trial, &counter_divergent_branches, point.keys[EARLY_LANES],
                 point.keys[EARLY_LANES]);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .context = &trace,
                             .cycles = trace.args.cycles + stamp_index(point),
                             .check = {trace.args.out, WARP_LANES, ELEMENT_F32, reference, &trace},
                             .verify = verify_stamps,
                         });
}

/* The same moment in a loop that no lane leaves early. */
static struct point control(struct point point)
{
    if (point.variant == LANE_LEAVES)
        return (struct point){ITERATION_ENDS, {0, last_iteration(point)}};
    point.keys[EARLY_LANES] = 0;
    return point;
}

static struct estimate delay(const struct findings *findings, struct point point)
{
    return estimate_difference(findings_result(findings, point),
                               findings_result(findings, control(point)));
}

static void fit(struct findings *findings)
{
    const double lanes = 16;
    const struct estimate whole = delay(findings, (struct point){RECONVERGED, {lanes}});
    const struct estimate in_loop =
        delay(findings, (struct point){ITERATION_ENDS, {lanes, LOOP_ITERATIONS}});
    findings_constant(findings, "trace_branch_cycles", estimate_scale(whole, 1 / lanes));
    findings_constant(findings, "trace_paid_in_loop_pct",
                      estimate_scale(estimate_ratio(in_loop, whole), 100));
}

const struct experiment divergence_trace_experiment = {
    .name = "divergence-trace",
    .bottleneck = BOTTLENECK_DIVERGENCE,
    .question = "When does a warp pay for a divergent branch?",
    .how_to_read =
        "Each lane of the single loop runs until its last iteration ends, and then waits for the "
        "warp to reconverge. A delay that grows from iteration to iteration is paid at each "
        "branch. One that appears only after the last iteration is paid at reconvergence.",
    .variants =
        {
            {"iteration", "an iteration ends, for a lane that runs them all", ONLY(LANE)},
            {"lane", "a lane's last iteration ends", ONLY(ITERATION)},
            {"reconverged", "the whole warp goes on", ONLY(ITERATION) | ONLY(LANE)},
        },
    .axes =
        {
            {"early_lanes", UNIT_COUNT, "lanes that leave early, after 31, 30, ... iterations", 0,
             31, 1},
            {"iteration", UNIT_COUNT, "of the loop, from 1", 1, LOOP_ITERATIONS, 1},
            {"lane", UNIT_COUNT, "of the warp, from 0", 0, LAST_LANE, 1},
        },
    .full = {{ALL_VARIANTS, {"0:24:8,31", "1:32", "0:31"}}},
    .quick = {{ONLY(ITERATION_ENDS) | ONLY(RECONVERGED), {"0,16", "4:32:4", "0"}},
              {ONLY(LANE_LEAVES), {"16", "32", "3:31:4"}}},
    .counted = {{ONLY(RECONVERGED), {"0,16,31", "32", "0"}}},
    .result = {"cycles", UNIT_CYCLES, "from the loop's start until that moment"},
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {"trace_branch_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_FIT,
             "Cycles lost for each divergent branch in the traced loop"},
            {"trace_paid_in_loop_pct", UNIT_PERCENT, BETTER_NEITHER, KIND_FIT,
             "Share of that loss which is paid before the last iteration ends"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.2,
};
