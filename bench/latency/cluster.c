#include "kernels/latency/cluster.h"
#include "harness/suite/experiment.h"

enum { OWN, NEIGHBOUR, L2 };
enum { ACCESS, CLUSTER_BLOCKS };
enum { CHASE, STREAM };

enum { CHASE_ROUNDS = 512, ROUNDS_ONCE = 2 };
/* For each block. SMs contend for their links by chance, which only a long stream evens out. */
enum { PROBE_BYTES = 8 * MIB, STREAM_BYTES = 64 * MIB };
/* The cluster sizes of the constants. In pairs, a stream's rate differs by 2% between launches. */
static const double QUOTED_BLOCKS[] = {[CHASE] = 2, [STREAM] = 4};
enum { THREAD_ROUND_BYTES = CLUSTER_ROUND_LOADS * CLUSTER_VECTOR_BYTES };
enum { WARP_LOAD_BYTES = WARP_LANES * CLUSTER_VECTOR_BYTES };

struct exchange {
    struct cluster_args args;
    struct launch launch;
};

static size_t block_read_by(const struct exchange *exchange, size_t block)
{
    const size_t ranks = exchange->launch.cluster_blocks, rank = block % ranks;
    return block - rank + (rank + exchange->args.distance) % ranks;
}

static double node_reached(size_t block, const void *context)
{
    const struct exchange *exchange = context;
    const size_t steps = (size_t)exchange->args.rounds * CLUSTER_ROUND_LOADS;
    return (double)(steps * cluster_stride(exchange->args.seed, block_read_by(exchange, block)) %
                    CLUSTER_NODES);
}

static double thread_sum(size_t thread, const void *context)
{
    const struct exchange *exchange = context;
    const size_t threads = exchange->launch.threads,
                 tile = block_read_by(exchange, thread / threads) * CLUSTER_TILE_BYTES;
    uint32_t sum = 0;
    for (size_t load = 0; load < CLUSTER_ROUND_LOADS; load++) {
        const size_t vector = tile + (load * threads + thread % threads) * CLUSTER_VECTOR_BYTES;
        for (size_t byte = vector; byte < vector + CLUSTER_VECTOR_BYTES; byte += sizeof sum)
            sum += pattern_word(exchange->args.seed, byte / sizeof sum);
    }
    return sum * exchange->args.rounds;
}

static void clear_cycles(struct trial *trial, const void *context)
{
    trial_zero(trial, ((const struct exchange *)context)->args.cycles, sizeof(uint64_t));
}

/* L2 needs many loads in flight, and so many clog the links between SMs. Each gets its best. */
static void choose_threads(struct trial *trial, struct exchange *exchange)
{
    enum { CHOICES = 3 };
    struct cluster_args args[CHOICES];
    struct launch launches[CHOICES];
    for (unsigned i = 0; i < CHOICES; i++) {
        launches[i] = exchange->launch;
        launches[i].args = &args[i];
        launches[i].threads = CLUSTER_MOST_THREADS >> i;
        args[i] = exchange->args;
        args[i].rounds = PROBE_BYTES / THREAD_ROUND_BYTES / launches[i].threads;
    }
    exchange->launch.threads = launches[trial_fastest(trial, launches, CHOICES)].threads;
    if (!trial_is_once(trial))
        exchange->args.rounds = STREAM_BYTES / THREAD_ROUND_BYTES / exchange->launch.threads;
}

static void measure(struct trial *trial, struct point point)
{
    const struct card *card = trial_card(trial);
    const bool streams = point.keys[ACCESS] == STREAM;
    const enum cluster_place place = point.variant == L2 ? CLUSTER_IN_L2 : CLUSTER_IN_SHARED;
    struct exchange exchange = {
        .args = {.seed = trial_seed(trial),
                 .rounds = trial_is_once(trial) ? ROUNDS_ONCE : CHASE_ROUNDS,
                 .distance = point.variant != OWN}};
    struct cluster_args *args = &exchange.args;
    struct launch *launch = &exchange.launch;
    /* Over half an SM's shared memory, so that no two blocks share an SM. */
    *launch = (struct launch){
        .kernel = streams ? cluster_stream_kernel(place) : cluster_chase_kernel(place),
        .args = args,
        .threads = CLUSTER_MOST_THREADS,
        .shared_bytes = (size_t)fmax(CLUSTER_TILE_BYTES, (double)card->shared_bytes_per_sm / 2 + 1),
        .cluster_blocks = (unsigned)point.keys[CLUSTER_BLOCKS]};
    launch->blocks = trial_wave(trial, launch);

    const size_t sms = card->sm_count;
    args->tiles = trial_buffer(trial, sms * CLUSTER_TILE_BYTES);
    args->out = trial_buffer(trial, sms * CLUSTER_MOST_THREADS * sizeof(uint32_t));
    args->cycles = trial_buffer(trial, sizeof(uint64_t));
    if (streams)
        choose_threads(trial, &exchange);

    const double blocks = (double)launch->blocks,
                 loads = (double)args->rounds * CLUSTER_ROUND_LOADS;
    trial_detail(trial, "blocks", blocks);
    const struct estimate cycles = trial_measure(
        trial, &(struct measurement){
                   .timer = TIMER_CYCLES,
                   .launch = launch,
                   .prepare = clear_cycles,
                   .context = &exchange,
                   .cycles = args->cycles,
                   .amount = loads * (streams ? (double)launch->threads / WARP_LANES : blocks),
                   .check = {.output = args->out,
                             .count = launch->blocks * (streams ? launch->threads : 1),
                             .element = ELEMENT_U32,
                             .reference = streams ? thread_sum : node_reached,
                             .context = &exchange},
               });
    if (streams) {
        trial_detail(trial, "threads", launch->threads);
        trial_detail(trial, "gb_per_s",
                     blocks * WARP_LOAD_BYTES / cycles.value * trial_sm_mhz(trial) / 1e3);
    }
}

static struct point control(struct point point)
{
    point.variant = OWN;
    return point;
}

static struct estimate cycles_of(const struct results *results, unsigned variant, unsigned access)
{
    return results_at(results, (struct point){variant, {access, QUOTED_BLOCKS[access]}});
}

static void fit(struct results *results)
{
    const struct estimate chase = cycles_of(results, NEIGHBOUR, CHASE);
    results_add_constant(results, "cluster_latency_cycles", chase);
    results_add_constant(results, "cluster_read_cycles", cycles_of(results, NEIGHBOUR, STREAM));
    results_add_constant(results, "cluster_latency_speedup",
                         estimate_ratio(cycles_of(results, L2, CHASE), chase));
}

const struct experiment cluster_experiment = {
    .name = "cluster",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "Is another block's shared memory nearer than L2?",
    .how_to_read =
        "Every block of a cluster writes a tile and reads that of the next block, from its shared "
        "memory or through L2. A chase by one thread gives the latency, and a stream by all "
        "threads the bandwidth. A block's own shared memory is the control. Each block has an SM "
        "to itself.",
    .variants =
        {
            [OWN] = {.name = "own", .description = "a block reads its own shared memory"},
            [NEIGHBOUR] = {.name = "neighbour",
                           .description = "a block reads the next block's shared memory"},
            [L2] = {.name = "l2",
                    .description = "a block reads what the next block stored in global memory"},
        },
    .axes =
        {
            {.name = "access",
             .unit = UNIT_TEXT,
             .description = "one thread follows pointers, or all threads load 16 bytes each",
             .choices = {[CHASE] = "chase", [STREAM] = "stream"}},
            {.name = "cluster_blocks",
             .unit = UNIT_COUNT,
             .description = "blocks in a cluster",
             .min = 2,
             .max = 8,
             .step = 1},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"chase,stream", "2,4,8"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"chase", "2"}},
              {.variants = ONLY(OWN) | ONLY(NEIGHBOUR), .values = {"stream", "4"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description =
                   "an SM's time for each load: of a pointer, or of 512 bytes by a warp"},
    .details = {{.name = "blocks",
                 .unit = UNIT_COUNT,
                 .description = "blocks in the grid, which are also the SMs in use"},
                {.name = "threads",
                 .unit = UNIT_COUNT,
                 .description = "threads in a block of a stream: the fastest of 256, 512 and 1024"},
                {.name = "gb_per_s",
                 .unit = UNIT_GB_PER_S,
                 .description = "rate at which all blocks of a stream read together"}},
    .constants =
        {
            {.name = "cluster_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Latency of a load from the other block's shared memory, in a cluster "
                            "of 2"},
            {.name = "cluster_read_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "An SM's time for each 512 bytes from the other block's shared memory, "
                            "while the card is full of clusters of 4 that stream"},
            {.name = "cluster_latency_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_CURE,
             .description = "Gain in latency from reading another block's shared memory in place "
                            "of L2, in a cluster of 2"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.2,
};
