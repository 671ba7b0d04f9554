#include "kernels/latency/latency.h"
#include "bench/common/counters.h"
#include "bench/latency/knees.h"
#include "harness/suite/experiment.h"

enum { GPU, CPU, EVERY_SM };
enum { FOOTPRINT_BYTES };
enum { GPU_STEPS = 4096, EVERY_SM_STEPS = 1024, CPU_STEPS = 32768 };
enum { MOST_LOGGED = 1024, SECTOR_BYTES = 32 };

/* It fits the L1 of every card and every CPU. */
static const double L1_FOOTPRINT_BYTES = 8 * KIB;
/* A ring of so many times the L2 finds nothing of its last lap there. */
static const double DRAM_TIMES_L2 = 4;
/* Where both sweeps end. */
static const double LARGEST_FOOTPRINT_BYTES = GIB;

static const struct counter counter_l1_hit_pct = {
    .column = {.name = "l1_hit_pct",
               .unit = UNIT_PERCENT,
               .description = "share of loaded sectors found in L1, the warming included"},
    .metric = "l1tex__t_sector_pipe_lsu_mem_global_op_ld_hit_rate.pct",
};

struct chase {
    struct latency_args args;
    /* The kernel's own count for each launch, so that `cycles` does not depend on the clock rate.
     */
    double *cycles;
    size_t logged;
    bool launched;
};

/* The harness hands a step its context as const, and a chase moves on from sample to sample. */
struct moving {
    struct chase *chase;
};

static double node_reached(size_t block, const void *context)
{
    const struct latency_args *args = context;
    return ring_node(args->ring,
                     (chase_start(args, (uint32_t)block) + args->steps) % args->ring.nodes);
}

static struct ring ring_of(struct trial *trial, void *base, double footprint_bytes)
{
    struct ring ring =
        ring_of_nodes((uint32_t)(footprint_bytes / LATENCY_NODE_BYTES), trial_seed(trial));
    ring.base = base;
    return ring;
}

/* Each sample goes on where the last one stopped: the same nodes again would still be cached. */
static void move_on(struct trial *trial, const void *context)
{
    (void)trial;
    struct latency_args *args = &((const struct moving *)context)->chase->args;
    args->start = (args->start + args->steps) % args->ring.nodes;
}

static void log_and_move_on(struct trial *trial, const void *context)
{
    struct chase *chase = ((const struct moving *)context)->chase;
    if (chase->launched && chase->logged < MOST_LOGGED) {
        const uint64_t *cycles = trial_download(trial, chase->args.cycles, sizeof *cycles);
        chase->cycles[chase->logged++] = (double)*cycles;
    }
    chase->launched = true;
    trial_zero(trial, chase->args.cycles, sizeof *chase->args.cycles);
    move_on(trial, context);
}

static struct latency_args link_on_gpu(struct trial *trial, double footprint_bytes)
{
    const size_t sms = trial_card(trial)->sm_count, threads = 256;
    struct latency_args args = {.cycles = trial_buffer(trial, sizeof *args.cycles)};
    args.reached_nodes = trial_buffer(trial, sms * sizeof *args.reached_nodes);
    args.warm_sums = trial_buffer(trial, sms * LATENCY_THREADS * sizeof *args.warm_sums);
    /* One buffer serves the default ladder, since allocating costs more than a chase. */
    const double buffer_bytes = fmax(footprint_bytes, (double)trial_dram_bytes(trial, 1, 20));
    args.ring = ring_of(trial, trial_buffer(trial, (size_t)buffer_bytes), footprint_bytes);
    trial_launch(trial, &(struct launch){.kernel = latency_link_kernel(),
                                         .args = &args,
                                         .blocks = (args.ring.nodes + threads - 1) / threads,
                                         .threads = threads});
    return args;
}

static void measure_gpu(struct trial *trial, double footprint_bytes, bool every_sm)
{
    const struct card *card = trial_card(trial);
    const double l2_bytes = (double)card->l2_bytes;
    struct chase chase = {link_on_gpu(trial, footprint_bytes),
                          trial_scratch(trial, MOST_LOGGED * sizeof *chase.cycles)};
    struct latency_args *args = &chase.args;
    const struct launch launch = {.kernel = latency_chase_kernel(),
                                  .args = args,
                                  .blocks = every_sm ? card->sm_count : 1,
                                  .threads = LATENCY_THREADS};
    const struct moving moving = {&chase};
    if (every_sm) {
        /* Evenly spaced, they make a lap together in a launch or two, and warm L2 by themselves. */
        args->spacing = args->ring.nodes / card->sm_count;
        args->steps = GPU_STEPS;
        trial_launch(trial, &launch);
        move_on(trial, &moving);
        args->steps = EVERY_SM_STEPS;
    } else {
        args->warmed =
            (uint32_t)(fmin(footprint_bytes, DRAM_TIMES_L2 * l2_bytes) / LATENCY_NODE_BYTES);
        args->steps = GPU_STEPS;
    }

    if (footprint_bytes <= L1_FOOTPRINT_BYTES)
        trial_expect(trial, &counter_l1_hit_pct, 90, 100);
    if (footprint_bytes >= 8 * (double)card->shared_bytes_per_sm)
        trial_expect(trial, &counter_l1_hit_pct, 0, 5);
    const double loads = (double)launch.blocks * args->steps;
    /* With no warming to blur the count, every load must have fetched a sector from DRAM. */
    if (every_sm && footprint_bytes >= DRAM_TIMES_L2 * l2_bytes)
        trial_expect(trial, &counter_dram_bytes, 0.9 * SECTOR_BYTES * loads, HUGE_VAL);

    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .prepare = log_and_move_on,
                             .context = &moving,
                             .cycles = args->cycles,
                             .amount = loads,
                             .check = {.output = args->reached_nodes,
                                       .count = launch.blocks,
                                       .element = ELEMENT_U32,
                                       .reference = node_reached,
                                       .context = args},
                         });
    log_and_move_on(trial, &moving);
    const struct estimate cycles = estimate_scale(median_of(chase.cycles, chase.logged), 1 / loads);
    trial_detail(trial, "cycles", cycles.value);
    trial_detail(trial, "cycles_low", cycles.low);
    trial_detail(trial, "cycles_high", cycles.high);
}

static void chase_on_cpu(struct trial *trial, const void *context)
{
    (void)trial;
    const struct latency_args *args = &((const struct moving *)context)->chase->args;
    void **node = ring_address(args->ring, args->start);
    for (uint32_t step = 0; step < args->steps; step++)
        node = *node;
    *args->reached_nodes = (uint32_t)(((char *)node - args->ring.base) / LATENCY_NODE_BYTES);
}

static void measure_cpu(struct trial *trial, double footprint_bytes)
{
    struct chase chase = {{
        .ring = ring_of(trial, trial_pageable(trial, (size_t)footprint_bytes), footprint_bytes),
        .steps = CPU_STEPS,
        .reached_nodes = trial_scratch(trial, sizeof(uint32_t)),
    }};
    /* Linking in the ring's order is also the lap that warms the caches. */
    for (uint32_t position = 0; position < chase.args.ring.nodes; position++)
        ring_link(chase.args.ring, position);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_HOST,
                             .work = chase_on_cpu,
                             .on_host_alone = true,
                             .prepare = move_on,
                             .context = &(struct moving){&chase},
                             .amount = CPU_STEPS,
                             .check = {.output = chase.args.reached_nodes,
                                       .count = 1,
                                       .element = ELEMENT_U32,
                                       .reference = node_reached,
                                       .context = &chase.args},
                         });
}

static void measure(struct trial *trial, struct point point)
{
    if (point.variant == CPU)
        measure_cpu(trial, point.keys[FOOTPRINT_BYTES]);
    else
        measure_gpu(trial, point.keys[FOOTPRINT_BYTES], point.variant == EVERY_SM);
}

static struct point control(struct point point)
{
    point.variant = CPU;
    return point;
}

static struct estimate cycles_at(const struct results *results, unsigned variant,
                                 double footprint_bytes)
{
    const struct point point = {variant, {footprint_bytes}};
    if (isnan(results_at(results, point).value))
        return NO_ESTIMATE;
    return (struct estimate){results_detail(results, point, "cycles"),
                             results_detail(results, point, "cycles_low"),
                             results_detail(results, point, "cycles_high")};
}

/* The plateaus, by which the model and the sizes go. */
struct levels {
    double l1, l2, dram;
    struct estimate l1_bytes, near_l2_bytes, l2_bytes;
};

/* A load costs what the smallest cache that holds the whole ring charges. Of the stretch in which
 * only a part of L2 is near, or only a part of the ring hits, this says nothing. */
static double model(const struct results *results, struct point point, const void *context)
{
    const struct levels *levels = context;
    const double footprint = point.keys[FOOTPRINT_BYTES];
    if (point.variant != GPU || isnan(levels->l1_bytes.value))
        return NO_VALUE;
    const double cycles = footprint <= levels->l1_bytes.value        ? levels->l1
                          : footprint <= levels->near_l2_bytes.value ? levels->l2
                          : footprint > levels->l2_bytes.value       ? levels->dram
                                                                     : NO_VALUE;
    return cycles * results_at(results, point).value / results_detail(results, point, "cycles");
}

/* An H100's curve is flat from 1.3 times its L2, so twice a very large one will do. */
static double dram_footprint_bytes(double l2_bytes)
{
    const double ample = exp2(ceil(log2(DRAM_TIMES_L2 * l2_bytes)));
    return 2 * l2_bytes <= LARGEST_FOOTPRINT_BYTES ? fmin(ample, LARGEST_FOOTPRINT_BYTES) : ample;
}

static void fit(struct results *results)
{
    /* The driver's L2 size only says where the plateaus are safe to read. */
    const double l2_bytes = (double)results_card(results)->l2_bytes;
    const double in_l2 = exp2(floor(log2(l2_bytes / 4))), in_dram = dram_footprint_bytes(l2_bytes);
    const struct point in_l1 = {GPU, {L1_FOOTPRINT_BYTES}};
    results_add_constant(results, "l1_latency_cycles",
                         estimate_with_loop_overhead(cycles_at(results, GPU, L1_FOOTPRINT_BYTES)));
    /* One SM's distance from L2 is a matter of where it lies on the chip. */
    results_add_constant(results, "l2_latency_cycles", cycles_at(results, EVERY_SM, in_l2));
    results_add_constant(results, "dram_latency_cycles", cycles_at(results, EVERY_SM, in_dram));
    results_add_constant(results, "dram_latency_ns",
                         results_at(results, (struct point){EVERY_SM, {in_dram}}));
    results_add_constant(results, "serial_chase_slowdown", results_slowdown(results, in_l1));

    const struct series curve = results_series(results, in_l1, FOOTPRINT_BYTES, 0, in_dram);
    for (size_t i = 0; i < curve.count; i++)
        curve.y[i] = results_detail(results, curve.points[i], "cycles");
    const double l1 = cycles_at(results, GPU, L1_FOOTPRINT_BYTES).value,
                 l2 = cycles_at(results, GPU, in_l2).value,
                 dram = cycles_at(results, GPU, in_dram).value;
    const struct levels levels = {
        .l1 = l1,
        .l2 = l2,
        .dram = dram,
        .l1_bytes = knee_crossing(curve, l1 + 0.1 * (l2 - l1)),
        .near_l2_bytes = knee_crossing(curve, l2 + 0.1 * (dram - l2)),
        .l2_bytes = knee_crossing(curve, l2 + 0.75 * (dram - l2)),
    };
    results_add_constant(results, "l1_size_bytes", levels.l1_bytes);
    results_add_constant(results, "l2_near_size_bytes", levels.near_l2_bytes);
    results_add_constant(results, "l2_size_bytes", levels.l2_bytes);
    results_fill_model(results, model, &levels);
}

const struct experiment latency_experiment = {
    .name = "latency",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "How long does one load take when the next must wait for it?",
    .how_to_read = "Each plateau is a level of the memory system, and each rise is where the ring "
                   "outgrows a cache. A GPU hides these waits only behind other warps. With one "
                   "chain of dependent loads it is many times slower than a CPU core whose caches "
                   "hold the data, which is why serial work stays on the CPU.",
    .variants =
        {
            {.name = "gpu",
             .description = "one GPU thread follows a ring of pointers in random order"},
            {.name = "cpu",
             .description =
                 "one CPU core follows a ring of pointers in host memory, in random order"},
            {.name = "every-sm",
             .description = "one thread on each SM follows the ring from a start of its own, and "
                            "their mean is taken"},
        },
    .axes = {{.name = "footprint_bytes",
              .unit = UNIT_BYTES,
              .description = "size of the ring, at 128 bytes a node",
              .min = KIB,
              .max = 64.0 * GIB,
              .step = LATENCY_NODE_BYTES}},
    .full =
        {
            {.variants = ONLY(GPU),
             .values = {"4KiB:1GiB:x2,6KiB:768MiB:x2,20KiB:160MiB:x2,28KiB:224MiB:x2"}},
            {.variants = ONLY(CPU), .values = {"4KiB:512MiB:x2,6KiB:96MiB:x2"}},
            {.variants = ONLY(EVERY_SM), .values = {"128KiB:1GiB:x2"}},
        },
    .quick =
        {
            {.variants = ONLY(GPU), .values = {"8KiB:1GiB:x2"}},
            {.variants = ONLY(CPU), .values = {"8KiB,8MiB"}},
            {.variants = ONLY(EVERY_SM), .values = {"128KiB:1GiB:x2"}},
        },
    .counted = {{.variants = ONLY(GPU), .values = {"8KiB"}},
                {.variants = ONLY(GPU) | ONLY(EVERY_SM), .values = {"8MiB,512MiB"}}},
    .result = {.name = "latency_ns", .unit = UNIT_NS, .description = "time for one dependent load"},
    .details =
        {
            {.name = "cycles",
             .unit = UNIT_CYCLES,
             .description = "SM cycles for one dependent load, as the kernel counted them"},
            {.name = "cycles_low",
             .unit = UNIT_CYCLES,
             .description = "lower end of the 95% interval of cycles"},
            {.name = "cycles_high",
             .unit = UNIT_CYCLES,
             .description = "upper end of the 95% interval of cycles"},
        },
    .counters = {&counter_l1_hit_pct, &counter_dram_bytes},
    .constants =
        {
            {.name = "l1_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_CEILING,
             .description = "Latency of a load that hits in L1"},
            {.name = "l2_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_CEILING,
             .description = "Latency of a load that hits in L2, from the average SM"},
            {.name = "dram_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_CEILING,
             .description = "Latency of a load from DRAM, from the average SM"},
            {.name = "dram_latency_ns",
             .unit = UNIT_NS,
             .better = BETTER_LOWER,
             .kind = KIND_CEILING,
             .description = "Latency of a load from DRAM, as a time"},
            {.name = "serial_chase_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_COST,
             .description =
                 "Slowdown of chasing pointers within L1 on one GPU thread, against one CPU core",
             .side = SIDE_HOST},
            {.name = "l1_size_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Footprint at which latency is a tenth of the way from L1's to L2's"},
            {.name = "l2_near_size_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Footprint at which latency is a tenth of the way from L2's to DRAM's"},
            {.name = "l2_size_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description =
                 "Footprint at which latency is three quarters of the way from L2's to DRAM's"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 2.5,
};
