#include "kernels/latency.h"
#include "harness/experiment.h"

enum { GPU, CPU };
enum { FOOTPRINT_BYTES };
enum { GPU_STEPS = 4096, CPU_STEPS = 32768, MOST_LOGGED = 1024 };

/* It fits the L1 of every card and every CPU. */
static const double L1_FOOTPRINT_BYTES = 8 * KIB;
/* A ring of so many times the L2 finds nothing of its last lap there. */
static const double DRAM_TIMES_L2 = 4;

static const struct counter counter_l1_hit_pct = {
    {"l1_hit_pct", UNIT_PERCENT, "share of loaded sectors found in L1, the warming included"},
    "l1tex__t_sector_pipe_lsu_mem_global_op_ld_hit_rate.pct",
};

struct chase {
    struct latency_args args;
    /* The kernel's own count for each launch, so that `cycles` does not depend on the clock rate.
     */
    double *cycles;
    size_t launches;
};

/* The harness hands a step its context as const, and a chase moves on from sample to sample. */
struct moving {
    struct chase *chase;
};

static double node_reached(size_t index, const void *context)
{
    (void)index;
    const struct latency_args *args = context;
    return ring_node(args->ring, (args->start + args->steps) % args->ring.nodes);
}

static struct ring ring_of(struct trial *trial, void *base, double footprint_bytes)
{
    struct ring ring = {base, (uint32_t)(footprint_bytes / LATENCY_NODE_BYTES), trial_seed(trial)};
    while (1U << ring.bits < ring.nodes)
        ring.bits++;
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
    if (chase->launches > 0 && chase->launches <= MOST_LOGGED) {
        const uint64_t *cycles = trial_download(trial, chase->args.cycles, sizeof *cycles);
        chase->cycles[chase->launches - 1] = (double)*cycles / GPU_STEPS;
    }
    chase->launches++;
    move_on(trial, context);
}

static void measure_gpu(struct trial *trial, double footprint_bytes)
{
    const double l2_bytes = (double)trial_card(trial)->l2_bytes;
    struct chase chase = {
        .args = {.steps = GPU_STEPS,
                 .cycles = trial_buffer(trial, sizeof(uint64_t)),
                 .reached_node = trial_buffer(trial, sizeof(uint32_t)),
                 .warm_sums = trial_buffer(trial, LATENCY_THREADS * sizeof(uint32_t))},
        .cycles = trial_scratch(trial, MOST_LOGGED * sizeof(double)),
    };
    struct latency_args *args = &chase.args;
    /* One buffer serves the default ladder, since allocating costs more than a chase. */
    const size_t buffer_bytes =
        (size_t)fmax(footprint_bytes, (double)trial_dram_bytes(trial, 1, 20));
    args->ring = ring_of(trial, trial_buffer(trial, buffer_bytes), footprint_bytes);
    args->warmed = (uint32_t)(fmin(footprint_bytes, DRAM_TIMES_L2 * l2_bytes) / LATENCY_NODE_BYTES);
    trial_launch(
        trial, &(struct launch){latency_link_kernel(), args, (args->ring.nodes + 255) / 256, 256});

    if (footprint_bytes <= L1_FOOTPRINT_BYTES)
        trial_expect(trial, &counter_l1_hit_pct, 95, 100);
    if (footprint_bytes >= l2_bytes / 8)
        trial_expect(trial, &counter_l1_hit_pct, 0, 5);
    const struct moving moving = {&chase};
    trial_measure(trial,
                  &(struct measurement){
                      .timer = TIMER_CYCLES,
                      .launch = &(struct launch){latency_chase_kernel(), args, 1, LATENCY_THREADS},
                      .prepare = log_and_move_on,
                      .context = &moving,
                      .cycles = args->cycles,
                      .amount = GPU_STEPS,
                      .check = {args->reached_node, 1, ELEMENT_U32, node_reached, args},
                  });
    log_and_move_on(trial, &moving);
    const size_t logged = chase.launches - 1 < MOST_LOGGED ? chase.launches - 1 : MOST_LOGGED;
    const struct estimate cycles = median_of(chase.cycles, logged);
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
    *args->reached_node = (uint32_t)(((char *)node - args->ring.base) / LATENCY_NODE_BYTES);
}

static void measure_cpu(struct trial *trial, double footprint_bytes)
{
    struct chase chase = {{
        .ring = ring_of(trial, trial_pageable(trial, (size_t)footprint_bytes), footprint_bytes),
        .steps = CPU_STEPS,
        .reached_node = trial_scratch(trial, sizeof(uint32_t)),
    }};
    /* Linking in the ring's order is also the lap that warms the caches. */
    for (uint32_t position = 0; position < chase.args.ring.nodes; position++)
        ring_link(chase.args.ring, position);
    trial_measure(trial,
                  &(struct measurement){
                      .timer = TIMER_HOST,
                      .work = chase_on_cpu,
                      .prepare = move_on,
                      .context = &(struct moving){&chase},
                      .amount = CPU_STEPS,
                      .check = {chase.args.reached_node, 1, ELEMENT_U32, node_reached, &chase.args},
                  });
}

static void measure(struct trial *trial, struct point point)
{
    (point.variant == GPU ? measure_gpu : measure_cpu)(trial, point.keys[FOOTPRINT_BYTES]);
}

static struct point control(struct point point)
{
    point.variant = CPU;
    return point;
}

static struct estimate cycles_at(const struct findings *findings, double footprint_bytes)
{
    const struct point point = {GPU, {footprint_bytes}};
    if (isnan(findings_result(findings, point).value))
        return NO_ESTIMATE;
    return (struct estimate){findings_detail(findings, point, "cycles"),
                             findings_detail(findings, point, "cycles_low"),
                             findings_detail(findings, point, "cycles_high")};
}

/* Where the curve last rises through a level, bounded by the footprints on either side. */
static struct estimate crossing(struct series curve, double cycles)
{
    for (size_t above = curve.count; above-- > 1;) {
        const double *x = &curve.x[above - 1], *y = &curve.y[above - 1];
        if (y[0] < cycles && y[1] >= cycles) {
            const double share = (cycles - y[0]) / (y[1] - y[0]);
            return (struct estimate){round(x[0] * pow(x[1] / x[0], share)), x[0], x[1]};
        }
    }
    return NO_ESTIMATE;
}

/* The plateaus, by which the model and the sizes go. */
struct levels {
    double l1, l2, dram;
    struct estimate l1_bytes, near_l2_bytes, l2_bytes;
};

/* A load costs what the smallest cache that holds the whole ring charges. Of the stretch in which
 * only a part of L2 is near, or only a part of the ring hits, this says nothing. */
static double model(const struct findings *findings, struct point point, const void *context)
{
    const struct levels *levels = context;
    const double footprint = point.keys[FOOTPRINT_BYTES];
    if (point.variant != GPU || isnan(levels->l1_bytes.value))
        return NO_VALUE;
    const double cycles = footprint <= levels->l1_bytes.value        ? levels->l1
                          : footprint <= levels->near_l2_bytes.value ? levels->l2
                          : footprint > levels->l2_bytes.value       ? levels->dram
                                                                     : NO_VALUE;
    return cycles * findings_result(findings, point).value /
           findings_detail(findings, point, "cycles");
}

static void fit(struct findings *findings)
{
    /* The driver's L2 size only says where the plateaus are safe to read. */
    const double l2_bytes = (double)findings_card(findings)->l2_bytes;
    const double in_dram = exp2(ceil(log2(DRAM_TIMES_L2 * l2_bytes)));
    const struct estimate l1 = cycles_at(findings, L1_FOOTPRINT_BYTES),
                          l2 = cycles_at(findings, exp2(floor(log2(l2_bytes / 4)))),
                          dram = cycles_at(findings, in_dram);
    findings_constant(findings, "l1_latency_cycles", l1);
    findings_constant(findings, "l2_latency_cycles", l2);
    findings_constant(findings, "dram_latency_cycles", dram);
    findings_constant(findings, "dram_latency_ns",
                      findings_result(findings, (struct point){GPU, {in_dram}}));
    findings_constant(findings, "serial_chase_slowdown",
                      findings_slowdown(findings, (struct point){GPU, {L1_FOOTPRINT_BYTES}}));

    const struct series curve =
        findings_series(findings, (struct point){GPU}, FOOTPRINT_BYTES, 0, in_dram);
    for (size_t i = 0; i < curve.count; i++)
        curve.y[i] = findings_detail(findings, curve.points[i], "cycles");
    const double l2_to_dram = dram.value - l2.value;
    const struct levels levels = {l1.value,
                                  l2.value,
                                  dram.value,
                                  crossing(curve, l1.value + 0.1 * (l2.value - l1.value)),
                                  crossing(curve, l2.value + 0.1 * l2_to_dram),
                                  crossing(curve, l2.value + 0.75 * l2_to_dram)};
    findings_constant(findings, "l1_size_bytes", levels.l1_bytes);
    findings_constant(findings, "l2_near_size_bytes", levels.near_l2_bytes);
    findings_constant(findings, "l2_size_bytes", levels.l2_bytes);
    findings_model(findings, model, &levels);
}

const struct experiment latency_experiment = {
    .name = "latency",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "How long does one load take when the next must wait for it?",
    .how_to_read =
        "Each plateau is a level of the memory system, and each rise is where the ring outgrows "
        "a cache. The GPU hides these waits only behind other warps: with one chain of dependent "
        "loads it is slower than one CPU core, which is why serial work stays on the CPU.",
    .variants =
        {
            {"gpu", "one GPU thread follows a ring of pointers in random order"},
            {"cpu", "one CPU core follows the same ring in host memory"},
        },
    .axes = {{"footprint_bytes", UNIT_BYTES, "size of the ring, at 128 bytes a node", KIB,
              64.0 * GIB, LATENCY_NODE_BYTES}},
    .full =
        {
            {ONLY(GPU), {"4KiB:1GiB:x2,6KiB:768MiB:x2,20KiB:160MiB:x2,28KiB:224MiB:x2"}},
            {ONLY(CPU), {"4KiB:512MiB:x2,6KiB:96MiB:x2"}},
        },
    .quick = {{ONLY(GPU), {"8KiB:512MiB:x2"}}, {ONLY(CPU), {"8KiB,256KiB,8MiB"}}},
    .counted = {{ONLY(GPU), {"8KiB,8MiB,256MiB"}}},
    .result = {"latency_ns", UNIT_NS, "for one dependent load"},
    .details =
        {
            {"cycles", UNIT_CYCLES, "the same in SM cycles, as the kernel counted them"},
            {"cycles_low", UNIT_CYCLES, "lower end of their 95% interval"},
            {"cycles_high", UNIT_CYCLES, "upper end of their 95% interval"},
        },
    .counters = {&counter_l1_hit_pct, &counter_l2_hit_pct, &counter_dram_bytes},
    .constants =
        {
            {"l1_latency_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_CEILING,
             "A load that hits in L1"},
            {"l2_latency_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_CEILING,
             "A load that hits in L2"},
            {"dram_latency_cycles", UNIT_CYCLES, BETTER_LOWER, KIND_CEILING, "A load from DRAM"},
            {"dram_latency_ns", UNIT_NS, BETTER_LOWER, KIND_CEILING, "A load from DRAM, as a time"},
            {"serial_chase_slowdown", UNIT_RATIO, BETTER_NEITHER, KIND_COST,
             "A chase within L1 on one GPU thread, against one CPU core", .side = SIDE_HOST},
            {"l1_size_bytes", UNIT_BYTES, BETTER_NEITHER, KIND_FIT,
             "Footprint at which latency is a tenth of the way from L1's to L2's"},
            {"l2_near_size_bytes", UNIT_BYTES, BETTER_NEITHER, KIND_FIT,
             "Footprint at which latency is a tenth of the way from L2's to DRAM's"},
            {"l2_size_bytes", UNIT_BYTES, BETTER_NEITHER, KIND_FIT,
             "Footprint at which latency is three quarters of the way from L2's to DRAM's"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 3.5,
};
