#include "kernels/divergence/divergence_branch.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { DIVERGENT, GROUPED, BRANCH_FREE, IF_ELSE };
enum { ARM, PATHS, LANES };

/* A warp issues about so many instructions in a launch, which on a full SM take 0.4 to 1 ms; and
 * about so many of them lead to each arm and back. */
enum { LAUNCH_INSTRUCTIONS = 48 * 1024, DISPATCH_INSTRUCTIONS = 8 };

struct choice {
    struct divergence_branch_args args;
    uint32_t paths[WARP_LANES];
    unsigned arm;
};

/* With a scale of one, every step adds the path's number exactly. */
static double reference(size_t thread, const void *context)
{
    const struct choice *choice = context;
    const uint32_t path = choice->paths[thread / choice->args.group % WARP_LANES];
    return branch_start_value(choice->args.seed, thread) +
           (double)choice->args.rounds * choice->arm * (path + 1);
}

static unsigned arms_issued(struct point point)
{
    if (point.variant == IF_ELSE)
        return point.keys[LANES] > 0 && point.keys[LANES] < WARP_LANES ? 2 : 1;
    return point.variant == GROUPED ? 1 : (unsigned)point.keys[PATHS];
}

static const void *kernel_for(struct point point, unsigned arm)
{
    if (point.variant == IF_ELSE)
        return branch_if_else_kernel();
    return point.variant == BRANCH_FREE ? branch_select_kernel(arm, (unsigned)point.keys[PATHS])
                                        : branch_switch_kernel(arm);
}

static void expect_counts(struct trial *trial, struct point point, unsigned arm, double warp_rounds)
{
    const double arms = arms_issued(point);
    if (point.variant == BRANCH_FREE || arms == 1) {
        trial_expect(trial, &counter_divergent_branches, 0, 0);
        return;
    }
    /* The compiler may predicate short arms, which then part no warp. */
    if (arm < LONG_ARM)
        return;
    /* One jump through a table may part a warp many ways, and a tree of tests only two at each. */
    trial_expect(trial, &counter_divergent_branches, warp_rounds, warp_rounds * arms);
    /* The lanes share the arms out, but run up to so many instructions round them together. */
    const double shared = 32;
    trial_expect(trial, &counter_active_lanes, WARP_LANES / arms,
                 WARP_LANES * (arm + shared) / (arms * arm + shared));
}

static void measure(struct trial *trial, struct point point)
{
    const bool if_else = point.variant == IF_ELSE;
    const unsigned arm = if_else ? LONG_ARM : (unsigned)point.keys[ARM];
    struct choice choice = {
        .args = {.group = point.variant == GROUPED ? WARP_LANES : 1,
                 .rounds =
                     LAUNCH_INSTRUCTIONS / (arms_issued(point) * (arm + DISPATCH_INSTRUCTIONS)),
                 .seed = trial_seed(trial),
                 .scale = 1},
        .arm = arm,
    };
    for (uint32_t i = 0; i < WARP_LANES; i++)
        choice.paths[i] = if_else ? i < point.keys[LANES] : i % (uint32_t)point.keys[PATHS];
    choice.args.paths = trial_upload(trial, choice.paths, sizeof choice.paths);
    struct launch launch = {.kernel = kernel_for(point, arm),
                            .args = &choice.args,
                            .blocks = 1,
                            .threads = BRANCH_THREADS};
    launch.blocks = trial_wave(trial, &launch);
    const size_t threads = launch.blocks * launch.threads;
    choice.args.out = trial_buffer(trial, threads * sizeof *choice.args.out);

    const double warp_rounds = (double)threads / WARP_LANES * choice.args.rounds;
    trial_detail(trial, "arms_issued", arms_issued(point));
    expect_counts(trial, point, arm, warp_rounds);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = warp_rounds / trial_card(trial)->sm_count,
                             .check = {.output = choice.args.out,
                                       .count = threads,
                                       .element = ELEMENT_F32,
                                       .reference = reference,
                                       .context = &choice},
                         });
}

/* Branch-free code has its paths built in, and exists for only some counts. */
static bool applies(struct point point)
{
    return point.variant != BRANCH_FREE ||
           (point.keys[ARM] <= LONG_ARM && __builtin_popcount((unsigned)point.keys[PATHS]) == 1);
}

static struct point control(struct point point)
{
    return point.variant == IF_ELSE ? (struct point){IF_ELSE, {[LANES] = 0}}
                                    : (struct point){DIVERGENT, {point.keys[ARM], 1}};
}

/* Time is linear in the arms issued, so one path and 32 give all between. Grouped work should cost
 * what one path does: where it costs more, the instruction cache has overflowed. */
static double model(const struct results *results, struct point point, const void *unused)
{
    (void)unused;
    if (point.variant == GROUPED || point.variant == IF_ELSE)
        return arms_issued(point) * results_at(results, control(point)).value;
    const double share = (point.keys[PATHS] - 1) / (BRANCH_MOST_PATHS - 1);
    point.keys[PATHS] = 1;
    const double least = results_at(results, point).value;
    point.keys[PATHS] = BRANCH_MOST_PATHS;
    return least + share * (results_at(results, point).value - least);
}

static struct estimate speedup(const struct results *results, unsigned cure, unsigned arm)
{
    return estimate_ratio(results_at(results, (struct point){DIVERGENT, {arm, BRANCH_MOST_PATHS}}),
                          results_at(results, (struct point){cure, {arm, BRANCH_MOST_PATHS}}));
}

static void fit(struct results *results)
{
    results_add_constant(
        results, "branch_32way_slowdown",
        results_slowdown(results, (struct point){DIVERGENT, {LONG_ARM, BRANCH_MOST_PATHS}}));
    results_add_constant(results, "branch_grouped_speedup", speedup(results, GROUPED, LONG_ARM));
    results_add_constant(results, "branch_free_short_speedup",
                         speedup(results, BRANCH_FREE, SHORT_ARM));
    results_add_constant(results, "branch_free_long_speedup",
                         speedup(results, BRANCH_FREE, LONG_ARM));
    results_add_constant(results, "branch_if_else_slowdown",
                         results_slowdown(results, (struct point){IF_ELSE, {[LANES] = 16}}));
    results_fill_model(results, model, NULL);
}

const struct experiment divergence_branch_experiment = {
    .name = "divergence-branch",
    .bottleneck = BOTTLENECK_DIVERGENCE,
    .question = "What does it cost when the lanes of a warp take different paths?",
    .how_to_read =
        "A warp issues each arm that any of its lanes takes, so time grows with the paths in a "
        "warp, however few lanes take each. Grouping the same work so that a warp takes one path "
        "wins nearly all of it back, until the arms in use overflow the instruction cache. "
        "Branch-free code still issues every arm and saves only the branches, so it pays most for "
        "short arms.",
    .variants =
        {
            {.name = "divergent",
             .description = "a switch in which neighbouring lanes take different paths",
             .without_axes = ONLY(LANES)},
            {.name = "grouped",
             .description = "the switch, with its work grouped so that each warp takes one path",
             .without_axes = ONLY(LANES)},
            {.name = "branch-free",
             .description = "every lane runs every arm, and selects its result",
             .without_axes = ONLY(LANES)},
            {.name = "if-else",
             .description = "two arms of 32 multiply-adds",
             .without_axes = ONLY(ARM) | ONLY(PATHS)},
        },
    .axes =
        {
            {.name = "arm_fmas",
             .unit = UNIT_COUNT,
             .description = "multiply-adds in each arm",
             .allowed = "4,32,256"},
            {.name = "paths",
             .unit = UNIT_COUNT,
             .description = "arms of the switch that are taken",
             .min = 1,
             .max = BRANCH_MOST_PATHS,
             .step = 1},
            {.name = "lanes",
             .unit = UNIT_COUNT,
             .description = "lanes that take the if, and not the else",
             .min = 0,
             .max = WARP_LANES,
             .step = 1},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"4,32", "1:32", "0:32"}},
             {.variants = ONLY(DIVERGENT) | ONLY(GROUPED),
              .values = {"256", "1:32:x2,12,24", "0"}}},
    .quick = {{.variants = ONLY(DIVERGENT) | ONLY(BRANCH_FREE), .values = {"4,32", "1,32", "0"}},
              {.variants = ONLY(DIVERGENT) | ONLY(GROUPED), .values = {"256", "1,32", "0"}},
              {.variants = ONLY(GROUPED) | ONLY(IF_ELSE), .values = {"32", "32", "0,16"}}},
    .counted = {{.variants = ONLY(DIVERGENT), .values = {"32", "1:32:x2", "0"}},
                {.variants = ONLY(DIVERGENT), .values = {"4", "32", "0"}},
                {.variants = ONLY(GROUPED) | ONLY(BRANCH_FREE) | ONLY(IF_ELSE),
                 .values = {"32", "32", "0,1,16"}}},
    .result = {.name = "time_ns",
               .unit = UNIT_NS,
               .description = "an SM's time for one warp to pass the branch once"},
    .details = {{.name = "arms_issued",
                 .unit = UNIT_COUNT,
                 .description = "arms that a warp must issue to pass the branch once"}},
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {.name = "branch_32way_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown from 32 paths in a warp, with arms of 32 multiply-adds",
             .headline = "32 paths in a warp"},
            {.name = "branch_grouped_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Speed-up of a 32-way branch from grouping its work so that each warp "
                            "takes one path",
             .headline = "grouping paths by warp"},
            {.name = "branch_free_short_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description =
                 "Speed-up of branch-free code over a 32-way branch, with 4 multiply-adds an arm"},
            {.name = "branch_free_long_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description =
                 "Speed-up of branch-free code over a 32-way branch, with 32 multiply-adds an arm"},
            {.name = "branch_if_else_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown of an if/else that parts a warp in halves"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 1.1,
};
