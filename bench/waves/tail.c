#include "kernels/waves/tail.h"
#include "bench/common/counters.h"
#include "bench/common/sm_load.h"
#include "harness/suite/experiment.h"

enum { ISSUE_BOUND, LATENCY_BOUND };
enum { WAVES, EXTRA_BLOCKS };

/* About 100 us for a block of either kind. */
enum { STEPS = 6144 };

static double chains_summed(size_t thread, const void *context)
{
    const struct tail_args *args = context;
    double sum = 0;
    for (unsigned chain = 0; chain < TAIL_CHAINS; chain++)
        sum += tail_start_value(args->seed, thread) + chain + args->steps * (double)args->shift;
    return sum;
}

static double ring_reached(size_t thread, const void *context)
{
    const struct tail_args *args = context;
    const size_t reached = (thread % WARP_LANES + (size_t)args->steps * TAIL_HOP) % TAIL_RING_WORDS;
    return (double)(reached + tail_start_value(args->seed, thread));
}

static void measure(struct trial *trial, struct point point)
{
    const bool issue_bound = point.variant == ISSUE_BOUND;
    struct tail_args args = {.steps = STEPS, .scale = 1, .shift = 3, .seed = trial_seed(trial)};
    struct launch launch = {.kernel = tail_kernel(issue_bound),
                            .args = &args,
                            .blocks = 1,
                            .threads = issue_bound ? TAIL_ISSUE_THREADS : TAIL_LATENCY_THREADS};
    /* A wave is as many blocks as run side by side at full speed. */
    const double wave =
        issue_bound ? trial_card(trial)->sm_count : (double)trial_wave(trial, &launch);
    const double blocks = round(point.keys[WAVES] * wave) + point.keys[EXTRA_BLOCKS];
    if (blocks < 1)
        trial_skip(trial, "a wave of %.0f blocks leaves none for this point", wave);
    launch.blocks = (size_t)blocks;
    args.out = trial_buffer(trial, launch.blocks * launch.threads * sizeof *args.out);
    args.records = trial_buffer(trial, launch.blocks * sizeof *args.records);

    if (issue_bound) {
        /* No SM makes fewer than 64 FP32 multiply-adds a cycle. */
        const double block_cycles = (double)TAIL_ISSUE_THREADS * TAIL_CHAINS * STEPS / 64;
        trial_limit_launch(trial, ceil(blocks / wave) * block_cycles / trial_card(trial)->sm_mhz);
        const double busy_pct = 100 * blocks / wave / ceil(blocks / wave);
        trial_expect(trial, &counter_sm_active_pct, busy_pct * 0.85, busy_pct * 1.05);
    }
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .check = {.output = args.out,
                                       .count = launch.blocks * launch.threads,
                                       .element = ELEMENT_U32,
                                       .reference = issue_bound ? chains_summed : ring_reached,
                                       .context = &args},
                         });

    const struct sm_load load = sm_load_of(trial, args.records, launch.blocks);
    const size_t earlier = (size_t)((ceil(blocks / wave) - 1) * wave);
    trial_detail(trial, "sms_in_last_wave",
                 sm_load_of(trial, args.records + earlier, launch.blocks - earlier).sms_used);
    trial_detail(trial, "blocks", blocks);
    trial_detail(trial, "exact_waves", blocks / wave);
    trial_detail(trial, "sms_used", load.sms_used);
    trial_detail(trial, "most_blocks_on_sm", load.most_blocks_on_sm);
    trial_detail(trial, "utilisation_pct", load.utilisation_pct);
}

static bool applies(struct point point)
{
    return point.keys[WAVES] > 0 || point.keys[EXTRA_BLOCKS] > 0;
}

static struct point control(struct point point)
{
    return (struct point){point.variant, {1, 0}};
}

/* A wave that has begun takes as long as a full one. */
static double model(const struct results *results, struct point point, const void *lines)
{
    const double waves = ceil(results_detail(results, point, "exact_waves"));
    return line_at(((const struct line *)lines)[point.variant], waves);
}

static struct line fit_waves(struct results *results, unsigned variant)
{
    const struct series series =
        results_series(results, (struct point){variant, {0, 0}}, WAVES, 0, 4);
    for (size_t i = 0; i < series.count; i++)
        series.x[i] = ceil(results_detail(results, series.points[i], "exact_waves"));
    return fit_line(series.x, series.y, series.count);
}

static void fit(struct results *results)
{
    results_add_constant(results, "tail_step_slowdown",
                         results_slowdown(results, (struct point){ISSUE_BOUND, {1, 1}}));
    results_add_constant(results, "tail_latency_step_slowdown",
                         results_slowdown(results, (struct point){LATENCY_BOUND, {1, 1}}));
    const struct line lines[] = {fit_waves(results, ISSUE_BOUND),
                                 fit_waves(results, LATENCY_BOUND)};
    results_fill_model(results, model, lines);
}

const struct experiment tail_experiment = {
    .name = "tail",
    .bottleneck = BOTTLENECK_TAIL,
    .question = "What does one block more than a full wave cost?",
    .how_to_read =
        "Time climbs in steps, because a wave that has begun takes as long as a full one "
        "while most SMs idle. For issue-bound blocks a wave is one block an SM. "
        "Latency-bound blocks share an SM for free, so their wave is as many as the chip can "
        "hold, and their step comes that much later.",
    .variants =
        {
            {.name = "issue-bound",
             .description = "1024 threads of arithmetic, which saturate an SM"},
            {.name = "latency-bound",
             .description = "256 threads that wait for one warp's chase through shared memory"},
        },
    .axes =
        {
            {.name = "waves",
             .unit = UNIT_COUNT,
             .description = "blocks, in waves of this card",
             .min = 0,
             .max = 16},
            {.name = "extra_blocks",
             .unit = UNIT_COUNT,
             .description = "blocks added to the waves",
             .min = -64,
             .max = 1024,
             .step = 1},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"0:4:0.25", "0"}},
             {.variants = ALL_VARIANTS, .values = {"0:4", "-2:2"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"0:3", "0,1"}},
              {.variants = ALL_VARIANTS, .values = {"0.5:2.5", "0"}}},
    .counted = {{.variants = ONLY(ISSUE_BOUND), .values = {"1,2", "0,1"}},
                {.variants = ONLY(LATENCY_BOUND), .values = {"1", "0,1"}}},
    .result = {.name = "time_us", .unit = UNIT_US, .description = "time for the whole grid"},
    .details =
        {
            {.name = "blocks", .unit = UNIT_COUNT, .description = "blocks in the grid"},
            {.name = "exact_waves",
             .unit = UNIT_COUNT,
             .description = "the grid's size in waves, extra blocks included"},
            {.name = "sms_used", .unit = UNIT_COUNT, .description = "SMs that ran a block"},
            {.name = "sms_in_last_wave",
             .unit = UNIT_COUNT,
             .description = "SMs that ran a block of the last wave"},
            {.name = "most_blocks_on_sm",
             .unit = UNIT_COUNT,
             .description = "blocks that the busiest SM ran"},
            {.name = "utilisation_pct",
             .unit = UNIT_PERCENT,
             .description = "share of the SMs' time for which they had a block"},
        },
    .counters = {&counter_sm_active_pct},
    .constants =
        {
            {.name = "tail_step_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown from one issue-bound block more than there are SMs",
             .headline = "one block more than SMs"},
            {.name = "tail_latency_step_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown from one latency-bound block more than the chip holds"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.3,
};
