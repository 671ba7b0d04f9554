#include "kernels/bandwidth/roofline.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

#include <string.h>

enum { INTENSITY };
enum { FIRST_FP16_ARCHITECTURE = 53, INT32_SCALE = 3, INT32_SHIFT = 5 };

/* One multiply-add for two floats is what a dot product does. */
static const double LOW_INTENSITY = 0.25, HIGH_INTENSITY = 512;

/* A floating-point step is x = 1 * x - 1, which is exact in every format. */
static const struct {
    enum arithmetic arithmetic;
    double operations_per_instruction;
    uint64_t scale, shift;
    const char *ceiling;
} types[] = {
    [ROOFLINE_FP32] = {ARITHMETIC_FP32, 2, 0x3F800000, 0xBF800000, "fp32_gflop_per_s"},
    [ROOFLINE_FP64] = {ARITHMETIC_FP64, 2, 0x3FF0ULL << 48, 0xBFF0ULL << 48, "fp64_gflop_per_s"},
    [ROOFLINE_FP16] = {ARITHMETIC_FP16, 4, 0x3C003C00, 0xBC00BC00, "fp16_gflop_per_s"},
    [ROOFLINE_INT32] = {ARITHMETIC_INT32, 2, INT32_SCALE, INT32_SHIFT, "int32_gop_per_s"},
};

static const struct counter counter_instructions = {
    .column = {.name = "warp_instructions",
               .unit = UNIT_COUNT,
               .description = "instructions of any kind that warps executed"},
    .metric = "smsp__inst_executed.sum",
};

struct stream {
    struct roofline_args args;
    struct launch launch;
    enum roofline_type type;
    uint32_t input_seed;
    /* All the steps of each chain as one: x = scale * x + shift, modulo 2^32. */
    struct {
        uint32_t scale, shift;
    } chains[ROOFLINE_CHAINS];
};

static void compose_steps(struct stream *stream)
{
    const bool integer = stream->type == ROOFLINE_INT32;
    for (unsigned chain = 0; chain < ROOFLINE_CHAINS; chain++) {
        uint32_t scale = 1, shift = 0;
        for (uint32_t step = roofline_steps(stream->args.multiply_adds, chain); step > 0; step--) {
            scale *= integer ? INT32_SCALE : 1;
            shift = integer ? shift * INT32_SCALE + INT32_SHIFT : shift - 1;
        }
        stream->chains[chain].scale = scale;
        stream->chains[chain].shift = shift;
    }
}

static double chain_end(uint32_t random_bits, uint32_t shift)
{
    return (int32_t)(ROOFLINE_LEAST_START + (random_bits & ROOFLINE_START_MASK) + shift);
}

static uint32_t float_bits(double value)
{
    const float narrow = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

/* These two are for whole numbers up to 2048, which fit a double's upper word and a half. */
static uint32_t double_bits(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)(bits >> 32);
}

static uint32_t half_bits(double value)
{
    const uint32_t bias_difference = (127 - 15) << 10;
    return value == 0
               ? 0
               : (value < 0 ? 0x8000U : 0) | ((float_bits(fabs(value)) >> 13) - bias_difference);
}

static uint32_t end_bits(const struct stream *stream, unsigned chain, uint32_t word)
{
    const uint32_t shift = stream->chains[chain].shift;
    if (stream->type == ROOFLINE_FP32)
        return float_bits(chain_end(word >> ROOFLINE_FP32_START_BIT, shift));
    if (stream->type == ROOFLINE_FP64)
        return double_bits(chain_end(word >> ROOFLINE_FP64_START_BIT, shift));
    if (stream->type == ROOFLINE_FP16)
        return half_bits(chain_end(word, shift)) | half_bits(chain_end(word >> 16, shift)) << 16;
    return word * stream->chains[chain].scale + shift;
}

static uint32_t summed_by_thread(const struct stream *stream, size_t thread)
{
    uint32_t sum = 0;
    for (size_t round = 0; round < stream->args.rounds; round++) {
        const size_t tile =
            (thread / ROOFLINE_THREADS + round * stream->launch.blocks) % stream->args.tiles;
        for (unsigned chain = 0; chain < ROOFLINE_CHAINS; chain++) {
            const size_t vector =
                (tile * ROOFLINE_LOADS + chain / 2) * ROOFLINE_THREADS + thread % ROOFLINE_THREADS;
            const size_t word = vector * 4 + chain % 2 * 2;
            sum += end_bits(stream, chain,
                            pattern_word(stream->input_seed, word) ^
                                pattern_word(stream->input_seed, word + 1));
        }
    }
    return sum;
}

static double folded_by_warp(size_t warp, const void *stream)
{
    uint32_t folded = 0;
    for (size_t lane = 0; lane < WARP_LANES; lane++)
        folded ^= summed_by_thread(stream, warp * WARP_LANES + lane);
    return folded;
}

/* One wave of equal blocks, so that no SM ends early. The clock sizes their work, since rates
 * differ a thousandfold between points and cards. */
static void shape_launch(struct trial *trial, struct stream *stream, size_t tiles)
{
    const size_t wave = trial_wave(trial, &stream->launch);
    stream->launch.blocks = wave < tiles ? wave : tiles;
    trial_calibrate(trial, &stream->launch, &stream->args.rounds, 1500);
    /* A second lap of the buffer could find some of the first in L2. */
    const size_t most_rounds = tiles / stream->launch.blocks;
    if (stream->args.rounds > most_rounds)
        stream->args.rounds = (uint32_t)most_rounds;
}

static void measure(struct trial *trial, struct point point)
{
    const enum roofline_type type = point.variant;
    const struct card *card = trial_card(trial);
    if (type == ROOFLINE_FP16 && card->architecture < FIRST_FP16_ARCHITECTURE)
        trial_skip(trial, "this card has no FP16 arithmetic");
    const double intensity = point.keys[INTENSITY];
    const size_t buffer_bytes = trial_dram_bytes(trial, 1, 80);
    const size_t tiles = buffer_bytes / ROOFLINE_TILE_BYTES;
    const size_t warps_per_block = ROOFLINE_THREADS / WARP_LANES;
    const struct input in = trial_input(trial, buffer_bytes, PATTERN_WORDS);
    struct stream stream = {
        .args = {.in = in.data,
                 .sums = trial_buffer(trial, tiles * warps_per_block * sizeof(uint32_t)),
                 .tiles = (uint32_t)tiles,
                 .rounds = 1,
                 .multiply_adds = (uint32_t)(intensity * ROOFLINE_THREAD_BYTES /
                                             types[type].operations_per_instruction),
                 .scale = types[type].scale,
                 .shift = types[type].shift},
        .launch = {.kernel = roofline_kernel(type),
                   .args = &stream.args,
                   .blocks = 1,
                   .threads = ROOFLINE_THREADS},
        .type = type,
        .input_seed = in.seed,
    };
    compose_steps(&stream);
    shape_launch(trial, &stream, tiles);

    const double bytes = (double)stream.launch.blocks * stream.args.rounds * ROOFLINE_TILE_BYTES;
    const double multiply_adds =
        bytes / ROOFLINE_THREAD_BYTES / WARP_LANES * stream.args.multiply_adds;
    if (intensity >= HIGH_INTENSITY)
        trial_expect(trial, &counter_instructions, multiply_adds, multiply_adds * 1.05);
    if (intensity <= LOW_INTENSITY)
        trial_expect(trial, &counter_dram_bytes, bytes - (double)card->l2_bytes, bytes * 1.5);
    const struct estimate rate =
        trial_measure(trial, &(struct measurement){
                                 .launch = &stream.launch,
                                 .amount = bytes * intensity,
                                 .peak = trial_peak_gop_per_s(trial, types[type].arithmetic),
                                 .check = {.output = stream.args.sums,
                                           .count = stream.launch.blocks * warps_per_block,
                                           .element = ELEMENT_U32,
                                           .reference = folded_by_warp,
                                           .context = &stream,
                                           .samples = 8},
                             });
    trial_detail(trial, "read_bytes", bytes);
    trial_detail(trial, "gb_per_s", rate.value / intensity);
}

static struct point control(struct point point)
{
    return (struct point){point.variant, {HIGH_INTENSITY}};
}

static struct estimate stream_gb_per_s(const struct results *results)
{
    const struct point memory_bound = {ROOFLINE_FP32, {LOW_INTENSITY}};
    return estimate_scale(results_at(results, memory_bound), 1 / LOW_INTENSITY);
}

/* The lower of two roofs. Unlike fmin, this gives NAN if either is unknown. */
static double model(const struct results *results, struct point point, const void *unused)
{
    (void)unused;
    const double memory = stream_gb_per_s(results).value * point.keys[INTENSITY];
    const double arithmetic = results_at(results, control(point)).value;
    return memory < arithmetic || isnan(memory) ? memory : arithmetic;
}

static void fit(struct results *results)
{
    for (unsigned type = 0; type < COUNT_OF(types); type++) {
        const struct point roof = {type, {HIGH_INTENSITY}};
        results_add_ceiling(results, types[type].ceiling, results_at(results, roof),
                            results_peak(results, roof));
    }
    const struct point memory_bound = {ROOFLINE_FP32, {LOW_INTENSITY}};
    results_add_constant(
        results, "ridge_flop_per_byte",
        estimate_ratio(results_at(results, control(memory_bound)), stream_gb_per_s(results)));
    results_add_constant(results, "memory_bound_slowdown", results_slowdown(results, memory_bound));
    results_fill_model(results, model, NULL);
}

const struct experiment roofline_experiment = {
    .name = "roofline",
    .bottleneck = BOTTLENECK_BANDWIDTH,
    .question = "How much arithmetic must a byte feed before memory stops being the limit?",
    .how_to_read =
        "On the slope a kernel waits for DRAM, and further arithmetic is free. On the flat it "
        "runs at the ceiling of its number format. The two meet at the ridge: a kernel to the "
        "left of it gains only by moving fewer bytes. No tensor cores are used.",
    .variants =
        {
            {.name = "fp32", .description = "single-precision multiply-adds"},
            {.name = "fp64", .description = "double-precision multiply-adds"},
            {.name = "fp16", .description = "half-precision multiply-adds, two to an instruction"},
            {.name = "int32", .description = "32-bit integer multiply-adds"},
        },
    .axes = {{.name = "flop_per_byte",
              .unit = UNIT_FLOP_PER_BYTE,
              .description = "operations for each byte read",
              .min = 0.0625,
              .max = 1024,
              .step = 0.0625}},
    .full = {{.variants = ALL_VARIANTS, .values = {"0.0625:512:x2,1.5:96:x2,10,20,40"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"0.25,16,512"}}},
    .counted = {{.variants = ALL_VARIANTS, .values = {"0.25,512"}}},
    .result = {.name = "gop_per_s",
               .unit = UNIT_GOP_PER_S,
               .description = "operations a second, with a multiply-add as two"},
    .details =
        {
            {.name = "read_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes that one launch reads"},
            {.name = "gb_per_s", .unit = UNIT_GB_PER_S, .description = "bytes read a second"},
        },
    .counters = {&counter_instructions, &counter_dram_bytes},
    .constants =
        {
            {.name = "fp32_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of FP32 multiply-adds",
             .headline = "FP32"},
            {.name = "fp64_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of FP64 multiply-adds",
             .headline = "FP64"},
            {.name = "fp16_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of paired FP16 multiply-adds, without tensor cores",
             .headline = "FP16, no tensor cores"},
            {.name = "int32_gop_per_s",
             .unit = UNIT_GOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of INT32 multiply-adds",
             .headline = "INT32"},
            {.name = "ridge_flop_per_byte",
             .unit = UNIT_FLOP_PER_BYTE,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "FP32 intensity at which DRAM and arithmetic take equally long"},
            {.name = "memory_bound_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_COST,
             .description = "FP32 rate lost at one multiply-add for every two floats read, as in a "
                            "dot product",
             .headline = "1 multiply-add per 2 floats"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 2.5,
};
