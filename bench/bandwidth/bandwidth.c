#include "kernels/bandwidth/bandwidth.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { READ, WRITE, COPY, TRIAD, READ_PAST_L1, WRITE_CONSTANT, VECTOR_TRIAD, MEMCPY };
enum { FOOTPRINT_BYTES };
enum { WORD_BYTES = 4, VECTOR_WORDS = BANDWIDTH_VECTOR_BYTES / WORD_BYTES };

/* Arrays are multiples of it, and so of every other tile. */
enum { LARGEST_TILE_BYTES = 16 * KIB };

/* The ladder ends near so many times the L2, and a DRAM ceiling needs at least so many. */
static const double MOST_TIMES_L2 = 160, DRAM_TIMES_L2 = 6;
/* A sweep of so many times the L2 finds nothing of the last one there. */
static const double UNCACHED_TIMES_L2 = 4;
/* It fits the L1 of every card that caches loads there. */
static const double L1_FOOTPRINT_BYTES = 16 * KIB;

static const struct {
    enum bandwidth_access access;
    unsigned inputs;
    const char *ceiling;
} variants[] = {
    [READ] = {BANDWIDTH_READ, 1, "dram_read_gb_per_s"},
    [WRITE] = {BANDWIDTH_WRITE, 0, "dram_write_gb_per_s"},
    [COPY] = {BANDWIDTH_COPY, 1, "dram_copy_gb_per_s"},
    [TRIAD] = {BANDWIDTH_TRIAD, 2, "dram_triad_gb_per_s"},
    [READ_PAST_L1] = {BANDWIDTH_READ_PAST_L1, 1},
    [WRITE_CONSTANT] = {BANDWIDTH_WRITE, 0},
    [VECTOR_TRIAD] = {BANDWIDTH_VECTOR_TRIAD, 3},
    [MEMCPY] = {BANDWIDTH_COPY, 1, "memcpy_gb_per_s"},
};

struct stream {
    struct bandwidth_args args;
    struct launch launch;
    enum bandwidth_access access;
    uint32_t seeds[BANDWIDTH_MOST_INPUTS];
    size_t arrays, array_bytes, tile_bytes;
};

/* A block's threads, and the share of an SM's threads that may be resident. */
struct shape {
    unsigned threads;
    double occupancy;
};

static uint32_t float_word(uint32_t seed, size_t word)
{
    const union {
        float value;
        uint32_t bits;
    } pun = {pattern_float(seed, word)};
    return pun.bits;
}

static uint32_t folded_by_warp(const struct stream *stream, size_t warp)
{
    const size_t threads = stream->launch.threads, tile_words = stream->tile_bytes / WORD_BYTES;
    uint32_t folded = 0;
    for (size_t thread = warp * WARP_LANES; thread < (warp + 1) * WARP_LANES; thread++) {
        uint32_t sum = 0;
        for (size_t round = 0; round < stream->args.rounds; round++) {
            const size_t first = (thread / threads + round) % stream->args.tiles * tile_words;
            for (size_t at = thread % threads * VECTOR_WORDS; at < tile_words;
                 at += threads * VECTOR_WORDS)
                for (size_t word = 0; word < VECTOR_WORDS; word++)
                    sum += float_word(stream->seeds[0], first + at + word);
        }
        folded ^= sum;
    }
    return folded;
}

static double summed(size_t word, const void *context)
{
    const struct stream *stream = context;
    const size_t warps = stream->launch.blocks * stream->launch.threads / WARP_LANES;
    uint32_t sum = 0;
    for (size_t warp = word; warp < warps; warp += BANDWIDTH_SUMS)
        sum += folded_by_warp(stream, warp);
    return sum;
}

static double stored(size_t word, const void *context)
{
    const struct stream *stream = context;
    const struct bandwidth_args *args = &stream->args;
    if (stream->access == BANDWIDTH_WRITE)
        return bandwidth_written(args->seed, args->random_bits, word / VECTOR_WORDS,
                                 word % VECTOR_WORDS);
    const float a = pattern_float(stream->seeds[0], word);
    if (stream->access == BANDWIDTH_COPY)
        return a;
    const float c =
        stream->access == BANDWIDTH_TRIAD ? args->scale : pattern_float(stream->seeds[2], word);
    return fmaf(c, pattern_float(stream->seeds[1], word), a);
}

/* Every point of a variant asks for the same buffers, so they are allocated and filled once. */
static void prepare_arrays(struct trial *trial, struct stream *stream, unsigned inputs,
                           size_t buffer_bytes)
{
    for (unsigned i = 0; i < inputs; i++) {
        const struct input in = trial_input(trial, buffer_bytes, PATTERN_FLOATS);
        stream->args.in[i] = in.data;
        stream->seeds[i] = in.seed;
    }
    stream->args.out = trial_buffer(
        trial, BANDWIDTH_READS_ONLY(stream->access) ? BANDWIDTH_SUMS * WORD_BYTES : buffer_bytes);
}

static struct check check_of(const struct stream *stream)
{
    /* Few samples, since each sums megabytes from all over the array. */
    if (BANDWIDTH_READS_ONLY(stream->access))
        return (struct check){.output = stream->args.out,
                              .count = BANDWIDTH_SUMS,
                              .element = ELEMENT_U32,
                              .reference = summed,
                              .context = stream,
                              .samples = 4};
    return (struct check){.output = stream->args.out,
                          .count = stream->array_bytes / WORD_BYTES,
                          .element = stream->access == BANDWIDTH_WRITE ? ELEMENT_U32 : ELEMENT_F32,
                          .reference = stored,
                          .context = stream};
}

/* Blocks start in order, so with one tile each they sweep the arrays like one stream, which DRAM
 * likes best. Within L1 they would then end faster than they can start, so there each takes many.
 * A small footprint is swept again and again. */
static void shape_launch(struct stream *stream, const struct card *card, struct shape shape)
{
    /* The driver does not give L1's size, but it is at most half as large again as shared memory.
     */
    const bool near_l1 = stream->access == BANDWIDTH_READ &&
                         stream->array_bytes <= card->shared_bytes_per_sm * 3 / 2;
    stream->tile_bytes =
        (size_t)shape.threads * BANDWIDTH_VECTORS(stream->access) * BANDWIDTH_VECTOR_BYTES;
    stream->args.tiles = (uint32_t)(stream->array_bytes / stream->tile_bytes);
    stream->args.rounds = near_l1 ? 64 : 1;
    const size_t bytes_per_sm = near_l1 ? 32 * MIB : 16 * MIB;
    const size_t blocks =
        card->sm_count * (bytes_per_sm / stream->arrays / stream->tile_bytes / stream->args.rounds);
    stream->launch =
        (struct launch){.kernel = bandwidth_kernel(stream->access),
                        .args = &stream->args,
                        .blocks = blocks > stream->args.tiles ? blocks : stream->args.tiles,
                        .threads = shape.threads};
    if (shape.occupancy < 1) {
        /* Shared memory that is never used keeps further blocks off the SM. */
        const double resident = ceil(shape.occupancy * card->max_threads_per_sm / shape.threads);
        stream->launch.shared_bytes =
            (size_t)((double)card->shared_bytes_per_sm / (resident + 0.5)) -
            card->reserved_shared_bytes_per_block;
    }
}

/* Where reads and writes mix in DRAM, how many are best in flight depends on the card. */
static struct shape fastest_shape(struct trial *trial, const struct stream *stream)
{
    static const struct shape shapes[] = {
        {1024, 1}, {256, 1}, {128, 0.75}, {128, 0.625}, {128, 0.5}};
    const struct card *card = trial_card(trial);
    if (!BANDWIDTH_MIXES(stream->access))
        return (struct shape){
            LARGEST_TILE_BYTES / BANDWIDTH_VECTOR_BYTES / BANDWIDTH_VECTORS(stream->access), 1};
    if (stream->arrays * stream->array_bytes <= card->l2_bytes)
        return shapes[0];
    const size_t probe_bytes = (size_t)card->sm_count * 256 * LARGEST_TILE_BYTES;
    struct stream probes[COUNT_OF(shapes)];
    struct launch launches[COUNT_OF(shapes)];
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        probes[i] = *stream;
        shape_launch(&probes[i], card, shapes[i]);
        launches[i] = probes[i].launch;
        launches[i].blocks = probe_bytes / probes[i].tile_bytes;
    }
    return shapes[trial_fastest(trial, launches, COUNT_OF(shapes))];
}

static void zero_sums(struct trial *trial, const void *context)
{
    trial_zero(trial, ((const struct stream *)context)->args.out, BANDWIDTH_SUMS * WORD_BYTES);
}

static void copy_by_toolkit(struct trial *trial, const void *context)
{
    const struct stream *stream = context;
    trial_copy(trial, stream->args.out, stream->args.in[0], stream->array_bytes, 0);
}

static void expect_traffic(struct trial *trial, double footprint_bytes, double moved_bytes)
{
    const double l2_bytes = (double)trial_card(trial)->l2_bytes;
    /* The counter misses what stays in L2, and adds what others left there, and on some cards ECC.
     */
    if (footprint_bytes >= DRAM_TIMES_L2 * l2_bytes)
        trial_expect(trial, &counter_dram_bytes, moved_bytes - 2 * l2_bytes, moved_bytes * 1.5);
    if (footprint_bytes <= l2_bytes / 3)
        trial_expect(trial, &counter_dram_bytes, 0, 2 * l2_bytes + moved_bytes * 0.1);
}

/* The card's peak is DRAM's, and says nothing of a footprint that a cache holds, even in part. */
static double peak_for(const struct card *card, double footprint_bytes)
{
    return footprint_bytes >= UNCACHED_TIMES_L2 * (double)card->l2_bytes ? card_peak_gb_per_s(card)
                                                                         : NO_VALUE;
}

static void measure(struct trial *trial, struct point point)
{
    const unsigned variant = point.variant, inputs = variants[variant].inputs;
    const enum bandwidth_access access = variants[variant].access;
    const size_t footprint = (size_t)point.keys[FOOTPRINT_BYTES];
    const size_t arrays = inputs + !BANDWIDTH_READS_ONLY(access);
    const size_t most_bytes = trial_dram_bytes(trial, 1, MOST_TIMES_L2);
    if (footprint > most_bytes)
        trial_skip(trial, "the L2, speed and free memory of this card end the ladder at %s",
                   as_size((double)most_bytes).text);
    if (footprint < arrays * LARGEST_TILE_BYTES)
        trial_skip(trial, "one block already touches %s",
                   as_size((double)(arrays * LARGEST_TILE_BYTES)).text);
    struct stream stream = {
        .args = {.random_bits = variant == WRITE_CONSTANT ? 0 : UINT32_MAX,
                 .seed = trial_seed(trial),
                 .scale = 3},
        .access = access,
        .arrays = arrays,
        .array_bytes = footprint / arrays / LARGEST_TILE_BYTES * LARGEST_TILE_BYTES,
    };
    prepare_arrays(trial, &stream, inputs, most_bytes / arrays);

    const double touched_bytes = (double)(arrays * stream.array_bytes);
    double moved_bytes = touched_bytes;
    if (variant != MEMCPY) {
        shape_launch(&stream, trial_card(trial), fastest_shape(trial, &stream));
        moved_bytes =
            (double)(arrays * stream.launch.blocks * stream.args.rounds * stream.tile_bytes);
        trial_detail(trial, "threads", stream.launch.threads);
        trial_detail(trial, "resident_blocks",
                     trial_resources(trial, &stream.launch).resident_blocks);
    }
    trial_detail(trial, "touched_bytes", touched_bytes);
    trial_detail(trial, "moved_bytes", moved_bytes);
    expect_traffic(trial, touched_bytes, moved_bytes);
    trial_measure(trial, &(struct measurement){
                             .launch = variant == MEMCPY ? NULL : &stream.launch,
                             .work = copy_by_toolkit,
                             .prepare = BANDWIDTH_READS_ONLY(access) ? zero_sums : NULL,
                             .context = &stream,
                             .amount = moved_bytes,
                             .peak = peak_for(trial_card(trial), touched_bytes),
                             .check = check_of(&stream),
                         });
}

/* The same accesses when they stay in L2. */
static struct point control(struct point point)
{
    return (struct point){point.variant, {2 * MIB}};
}

/* The largest footprint, where the ends of a launch count least: never the best of several. */
static struct estimate from_dram(struct results *results, unsigned variant)
{
    const double least_bytes = DRAM_TIMES_L2 * (double)results_card(results)->l2_bytes;
    const struct series series =
        results_series(results, (struct point){variant}, FOOTPRINT_BYTES, least_bytes, HUGE_VAL);
    return series.count ? results_at(results, series.points[series.count - 1]) : NO_ESTIMATE;
}

static void fit(struct results *results)
{
    const struct card *card = results_card(results);
    for (unsigned variant = 0; variant < COUNT_OF(variants); variant++)
        if (variants[variant].ceiling)
            results_add_ceiling(results, variants[variant].ceiling, from_dram(results, variant),
                                card_peak_gb_per_s(card));
    const double in_l2 = exp2(floor(log2((double)card->l2_bytes / 3)));
    results_add_constant(results, "l2_read_gb_per_s",
                         results_at(results, (struct point){READ_PAST_L1, {in_l2}}));
    results_add_constant(results, "l1_read_gb_per_s",
                         results_at(results, (struct point){READ, {L1_FOOTPRINT_BYTES}}));
}

#define KERNELS (ONLY(READ) | ONLY(WRITE) | ONLY(COPY) | ONLY(TRIAD))

const struct experiment bandwidth_experiment = {
    .name = "bandwidth",
    .bottleneck = BOTTLENECK_BANDWIDTH,
    .question = "How fast can the whole chip read, write and copy, in each cache and in DRAM?",
    .how_to_read =
        "Each plateau is a level of the memory system, and the last is DRAM: the ceiling for "
        "any kernel that streams its data. Bytes read and bytes written both count. Only reads "
        "have a plateau in L1, since every store goes on to L2.",
    .variants =
        {
            {.name = "read", .description = "sums an array"},
            {.name = "write", .description = "fills an array with random data"},
            {.name = "copy", .description = "copies one array to another"},
            {.name = "triad", .description = "stores a + s * b from two arrays in a third"},
            {.name = "read-past-l1",
             .description = "sums an array, with loads that L1 does not keep"},
            {.name = "write-constant", .description = "fills an array with one value"},
            {.name = "vector-triad",
             .description = "stores a + c * b from three arrays in a fourth"},
            {.name = "memcpy", .description = "the toolkit's own device-to-device copy"},
        },
    .axes = {{.name = "footprint_bytes",
              .unit = UNIT_BYTES,
              .description = "size of all the arrays together",
              .min = 16 * KIB,
              .max = 64.0 * GIB,
              .step = KIB}},
    .full =
        {
            {.variants = ONLY(READ) | ONLY(READ_PAST_L1),
             .values = {"16KiB:8GiB:x2,48KiB:192MiB:x2"}},
            {.variants = KERNELS,
             .values = {"64KiB:8GiB:x2,96KiB:192MiB:x2,20MiB,28MiB,40MiB,56MiB"}},
            {.variants = ONLY(WRITE_CONSTANT) | ONLY(VECTOR_TRIAD) | ONLY(MEMCPY),
             .values = {"64MiB:8GiB:x2"}},
        },
    .quick =
        {
            {.variants = ONLY(READ), .values = {"16KiB,1MiB"}},
            {.variants = ONLY(READ_PAST_L1), .values = {"128KiB:64MiB:x2"}},
            {.variants = KERNELS | ONLY(MEMCPY), .values = {"64MiB,512MiB,1GiB,4GiB"}},
        },
    .counted = {{.variants = KERNELS, .values = {"1GiB"}},
                {.variants = ONLY(READ), .values = {"16KiB,8GiB"}},
                {.variants = ONLY(READ_PAST_L1), .values = {"1MiB,16MiB"}}},
    .result = {.name = "gb_per_s",
               .unit = UNIT_GB_PER_S,
               .description = "bytes read and written a second"},
    .details =
        {
            {.name = "touched_bytes",
             .unit = UNIT_BYTES,
             .description = "the footprint, rounded down to whole tiles"},
            {.name = "moved_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes that one launch reads and writes"},
            {.name = "threads", .unit = UNIT_COUNT, .description = "threads in a block"},
            {.name = "resident_blocks",
             .unit = UNIT_COUNT,
             .description = "blocks that an SM holds at once"},
        },
    .counters = {&counter_dram_bytes},
    .constants =
        {
            {.name = "dram_read_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of reading DRAM",
             .headline = "DRAM read"},
            {.name = "dram_write_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of writing random data to DRAM",
             .headline = "DRAM write"},
            {.name = "dram_copy_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of copying within DRAM, counting reads and writes",
             .headline = "DRAM copy"},
            {.name = "dram_triad_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of a triad in DRAM: two reads for each write",
             .headline = "DRAM triad"},

            /* The driver has two speeds, 15% apart, which are no fault of the card. */
            {.name = "memcpy_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_FIT,
             .spread_pct = 20,
             .description =
                 "Rate of the toolkit's own copy within DRAM, counting reads and writes"},
            {.name = "l2_read_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of reading from L2",
             .headline = "L2 read"},
            {.name = "l1_read_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of reading from L1, on all SMs together"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 2,
};
