#include "kernels/barriers/grid_sync.h"
#include "bench/common/advance.h"
#include "harness/core/base/clock.h"

enum { GRID, CLUSTER, KERNELS, GRAPH, BLOCK };
enum { BLOCKS_PER_SM, THREADS, CLUSTER_BLOCKS };

/* Both are even, so the last round writes the buffer that the second does. A stream holds about a
 * thousand launches before the host has to wait. */
enum { ROUNDS_IN_A_KERNEL = 1024, ROUNDS_OF_KERNELS = 128, ROUNDS_ONCE = 8 };
enum { QUOTED_THREADS = 128, QUOTED_CLUSTER = 8 };

static const struct counter counter_global_stores = {
    .column = {.name = "global_stores",
               .unit = UNIT_COUNT,
               .description = "sectors of global memory that the first kernel stored to"},
    .metric = "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
};

static const struct counter counter_global_atomics = {
    .column = {.name = "global_atomics",
               .unit = UNIT_COUNT,
               .description = "atomic operations on global memory that the first kernel made"},
    .metric = "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum",
};

struct rounds {
    unsigned variant;
    struct grid_sync_args args;
    struct launch launch;
    /* How long the host took to queue the last chain of kernels. */
    double *queuing_us;
    /* What the words would be if none changed hands. */
    struct check in_place;
};

static double reference(size_t index, const void *context)
{
    const struct rounds *rounds = context;
    const size_t block = index / GRID_SYNC_PITCH, ring = rounds->args.ring_blocks;
    const size_t steps = rounds->args.recurrence.steps, travelled = steps * (steps + 1) / 2;
    const size_t origin = block - block % ring + (block + travelled) % ring;
    return rounds->in_place.reference(origin * GRID_SYNC_PITCH, rounds->in_place.context);
}

static void queue_kernels(struct trial *trial, const void *context)
{
    const struct rounds *rounds = context;
    uint32_t *const buffers[] = {rounds->args.out, rounds->args.spare};
    struct grid_sync_args args = rounds->args;
    struct launch launch = rounds->launch;
    launch.args = &args;
    args.recurrence.steps = 1;
    for (uint32_t round = 0; round < rounds->args.recurrence.steps; round++, args.distance++) {
        args.out = buffers[round % 2];
        trial_launch(trial, &launch);
        args.in = args.out;
    }
}

static void run_chain(struct trial *trial, const void *context)
{
    const struct rounds *rounds = context;
    const double start = clock_seconds();
    if (rounds->variant == GRAPH)
        trial_replay_graph(trial);
    else
        queue_kernels(trial, rounds);
    *rounds->queuing_us = (clock_seconds() - start) * 1e6;
}

/* Else the card would wait for the host, and this would measure what `launch` does. */
static void let_the_host_get_ahead(struct trial *trial, const void *context)
{
    trial_hold_stream(trial, 1.5 * *((const struct rounds *)context)->queuing_us + 100);
}

static struct launch launch_for(struct trial *trial, struct point point)
{
    const enum sync_scope scope = point.variant == GRID      ? SYNC_GRID
                                  : point.variant == CLUSTER ? SYNC_CLUSTER
                                                             : SYNC_BLOCK;
    const unsigned blocks_per_sm = (unsigned)point.keys[BLOCKS_PER_SM];
    struct launch launch = {.kernel = grid_sync_kernel(scope),
                            .blocks = (size_t)blocks_per_sm * trial_card(trial)->sm_count,
                            .threads = (unsigned)point.keys[THREADS],
                            .cluster_blocks =
                                scope == SYNC_CLUSTER ? (unsigned)point.keys[CLUSTER_BLOCKS] : 0,
                            .cooperative = scope == SYNC_GRID};
    if (scope == SYNC_GRID)
        trial_need_architecture(trial, 60, "a barrier over the grid");
    const struct launch_resources resources = trial_resources(trial, &launch);
    if (resources.resident_blocks < blocks_per_sm)
        trial_skip(trial, "an SM of this card holds only %u blocks of %u threads at once",
                   resources.resident_blocks, launch.threads);
    if (scope == SYNC_CLUSTER) {
        const size_t clusters = launch.blocks / launch.cluster_blocks;
        launch.blocks = (size_t)fmin(fmax(1, (double)clusters) * launch.cluster_blocks,
                                     (double)resources.wave_blocks);
    }
    return launch;
}

static void measure(struct trial *trial, struct point point)
{
    const bool chained = point.variant == KERNELS || point.variant == GRAPH;
    const uint32_t steps = trial_is_once(trial) ? ROUNDS_ONCE
                           : chained            ? ROUNDS_OF_KERNELS
                                                : ROUNDS_IN_A_KERNEL;
    double queuing_us = 0;
    struct rounds rounds = {
        .variant = point.variant, .launch = launch_for(trial, point), .queuing_us = &queuing_us};
    const size_t blocks = rounds.launch.blocks, bytes = blocks * GRID_SYNC_PITCH * sizeof(uint32_t);
    const struct input in = trial_input(trial, bytes, PATTERN_WORDS);
    rounds.args = (struct grid_sync_args){.in = in.data,
                                          .ring_blocks = point.variant == BLOCK ? 1
                                                         : point.variant == CLUSTER
                                                             ? rounds.launch.cluster_blocks
                                                             : (uint32_t)blocks,
                                          .distance = 1,
                                          .recurrence = recurrence_of(steps)};
    rounds.args.out = trial_buffer(trial, bytes);
    rounds.args.spare = trial_buffer(trial, bytes);
    rounds.launch.args = &rounds.args;
    rounds.in_place = advanced_check(trial, rounds.args.spare, blocks, in.seed, steps);
    if (point.variant == GRAPH)
        trial_record_graph(trial, queue_kernels, &rounds);

    const double stores = (double)blocks * (chained ? 1 : steps);
    const double atomics = point.variant == GRID ? stores : 0;
    trial_expect(trial, &counter_global_stores, stores, stores);
    trial_expect(trial, &counter_global_atomics, atomics, atomics);
    trial_detail(trial, "blocks", (double)blocks);
    trial_measure(trial, &(struct measurement){
                             .launch = chained ? NULL : &rounds.launch,
                             .work = run_chain,
                             .prepare = chained ? let_the_host_get_ahead : NULL,
                             .context = &rounds,
                             .amount = steps,
                             .check = {.output = rounds.args.spare,
                                       .count = blocks,
                                       .width = 1,
                                       .pitch = GRID_SYNC_PITCH,
                                       .element = ELEMENT_U32,
                                       .reference = reference,
                                       .context = &rounds},
                         });
}

static struct point control(struct point point)
{
    point.variant = BLOCK;
    return point;
}

static struct point quoted(unsigned variant)
{
    return (struct point){variant, {1, QUOTED_THREADS, QUOTED_CLUSTER}};
}

static struct estimate added_cycles(const struct results *results, unsigned variant)
{
    return estimate_difference(results_at(results, quoted(variant)),
                               results_at(results, quoted(BLOCK)));
}

static void fit(struct results *results)
{
    results_add_constant(results, "grid_sync_cycles", added_cycles(results, GRID));
    results_add_constant(results, "cluster_sync_cycles", added_cycles(results, CLUSTER));
    results_add_constant(results, "kernel_boundary_cycles", added_cycles(results, KERNELS));
    results_add_constant(results, "graph_boundary_cycles", added_cycles(results, GRAPH));
}

const struct experiment grid_sync_experiment = {
    .name = "grid-sync",
    .bottleneck = BOTTLENECK_BARRIERS,
    .question = "What does it cost for blocks to wait for each other?",
    .how_to_read =
        "In each round every block loads a word that another stored, and stores one. The lowest "
        "curve does that with no wait between blocks, so the distance from it is the price of the "
        "wait: a barrier over a cluster, a barrier over the grid, or the end of the kernel. The "
        "kernels are queued in advance, so the host's time to launch them is left out.",
    .variants =
        {
            [GRID] = {.name = "grid",
                      .description = "grid.sync() in one cooperative kernel",
                      .without_axes = ONLY(CLUSTER_BLOCKS)},
            [CLUSTER] = {.name = "cluster",
                         .description =
                             "cluster.sync() in one kernel; words stay in their cluster"},
            [KERNELS] = {.name = "kernels",
                         .description = "a kernel for each round, queued in a stream",
                         .without_axes = ONLY(CLUSTER_BLOCKS)},
            [GRAPH] = {.name = "graph",
                       .description = "a kernel for each round, replayed as a graph",
                       .without_axes = ONLY(CLUSTER_BLOCKS)},
            [BLOCK] = {.name = "block",
                       .description = "__syncthreads in one kernel; each block keeps its own word",
                       .without_axes = ONLY(CLUSTER_BLOCKS)},
        },
    .axes =
        {
            {.name = "blocks_per_sm",
             .unit = UNIT_COUNT,
             .description = "blocks in the grid, over the card's SMs",
             .min = 1,
             .max = 32,
             .step = 1},
            {.name = "threads",
             .unit = UNIT_COUNT,
             .description = "threads in a block",
             .min = 32,
             .max = 1024,
             .step = 32},
            {.name = "cluster_blocks",
             .unit = UNIT_COUNT,
             .description = "blocks in a cluster",
             .allowed = "2,4,8"},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"1:8:x2", "128", "8"}},
             {.variants = ALL_VARIANTS, .values = {"1", "1024", "8"}},
             {.variants = ONLY(CLUSTER), .values = {"1", "128", "2,4"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"1", "128", "8"}},
              {.variants = ONLY(GRID) | ONLY(BLOCK), .values = {"8", "128"}}},
    .counted = {{.variants = ONLY(GRID) | ONLY(CLUSTER), .values = {"1", "128", "8"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "time for one round: a load, a store and the wait"},
    .details = {{.name = "blocks", .unit = UNIT_COUNT, .description = "blocks in the grid"}},
    .counters = {&counter_global_stores, &counter_global_atomics},
    .constants =
        {
            {.name = "grid_sync_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "What a grid.sync() of one block an SM costs beyond a __syncthreads, "
                            "including its wait for a store to global memory"},
            {.name = "cluster_sync_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "What a cluster.sync() of 8 blocks costs beyond a __syncthreads, "
                            "including its wait for a store to global memory"},
            {.name = "kernel_boundary_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "What ending a kernel and starting the next in the stream costs the "
                            "card, beyond a __syncthreads"},
            {.name = "graph_boundary_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "What ending a kernel and starting the next in a graph costs the card, "
                            "beyond a __syncthreads"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.25,
};
