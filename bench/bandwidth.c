#include "kernels/bandwidth.h"
#include "harness/experiment.h"

enum { READ, WRITE, COPY, TRIAD, READ_PAST_L1, WRITE_CONSTANT, MEMCPY };
enum { FOOTPRINT_BYTES };
enum { WORD_BYTES = 4, VECTOR_WORDS = BANDWIDTH_VECTOR_BYTES / WORD_BYTES };

/* The ladder ends near so many times the L2, and a DRAM ceiling needs at least so many. */
static const double MOST_TIMES_L2 = 160, DRAM_TIMES_L2 = 6;
/* It fits the L1 of every card that caches loads there. */
static const double L1_FOOTPRINT_BYTES = 16 * KIB;

static const struct {
    enum bandwidth_access access;
    unsigned inputs, outputs;
    const char *ceiling;
} variants[] = {
    [READ] = {BANDWIDTH_READ, 1, 0, "dram_read_gb_per_s"},
    [WRITE] = {BANDWIDTH_WRITE, 0, 1, "dram_write_gb_per_s"},
    [COPY] = {BANDWIDTH_COPY, 1, 1, "dram_copy_gb_per_s"},
    [TRIAD] = {BANDWIDTH_TRIAD, 2, 1, "dram_triad_gb_per_s"},
    [READ_PAST_L1] = {BANDWIDTH_READ_PAST_L1, 1, 0},
    [WRITE_CONSTANT] = {BANDWIDTH_WRITE, 0, 1},
    [MEMCPY] = {BANDWIDTH_COPY, 1, 1, "memcpy_gb_per_s"},
};

struct stream {
    struct bandwidth_args args;
    struct launch launch;
    enum bandwidth_access access;
    uint32_t a_seed, b_seed;
    size_t tile_bytes, array_bytes;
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
                    sum += float_word(stream->a_seed, first + at + word);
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
    const float a = pattern_float(stream->a_seed, word);
    return stream->access == BANDWIDTH_COPY
               ? a
               : fmaf(args->scale, pattern_float(stream->b_seed, word), a);
}

/* Blocks start in order, so with one tile each they sweep the arrays like one stream, which DRAM
 * likes best, and no two want a tile at once. Within L1 blocks would then end faster than they can
 * start, so there each takes many. A small footprint is swept again and again. */
static void shape_launch(struct trial *trial, struct stream *stream, unsigned variant)
{
    const struct card *card = trial_card(trial);
    const size_t arrays = variants[variant].inputs + variants[variant].outputs;
    const bool near_l1 = variant == READ && stream->array_bytes <= 4 * card->shared_bytes_per_sm;
    const size_t bytes_per_sm = near_l1 ? 32 * MIB : 16 * MIB;
    stream->args.rounds = near_l1 ? 64 : 1;
    const size_t blocks =
        card->sm_count * (bytes_per_sm / arrays / stream->tile_bytes / stream->args.rounds);
    stream->launch.blocks = blocks > stream->args.tiles ? blocks : stream->args.tiles;
}

/* Every point of a variant asks for the same buffers, so they are allocated and filled once. */
static struct check prepare_arrays(struct trial *trial, struct stream *stream, unsigned variant,
                                   size_t buffer_bytes)
{
    if (variants[variant].inputs > 0) {
        const struct input a = trial_input(trial, buffer_bytes, PATTERN_FLOATS);
        stream->args.a = a.data;
        stream->a_seed = a.seed;
    }
    if (variants[variant].inputs > 1) {
        const struct input b = trial_input(trial, buffer_bytes, PATTERN_FLOATS);
        stream->args.b = b.data;
        stream->b_seed = b.seed;
    }
    if (variants[variant].outputs > 0) {
        stream->args.out = trial_buffer(trial, buffer_bytes);
        return (struct check){stream->args.out, stream->array_bytes / WORD_BYTES,
                              stream->access == BANDWIDTH_WRITE ? ELEMENT_U32 : ELEMENT_F32, stored,
                              stream};
    }
    stream->args.out = trial_buffer(trial, BANDWIDTH_SUMS * WORD_BYTES);
    /* Few samples, since each sums megabytes from all over the array. */
    return (struct check){stream->args.out, BANDWIDTH_SUMS, ELEMENT_U32,
                          summed,           stream,         .samples = 4};
}

static void zero_sums(struct trial *trial, const void *context)
{
    trial_zero(trial, ((const struct stream *)context)->args.out, BANDWIDTH_SUMS * WORD_BYTES);
}

static void copy_by_toolkit(struct trial *trial, const void *context)
{
    const struct stream *stream = context;
    trial_copy(trial, stream->args.out, stream->args.a, stream->array_bytes, 0);
}

static void expect_traffic(struct trial *trial, double footprint_bytes, double moved_bytes)
{
    const double l2_bytes = (double)trial_card(trial)->l2_bytes;
    /* What is in L2 at either end of the launch is not counted. ECC can add a quarter. */
    if (footprint_bytes >= DRAM_TIMES_L2 * l2_bytes)
        trial_expect(trial, &counter_dram_bytes, moved_bytes - 2 * l2_bytes, moved_bytes * 1.3);
    if (footprint_bytes <= l2_bytes / 3)
        trial_expect(trial, &counter_dram_bytes, 0, moved_bytes * 0.05);
}

static void measure(struct trial *trial, struct point point)
{
    const unsigned variant = point.variant;
    const size_t footprint = (size_t)point.keys[FOOTPRINT_BYTES];
    const size_t arrays = variants[variant].inputs + variants[variant].outputs;
    const size_t most_bytes = trial_dram_bytes(trial, 1, MOST_TIMES_L2);
    if (footprint > most_bytes)
        trial_skip(trial, "the L2, speed and free memory of this card end the ladder at %s",
                   as_size((double)most_bytes).text);
    const enum bandwidth_access access = variants[variant].access;
    const unsigned threads = 1024 / BANDWIDTH_VECTORS(access);
    struct stream stream = {
        .args = {.random_bits = variant == WRITE_CONSTANT ? 0 : UINT32_MAX,
                 .seed = trial_seed(trial),
                 .scale = 3},
        .launch = {bandwidth_kernel(access), &stream.args, 1, threads},
        .access = access,
        .tile_bytes = (size_t)threads * BANDWIDTH_VECTORS(access) * BANDWIDTH_VECTOR_BYTES,
    };
    stream.args.tiles = (uint32_t)(footprint / arrays / stream.tile_bytes);
    if (stream.args.tiles == 0)
        trial_skip(trial, "one block already touches %s",
                   as_size((double)(arrays * stream.tile_bytes)).text);
    stream.array_bytes = stream.args.tiles * stream.tile_bytes;
    shape_launch(trial, &stream, variant);

    const double touched_bytes = (double)(arrays * stream.array_bytes);
    const double moved_bytes =
        variant == MEMCPY
            ? touched_bytes
            : (double)(arrays * stream.launch.blocks * stream.args.rounds * stream.tile_bytes);
    trial_detail(trial, "touched_bytes", touched_bytes);
    trial_detail(trial, "moved_bytes", moved_bytes);
    expect_traffic(trial, touched_bytes, moved_bytes);
    trial_measure(trial, &(struct measurement){
                             .launch = variant == MEMCPY ? NULL : &stream.launch,
                             .work = copy_by_toolkit,
                             .prepare = variants[variant].outputs ? NULL : zero_sums,
                             .context = &stream,
                             .amount = moved_bytes,
                             .peak = card_peak_gb_per_s(trial_card(trial)),
                             .check = prepare_arrays(trial, &stream, variant, most_bytes / arrays),
                         });
}

/* The same accesses when they stay in L2. */
static struct point control(struct point point)
{
    return (struct point){point.variant, {2 * MIB}};
}

/* The largest footprint, where the ends of a launch count least: never the best of several. */
static struct estimate from_dram(struct findings *findings, unsigned variant)
{
    const double least_bytes = DRAM_TIMES_L2 * (double)findings_card(findings)->l2_bytes;
    const struct series series =
        findings_series(findings, (struct point){variant}, FOOTPRINT_BYTES, least_bytes, HUGE_VAL);
    return series.count ? findings_result(findings, series.points[series.count - 1]) : NO_ESTIMATE;
}

static void fit(struct findings *findings)
{
    const struct card *card = findings_card(findings);
    for (unsigned variant = 0; variant < COUNT_OF(variants); variant++)
        if (variants[variant].ceiling)
            findings_ceiling(findings, variants[variant].ceiling, from_dram(findings, variant),
                             card_peak_gb_per_s(card));
    const double in_l2 = exp2(floor(log2((double)card->l2_bytes / 3)));
    findings_constant(findings, "l2_read_gb_per_s",
                      findings_result(findings, (struct point){READ_PAST_L1, {in_l2}}));
    findings_constant(findings, "l1_read_gb_per_s",
                      findings_result(findings, (struct point){READ, {L1_FOOTPRINT_BYTES}}));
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
            {"read", "sums an array"},
            {"write", "fills an array with random data"},
            {"copy", "copies one array to another"},
            {"triad", "stores a + s * b from two arrays in a third"},
            {"read-past-l1", "the read, with loads that L1 does not keep"},
            {"write-constant", "the write, with the same value in every word"},
            {"memcpy", "the toolkit's own device-to-device copy"},
        },
    .axes = {{"footprint_bytes", UNIT_BYTES, "size of all the arrays together", 16 * KIB,
              64.0 * GIB, KIB}},
    .full =
        {
            {ONLY(READ) | ONLY(READ_PAST_L1), {"16KiB:8GiB:x2,48KiB:192MiB:x2"}},
            {KERNELS, {"64KiB:8GiB:x2,96KiB:192MiB:x2,20MiB,28MiB,40MiB,56MiB"}},
            {ONLY(WRITE_CONSTANT) | ONLY(MEMCPY), {"64MiB:8GiB:x2"}},
        },
    .quick =
        {
            {ONLY(READ), {"16KiB,1MiB"}},
            {ONLY(READ_PAST_L1), {"128KiB:64MiB:x2"}},
            {KERNELS | ONLY(MEMCPY), {"64MiB,512MiB,1GiB,4GiB"}},
        },
    .counted = {{KERNELS, {"1GiB"}},
                {ONLY(READ), {"16KiB,8GiB"}},
                {ONLY(READ_PAST_L1), {"1MiB,16MiB"}}},
    .result = {"gb_per_s", UNIT_GB_PER_S, "bytes read and written a second"},
    .details =
        {
            {"touched_bytes", UNIT_BYTES, "the footprint, rounded down to whole tiles"},
            {"moved_bytes", UNIT_BYTES, "bytes that one launch reads and writes"},
        },
    .counters = {&counter_dram_bytes, &counter_l2_hit_pct},
    .constants =
        {
            {"dram_read_gb_per_s", UNIT_GB_PER_S, BETTER_HIGHER, KIND_CEILING, "Reading DRAM",
             "DRAM read"},
            {"dram_write_gb_per_s", UNIT_GB_PER_S, BETTER_HIGHER, KIND_CEILING,
             "Writing random data to DRAM", "DRAM write"},
            {"dram_copy_gb_per_s", UNIT_GB_PER_S, BETTER_HIGHER, KIND_CEILING,
             "Copying within DRAM, counting reads and writes", "DRAM copy"},
            {"dram_triad_gb_per_s", UNIT_GB_PER_S, BETTER_HIGHER, KIND_CEILING,
             "Two reads and one write of DRAM", "DRAM triad"},

            {"memcpy_gb_per_s", UNIT_GB_PER_S, BETTER_HIGHER, KIND_CEILING,
             "The toolkit's copy within DRAM, counting reads and writes"},
            {"l2_read_gb_per_s", UNIT_GB_PER_S, BETTER_HIGHER, KIND_CEILING, "Reading from L2"},
            {"l1_read_gb_per_s", UNIT_GB_PER_S, BETTER_HIGHER, KIND_CEILING,
             "Reading from L1, on all SMs together"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 3,
};
