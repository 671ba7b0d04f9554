#include "kernels/occupancy/async_copy.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { PLAIN = ASYNC_COPY_PLAIN, CP_ASYNC = ASYNC_COPY_CP_ASYNC, BULK = ASYNC_COPY_BULK };
enum { BLOCKS_PER_SM, STAGES };
enum { VECTOR_WORDS = ASYNC_COPY_VECTOR_BYTES / sizeof(uint32_t) };

static const struct counter counter_shared_stores = {
    .column = {.name = "shared_stores",
               .unit = UNIT_COUNT,
               .description = "warp instructions that store registers in shared memory"},
    .metric = "smsp__inst_executed_op_shared_st.sum",
};

struct stream {
    struct async_copy_args args;
    size_t blocks;
    uint32_t seed;
};

static double summed(size_t thread, const void *context)
{
    const struct stream *stream = context;
    uint32_t sum = 0;
    for (size_t done = 0; done < stream->args.tiles_per_block; done++) {
        const size_t tile = done * stream->blocks + thread / ASYNC_COPY_THREADS;
        for (unsigned nth = 0; nth < ASYNC_COPY_VECTORS; nth++) {
            const size_t vector = tile * ASYNC_COPY_TILE_VECTORS +
                                  async_copy_vector_read(thread % ASYNC_COPY_THREADS, nth);
            uint32_t vector_sum = 0;
            for (size_t word = 0; word < VECTOR_WORDS; word++)
                vector_sum += pattern_word(stream->seed, vector * VECTOR_WORDS + word);
            sum = async_copy_fold(sum, vector_sum);
        }
    }
    return sum;
}

/* Every method must read all of the array from DRAM, and only plain loads pass it through
 * registers. */
static void expect_path(struct trial *trial, unsigned variant, double bytes)
{
    const double stores = bytes / ASYNC_COPY_VECTOR_BYTES / WARP_LANES;
    trial_expect(trial, &counter_dram_bytes, bytes - (double)trial_card(trial)->l2_bytes,
                 bytes * 1.5);
    if (variant == PLAIN)
        trial_expect(trial, &counter_shared_stores, stores * 0.99, stores * 1.01);
    else
        trial_expect(trial, &counter_shared_stores, 0, stores * 0.01);
}

static void measure(struct trial *trial, struct point point)
{
    if (point.variant == CP_ASYNC)
        trial_need_architecture(trial, 80, "cp.async");
    if (point.variant == BULK)
        trial_need_architecture(trial, 90, "a bulk copy");
    const struct card *card = trial_card(trial);
    const unsigned stages = (unsigned)point.keys[STAGES];
    const unsigned blocks_per_sm = (unsigned)point.keys[BLOCKS_PER_SM];
    struct stream stream = {.blocks = (size_t)card->sm_count * blocks_per_sm};
    const struct launch launch = {.kernel = async_copy_kernel(point.variant, stages),
                                  .args = &stream.args,
                                  .blocks = stream.blocks,
                                  .threads = ASYNC_COPY_THREADS};
    const struct launch_resources resources = trial_resources(trial, &launch);
    if (resources.resident_blocks < blocks_per_sm)
        trial_skip(trial, "an SM holds only %u of these blocks", resources.resident_blocks);

    const size_t buffer_bytes = trial_dram_bytes(trial, 1, 20);
    const size_t tiles_per_block = buffer_bytes / ASYNC_COPY_TILE_BYTES / stream.blocks /
                                   ASYNC_COPY_MOST_STAGES * ASYNC_COPY_MOST_STAGES;
    if (tiles_per_block == 0)
        trial_skip(trial, "a buffer of %s has too few tiles for so many blocks",
                   as_size((double)buffer_bytes).text);
    const struct input in = trial_input(trial, buffer_bytes, PATTERN_WORDS);
    const size_t threads = stream.blocks * ASYNC_COPY_THREADS;
    stream.seed = in.seed;
    stream.args = (struct async_copy_args){in.data, trial_buffer(trial, threads * sizeof(uint32_t)),
                                           (uint32_t)tiles_per_block};

    const double bytes = (double)(stream.blocks * tiles_per_block * ASYNC_COPY_TILE_BYTES);
    trial_detail(trial, "read_bytes", bytes);
    trial_detail(trial, "in_flight_bytes", (double)blocks_per_sm * stages * ASYNC_COPY_TILE_BYTES);
    trial_detail(trial, "registers", resources.registers);
    expect_path(trial, point.variant, bytes);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = bytes,
                             .peak = card_peak_gb_per_s(card),
                             .check = {.output = stream.args.sums,
                                       .count = threads,
                                       .element = ELEMENT_U32,
                                       .reference = summed,
                                       .context = &stream,
                                       .samples = 64},
                         });
}

/* The usual loop: load, store, wait at the barrier, use. */
static struct point control(struct point point)
{
    return (struct point){PLAIN, {point.keys[BLOCKS_PER_SM], 1}};
}

static struct estimate over_plain_at_equal_stages(const struct results *results, unsigned variant)
{
    return estimate_ratio(results_at(results, (struct point){variant, {1, ASYNC_COPY_MOST_STAGES}}),
                          results_at(results, (struct point){PLAIN, {1, ASYNC_COPY_MOST_STAGES}}));
}

static void fit(struct results *results)
{
    static const char *const speedups[] = {[PLAIN] = "register_prefetch_speedup",
                                           [CP_ASYNC] = "async_copy_speedup",
                                           [BULK] = "bulk_copy_speedup"};
    for (unsigned variant = 0; variant < COUNT_OF(speedups); variant++) {
        const struct point deepest = {variant, {1, ASYNC_COPY_MOST_STAGES}};
        results_add_constant(
            results, speedups[variant],
            estimate_ratio(results_at(results, deepest), results_at(results, control(deepest))));
    }
    results_add_constant(results, "async_copy_equal_stages_speedup",
                         over_plain_at_equal_stages(results, CP_ASYNC));
    results_add_constant(results, "bulk_copy_equal_stages_speedup",
                         over_plain_at_equal_stages(results, BULK));
}

const struct experiment async_copy_experiment = {
    .name = "async-copy",
    .bottleneck = BOTTLENECK_OCCUPANCY,
    .question =
        "How fast can a few warps fill shared memory, with and without asynchronous copies?",
    .how_to_read =
        "The rate follows the bytes in flight, until DRAM is saturated. More stages supply them "
        "as well as more blocks do. Plain loads need registers for every stage, and the two "
        "asynchronous copies need none.",
    .variants =
        {
            {.name = "plain", .description = "loads into registers, then stores to shared memory"},
            {.name = "cp-async",
             .description = "each thread copies 16 bytes at a time with cp.async"},
            {.name = "bulk", .description = "one thread copies a whole tile with cp.async.bulk"},
        },
    .axes =
        {
            {.name = "blocks_per_sm",
             .unit = UNIT_COUNT,
             .description = "blocks of four warps for each SM",
             .min = 1,
             .max = 16,
             .step = 1},
            {.name = "stages",
             .unit = UNIT_COUNT,
             .description = "tiles of 4 KiB that a block has in flight",
             .allowed = "1,2,4,8"},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"1", "1,2,4,8"}},
             {.variants = ALL_VARIANTS, .values = {"2,4,8", "1"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"1", "1,8"}}},
    .counted = {{.variants = ALL_VARIANTS, .values = {"1", "8"}}},
    .result = {.name = "gb_per_s",
               .unit = UNIT_GB_PER_S,
               .description = "bytes brought from DRAM into shared memory a second"},
    .details =
        {
            {.name = "read_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes that one launch reads"},
            {.name = "in_flight_bytes",
             .unit = UNIT_BYTES,
             .description = "the most bytes that an SM has asked for and not yet used"},
            {.name = "registers", .unit = UNIT_COUNT, .description = "registers a thread"},
        },
    .counters = {&counter_dram_bytes, &counter_shared_stores},
    .constants =
        {
            {.name = "async_copy_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description =
                 "Speed-up of filling shared memory by cp.async in eight stages over "
                 "plain loads in one, with four warps an SM. It includes the gain from the stages"},
            {.name = "bulk_copy_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description =
                 "Speed-up of filling shared memory by bulk copies in eight stages over "
                 "plain loads in one, with four warps an SM. It includes the gain from the stages"},
            {.name = "register_prefetch_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Speed-up of filling shared memory by plain loads in eight stages over "
                            "one stage, with four warps an SM"},
            {.name = "async_copy_equal_stages_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Speed-up of filling shared memory by cp.async over plain loads, both "
                            "in eight stages, with four warps an SM"},
            {.name = "bulk_copy_equal_stages_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Speed-up of filling shared memory by bulk copies over plain loads, "
                            "both in eight stages, with four warps an SM"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.2,
};
