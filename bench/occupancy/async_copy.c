#include "kernels/occupancy/async_copy.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum {
    PLAIN = ASYNC_COPY_PLAIN,
    CP_ASYNC = ASYNC_COPY_CP_ASYNC,
    BULK = ASYNC_COPY_BULK,
    TENSOR_MAP = ASYNC_COPY_TENSOR_MAP,
    APART,
    UNICAST,
    MULTICAST,
};
enum { BLOCKS_PER_SM, STAGES, SHARERS, SOURCE };
enum { DRAM, L2 };
enum { OWN_TILES = ONLY(PLAIN) | ONLY(CP_ASYNC) | ONLY(BULK) | ONLY(TENSOR_MAP) };
enum { COMMON_TILES = ONLY(APART) | ONLY(UNICAST) | ONLY(MULTICAST) };
enum { HOPPER = 90, SECTOR_BYTES = 32 };
/* From L2, a block goes round so many tiles: one more than its stages, so that each refill changes
 * a stage. */
enum { CACHED_TILES = ASYNC_COPY_COMMON_STAGES + 1 };
enum { VECTOR_WORDS = ASYNC_COPY_VECTOR_BYTES / sizeof(uint32_t) };

static const struct counter counter_shared_stores = {
    .column = {.name = "shared_stores",
               .unit = UNIT_COUNT,
               .description = "warp instructions that store registers in shared memory"},
    .metric = "smsp__inst_executed_op_shared_st.sum",
};

static const struct counter counter_l2_read_sectors = {
    .column = {.name = "l2_read_sectors",
               .unit = UNIT_COUNT,
               .description = "sectors of 32 bytes that L2 read for the SMs"},
    .metric = "lts__t_sectors_srcunit_tex_op_read.sum",
};

struct stream {
    struct async_copy_args args;
    size_t blocks;
    unsigned tile_bytes;
    uint32_t seed;
    bool of_matrix;
};

_Static_assert(sizeof(struct async_copy_args){0}.map == GPU_TENSOR_MAP_BYTES, "no room for a map");

/* Where a byte of a tile lies in the array. */
static size_t source_byte(const struct stream *stream, size_t tile, size_t byte)
{
    if (!stream->of_matrix)
        return tile * stream->tile_bytes + byte;
    const size_t row =
        (tile / ASYNC_COPY_TILES_ACROSS * stream->tile_bytes + byte) / ASYNC_COPY_TILE_ROW_BYTES;
    return row * ASYNC_COPY_ROW_BYTES + tile % ASYNC_COPY_TILES_ACROSS * ASYNC_COPY_TILE_ROW_BYTES +
           byte % ASYNC_COPY_TILE_ROW_BYTES;
}

static double summed(size_t thread, const void *context)
{
    const struct stream *stream = context;
    const unsigned tile_vectors = stream->tile_bytes / ASYNC_COPY_VECTOR_BYTES;
    uint32_t sum = 0;
    for (size_t done = 0; done < stream->args.tiles_per_block; done++) {
        const size_t tile = (done * stream->blocks + thread / ASYNC_COPY_THREADS) /
                            stream->args.sharers % stream->args.tiles;
        for (unsigned nth = 0; nth < tile_vectors / ASYNC_COPY_THREADS; nth++) {
            const size_t vector =
                async_copy_vector_read(tile_vectors, thread % ASYNC_COPY_THREADS, nth);
            const size_t first =
                source_byte(stream, tile, vector * ASYNC_COPY_VECTOR_BYTES) / sizeof(uint32_t);
            uint32_t vector_sum = 0;
            for (size_t word = first; word < first + VECTOR_WORDS; word++)
                vector_sum += pattern_word(stream->seed, word);
            sum = async_copy_fold(sum, vector_sum);
        }
    }
    return sum;
}

/* Every method must read all of the array from its source, and only plain loads pass it through
 * registers. A multicast reads it from L2 only once, however many blocks get it. */
static void expect_path(struct trial *trial, struct point point, double bytes)
{
    const unsigned variant = point.variant;
    const double stores = bytes / ASYNC_COPY_VECTOR_BYTES / WARP_LANES;
    const double l2_bytes = (double)trial_card(trial)->l2_bytes;
    if (point.keys[SOURCE] == L2)
        trial_expect(trial, &counter_dram_bytes, 0, l2_bytes);
    else
        trial_expect(trial, &counter_dram_bytes, bytes - l2_bytes, bytes * 1.5);
    if (variant == PLAIN)
        trial_expect(trial, &counter_shared_stores, stores * 0.99, stores * 1.01);
    else
        trial_expect(trial, &counter_shared_stores, 0, stores * 0.01);
    if (variant == MULTICAST)
        trial_expect(trial, &counter_l2_read_sectors, bytes / SECTOR_BYTES * 0.99,
                     bytes / SECTOR_BYTES * 1.01);
}

/* Skips the point if the card lacks its instruction. */
static const void *usable_kernel(struct trial *trial, struct point point)
{
    const unsigned architecture = trial_card(trial)->architecture;
    if (point.variant == CP_ASYNC)
        trial_need_architecture(trial, 80, "cp.async");
    if (point.variant >= BULK)
        trial_need_architecture(trial, HOPPER,
                                point.variant == BULK ? "a bulk copy" : "a tensor map");
    if (OWN_TILES & ONLY(point.variant))
        return async_copy_kernel(point.variant, (unsigned)point.keys[STAGES]);
    if (architecture != HOPPER)
        trial_skip(trial,
                   "multicast and its controls are built only for compute capability 9.0, and this "
                   "card has %u.%u",
                   architecture / 10, architecture % 10);
    return async_copy_common_kernel(point.variant == MULTICAST);
}

/* Deals out the whole tiles of a buffer, and gives the bytes that are read. */
static double lay_out(struct trial *trial, struct point point, struct stream *stream)
{
    struct async_copy_args *args = &stream->args;
    const size_t buffer_bytes = trial_dram_bytes(trial, 1, 20);
    const size_t takers = stream->blocks / args->sharers;
    args->tiles_per_block = (uint32_t)(buffer_bytes / stream->tile_bytes / takers /
                                       ASYNC_COPY_MOST_STAGES * ASYNC_COPY_MOST_STAGES);
    if (args->tiles_per_block == 0)
        trial_skip(trial, "a buffer of %s has too few tiles for so many blocks",
                   as_size((double)buffer_bytes).text);
    const bool cached = point.keys[SOURCE] == L2;
    args->tiles = (uint32_t)takers * (cached ? CACHED_TILES : args->tiles_per_block);
    /* Each half of a large L2 may keep its own copy. */
    if (cached && (size_t)args->tiles * stream->tile_bytes > trial_card(trial)->l2_bytes / 3)
        trial_skip(trial, "the tiles of so many blocks would not stay in L2");
    const struct input in = trial_input(trial, buffer_bytes, PATTERN_WORDS);
    stream->seed = in.seed;
    args->in = in.data;
    args->sums = trial_buffer(trial, stream->blocks * ASYNC_COPY_THREADS * sizeof(uint32_t));
    if (stream->of_matrix)
        trial_map_tiles(trial,
                        (struct tiled_matrix){
                            .start = in.data,
                            .rows = buffer_bytes / ASYNC_COPY_ROW_BYTES,
                            .row_bytes = ASYNC_COPY_ROW_BYTES,
                            .tile_rows = stream->tile_bytes / ASYNC_COPY_TILE_ROW_BYTES /
                                         (point.variant == MULTICAST ? args->sharers : 1),
                            .tile_row_bytes = ASYNC_COPY_TILE_ROW_BYTES,
                        },
                        args->map);
    return (double)(takers * args->tiles_per_block * stream->tile_bytes);
}

static void measure(struct trial *trial, struct point point)
{
    const struct card *card = trial_card(trial);
    const bool common = COMMON_TILES & ONLY(point.variant);
    const unsigned sharers = common ? (unsigned)point.keys[SHARERS] : 1;
    const double stages = common ? ASYNC_COPY_COMMON_STAGES : point.keys[STAGES];
    const unsigned blocks_per_sm = (unsigned)point.keys[BLOCKS_PER_SM];
    struct stream stream = {.args = {.sharers = sharers},
                            .blocks = (size_t)card->sm_count * blocks_per_sm / sharers * sharers,
                            .tile_bytes =
                                common ? ASYNC_COPY_COMMON_TILE_BYTES : ASYNC_COPY_TILE_BYTES,
                            .of_matrix = point.variant >= TENSOR_MAP};
    const struct launch launch = {.kernel = usable_kernel(trial, point),
                                  .args = &stream.args,
                                  .blocks = stream.blocks,
                                  .threads = ASYNC_COPY_THREADS,
                                  .cluster_blocks = point.variant >= UNICAST ? sharers : 0};
    const struct launch_resources resources = trial_resources(trial, &launch);
    if (resources.resident_blocks < blocks_per_sm)
        trial_skip(trial, "an SM holds only %u of these blocks", resources.resident_blocks);
    if (stream.blocks == 0 || resources.wave_blocks < stream.blocks)
        trial_skip(trial, "the card cannot hold %u blocks an SM in groups of %u", blocks_per_sm,
                   sharers);

    const double bytes = lay_out(trial, point, &stream);
    trial_detail(trial, "read_bytes", bytes);
    trial_detail(trial, "in_flight_bytes", blocks_per_sm * stages * stream.tile_bytes);
    trial_detail(trial, "registers", resources.registers);
    expect_path(trial, point, bytes);
    trial_measure(trial,
                  &(struct measurement){
                      .launch = &launch,
                      .amount = bytes * sharers,
                      .peak = point.keys[SOURCE] == L2 ? 0 : card_peak_gb_per_s(card) * sharers,
                      .is_extra_precise = blocks_per_sm == 1 && stages == ASYNC_COPY_MOST_STAGES,
                      .check = {.output = stream.args.sums,
                                .count = stream.blocks * ASYNC_COPY_THREADS,
                                .element = ELEMENT_U32,
                                .reference = summed,
                                .context = &stream,
                                .samples = 64},
                  });
}

/* The usual loop: load, store, wait at the barrier, use. For common tiles, the usual launch. */
static struct point control(struct point point)
{
    if (COMMON_TILES & ONLY(point.variant))
        return (struct point){
            APART, {point.keys[BLOCKS_PER_SM], NO_VALUE, point.keys[SHARERS], point.keys[SOURCE]}};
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
                                           [BULK] = "bulk_copy_speedup",
                                           [TENSOR_MAP] = "tensor_map_speedup"};
    for (unsigned variant = 0; variant < COUNT_OF(speedups); variant++) {
        const struct point point = {variant, {1, ASYNC_COPY_MOST_STAGES}};
        results_add_constant(
            results, speedups[variant],
            estimate_ratio(results_at(results, point), results_at(results, control(point))));
    }
    results_add_constant(results, "async_copy_equal_stages_speedup",
                         over_plain_at_equal_stages(results, CP_ASYNC));
    results_add_constant(results, "bulk_copy_equal_stages_speedup",
                         over_plain_at_equal_stages(results, BULK));
    /* No speed-up, since the control's rate differs by several percent from run to run. */
    results_add_constant(results, "multicast_gb_per_s",
                         results_at(results, (struct point){MULTICAST, {2, NO_VALUE, 8, L2}}));
}

const struct experiment async_copy_experiment = {
    .name = "async-copy",
    .bottleneck = BOTTLENECK_OCCUPANCY,
    .question =
        "How fast can a few warps fill shared memory, with and without asynchronous copies?",
    .how_to_read =
        "The rate follows the bytes in flight, until DRAM is saturated. More stages supply them "
        "as well as more blocks do. Plain loads need registers for every stage, and the "
        "asynchronous copies need none. Where a cluster's blocks need the same tiles, a multicast "
        "reads each from L2 once for all.",
    .variants =
        {
            {.name = "plain",
             .description = "loads into registers, then stores to shared memory",
             .without_axes = ONLY(SHARERS) | ONLY(SOURCE)},
            {.name = "cp-async",
             .description = "each thread copies 16 bytes at a time with cp.async",
             .without_axes = ONLY(SHARERS) | ONLY(SOURCE)},
            {.name = "bulk",
             .description = "one thread copies a whole tile with cp.async.bulk",
             .without_axes = ONLY(SHARERS) | ONLY(SOURCE)},
            {.name = "tensor-map",
             .description =
                 "one thread copies a tile of a matrix, 32 rows of 128 bytes, through a tensor map",
             .without_axes = ONLY(SHARERS) | ONLY(SOURCE)},
            {.name = "apart",
             .description = "several blocks need the same tiles of a matrix, in two stages of 16 "
                            "KiB, and each copies them for itself",
             .without_axes = ONLY(STAGES)},
            {.name = "unicast",
             .description =
                 "the blocks of a cluster need the same tiles, and each copies them for itself",
             .without_axes = ONLY(STAGES)},
            {.name = "multicast",
             .description =
                 "the blocks of a cluster need the same tiles, and each copies a part to all",
             .without_axes = ONLY(STAGES)},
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
            {.name = "sharers",
             .unit = UNIT_COUNT,
             .description = "blocks that need the same tiles",
             .allowed = "1,2,4,8"},
            {.name = "source",
             .unit = UNIT_TEXT,
             .description = "where the tiles that several blocks need come from",
             .choices = {"dram", "l2"}},
        },
    .full = {{.variants = OWN_TILES, .values = {"1", "1,2,4,8"}},
             {.variants = OWN_TILES, .values = {"2,4,8", "1"}},
             {.variants = COMMON_TILES, .values = {"2", NULL, "2,4,8", "l2"}},
             {.variants = COMMON_TILES, .values = {"2", NULL, "2", "dram"}}},
    .quick = {{.variants = OWN_TILES & ~ONLY(TENSOR_MAP), .values = {"1", "1,8"}},
              {.variants = ONLY(TENSOR_MAP), .values = {"1", "8"}},
              {.variants = ONLY(APART) | ONLY(MULTICAST), .values = {"2", NULL, "8", "l2"}}},
    .counted = {{.variants = OWN_TILES, .values = {"1", "8"}},
                {.variants = ONLY(APART) | ONLY(MULTICAST), .values = {"2", NULL, "8", "l2"}}},
    .result =
        {.name = "gb_per_s",
         .unit = UNIT_GB_PER_S,
         .description =
             "bytes brought into shared memory a second, counted for each block that gets them"},
    .details =
        {
            {.name = "read_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes that one launch reads, counted once for all sharers"},
            {.name = "in_flight_bytes",
             .unit = UNIT_BYTES,
             .description = "the most bytes that an SM has asked for and not yet used"},
            {.name = "registers", .unit = UNIT_COUNT, .description = "registers a thread"},
        },
    .counters = {&counter_dram_bytes, &counter_shared_stores, &counter_l2_read_sectors},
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
            {.name = "tensor_map_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description =
                 "Speed-up of filling shared memory with tiles of a matrix through a tensor map, "
                 "in eight stages, over plain loads in one, with four warps an SM. It includes the "
                 "gain from the stages"},
            {.name = "multicast_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_FIT,
             .description =
                 "Rate of filling shared memory from L2 by multicast to clusters of eight, "
                 "with two blocks an SM, counted for each block that gets a byte"},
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
