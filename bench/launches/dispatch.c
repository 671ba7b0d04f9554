#include "kernels/launches/dispatch.h"
#include "harness/suite/experiment.h"

enum { BLOCKS, LOOP };
enum { THREADS, SHARED_BYTES };

/* Enough that the launch's own few microseconds are under 1% of its time. */
enum { TASKS_PER_SM = 8192 };
/* With more, the control is as fast as L2 takes stores, which varies with where the buffer lies. */
enum { MOST_LOOPING_PER_SM = 4 };
enum { SMALLEST_BLOCK = 32, SMALL_BLOCK = 128, LARGEST_BLOCK = 1024 };

static const double LOOP_US = 500;

static const struct counter counter_blocks_started = {
    .column = {.name = "blocks_started",
               .unit = UNIT_COUNT,
               .description = "blocks that the SMs started"},
    .metric = "sm__ctas_launched.sum",
};

static const struct counter counter_warps_started = {
    .column = {.name = "warps_started",
               .unit = UNIT_COUNT,
               .description = "warps that the SMs started"},
    .metric = "sm__warps_launched.sum",
};

static double reference(size_t task, const void *context)
{
    const struct dispatch_args *args = context;
    return (uint32_t)(args->seed + args->passes - 1 + task);
}

static void measure(struct trial *trial, struct point point)
{
    const bool loops = point.variant == LOOP;
    const size_t sm_count = trial_card(trial)->sm_count, tasks = sm_count * TASKS_PER_SM;
    struct dispatch_args args = {.marks = trial_buffer(trial, tasks * sizeof(uint32_t)),
                                 .seed = trial_seed(trial),
                                 .passes = 1};
    struct launch launch = {.kernel = loops ? dispatch_loop_kernel() : dispatch_blocks_kernel(),
                            .args = &args,
                            .threads = (unsigned)point.keys[THREADS],
                            .shared_bytes = (size_t)point.keys[SHARED_BYTES]};
    const struct launch_resources resources = trial_resources(trial, &launch);
    /* A sanitizer takes long over each block, and the second wave is like all later ones. */
    args.tasks = (uint32_t)(trial_is_once(trial) ? 2 * resources.wave_blocks : tasks);
    launch.blocks = loops ? sm_count * (size_t)fmin(resources.resident_blocks, MOST_LOOPING_PER_SM)
                          : args.tasks;
    if (loops)
        trial_calibrate(trial, &launch, &args.passes, LOOP_US);

    const double blocks = (double)launch.blocks, warps = blocks * launch.threads / WARP_LANES;
    trial_expect(trial, &counter_blocks_started, blocks, blocks);
    trial_expect(trial, &counter_warps_started, warps, warps);
    trial_detail(trial, "blocks", blocks);
    trial_detail(trial, "resident_blocks", resources.resident_blocks);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = (double)args.tasks * args.passes,
                             .check = {.output = args.marks,
                                       .count = args.tasks,
                                       .element = ELEMENT_U32,
                                       .reference = reference,
                                       .context = &args},
                         });
}

static struct point control(struct point point)
{
    point.variant = LOOP;
    return point;
}

/* From the start of one block to the start of the next, on an SM that holds only one. */
static struct estimate turnaround_ns(struct results *results)
{
    const struct series series =
        results_series(results, (struct point){BLOCKS, {SMALL_BLOCK}}, SHARED_BYTES, 0, HUGE_VAL);
    for (size_t i = 0; i < series.count; i++)
        if (results_detail(results, series.points[i], "resident_blocks") == 1)
            return estimate_scale(results_at(results, series.points[i]),
                                  results_card(results)->sm_count);
    return NO_ESTIMATE;
}

struct limits {
    double block_ns, turnaround_ns;
};

static double model(const struct results *results, struct point point, const void *context)
{
    const struct limits *limits = context;
    if (point.variant != BLOCKS || isnan(limits->block_ns + limits->turnaround_ns))
        return NO_VALUE;
    const double places =
        results_detail(results, point, "resident_blocks") * results_card(results)->sm_count;
    return fmax(limits->block_ns, limits->turnaround_ns / places);
}

static void fit(struct results *results)
{
    const struct estimate block_ns =
        results_at(results, (struct point){BLOCKS, {SMALLEST_BLOCK, 0}});
    const struct estimate turnaround = turnaround_ns(results);
    results_add_constant(results, "block_dispatch_ns", block_ns);
    results_add_constant(results, "block_dispatch_1024_ns",
                         results_at(results, (struct point){BLOCKS, {LARGEST_BLOCK, 0}}));
    results_add_constant(results, "block_turnaround_ns", turnaround);
    results_fill_model(results, model, &(struct limits){block_ns.value, turnaround.value});
}

const struct experiment dispatch_experiment = {
    .name = "dispatch",
    .bottleneck = BOTTLENECK_LAUNCHES,
    .question = "How fast does the card start blocks?",
    .how_to_read =
        "Each block stores one word, so its time is that of starting it. The whole card starts "
        "blocks at one fixed rate, however small they are. Blocks of many threads or much shared "
        "memory start more slowly, since each must wait for room on an SM. Blocks that loop over "
        "the same stores show how little of the time is the work.",
    .variants =
        {
            [BLOCKS] = {.name = "blocks", .description = "a block for each task"},
            [LOOP] = {.name = "loop", .description = "up to four blocks an SM loop over the tasks"},
        },
    .axes =
        {
            {.name = "threads",
             .unit = UNIT_COUNT,
             .description = "threads in a block",
             .min = SMALLEST_BLOCK,
             .max = LARGEST_BLOCK,
             .step = 32},
            {.name = "shared_bytes",
             .unit = UNIT_BYTES,
             .description = "shared memory that a block reserves and does not touch",
             .min = 0,
             .max = MIB,
             .step = 1},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"32:256:x2,384,512,768,1024", "0"}},
             {.variants = ALL_VARIANTS, .values = {"128", "16KiB:64KiB:16KiB,96KiB,128KiB"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"128", "0"}},
              {.variants = ONLY(BLOCKS), .values = {"32,1024", "0"}},
              {.variants = ONLY(BLOCKS), .values = {"128", "48KiB,64KiB,96KiB,128KiB"}}},
    .counted = {{.variants = ALL_VARIANTS, .values = {"128", "0"}}},
    .result = {.name = "task_ns",
               .unit = UNIT_NS,
               .description = "the launch's time over its tasks, each of which is one store"},
    .details = {{.name = "blocks", .unit = UNIT_COUNT, .description = "blocks in the grid"},
                {.name = "resident_blocks",
                 .unit = UNIT_COUNT,
                 .description = "blocks that an SM holds at once"}},
    .counters = {&counter_blocks_started, &counter_warps_started},
    .constants =
        {
            {.name = "block_dispatch_ns",
             .unit = UNIT_NS,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Time between the starts of two blocks of one warp, over the whole "
                            "card"},
            {.name = "block_dispatch_1024_ns",
             .unit = UNIT_NS,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Time between the starts of two blocks of 1024 threads, over the whole "
                            "card"},
            {.name = "block_turnaround_ns",
             .unit = UNIT_NS,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Time between the starts of two blocks of 128 threads on one SM that "
                            "has room for only one"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.2,
};
