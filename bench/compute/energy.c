#include "kernels/compute/energy.h"
#include "bench/common/counters.h"
#include "bench/compute/tensor_product.h"

/* The two sides of a ratio run close together, at one heat. Tensor products come last, since they
 * raise what the points after them draw. */
enum { FP32, DIVERGENT, FP64, L2, DRAM, STRIDED, TENSOR, VARIANTS };
enum { DATA };
enum { RANDOM, ZEROS };
enum { VECTOR_BYTES = ENERGY_VECTOR_WORDS * sizeof(uint32_t), LINE_BYTES = 128 };

static const double LAUNCH_US = 1000;

struct chains {
    struct energy_arithmetic_args args;
    bool is_fp64;
};

struct reads {
    struct energy_read_args args;
    size_t threads;
    uint32_t seed;
    bool zeros;
};

static double sum_of_chains(size_t thread, const void *context)
{
    const struct chains *chains = context;
    const struct energy_arithmetic_args *args = &chains->args;
    double sum = 0;
    for (size_t chain = thread * ENERGY_CHAINS; chain < (thread + 1) * ENERGY_CHAINS; chain++) {
        const float c = args->scale * energy_addend(args->seed, chain);
        double x = args->scale * pattern_float(args->seed, chain);
        for (size_t step = 0; step < (size_t)args->rounds * ENERGY_ROUND_STEPS; step++)
            x = chains->is_fp64 ? fma(x, x, c) : (double)fmaf((float)x, (float)x, c);
        sum += x;
    }
    return sum;
}

static double sum_of_reads(size_t thread, const void *context)
{
    const struct reads *reads = context;
    uint32_t sum = 0;
    for (size_t load = 0; !reads->zeros && load < (size_t)reads->args.rounds * ENERGY_ROUND_LOADS;
         load++) {
        const size_t vector =
            (thread + load * reads->threads) * reads->args.stride & reads->args.mask;
        for (size_t word = 0; word < ENERGY_VECTOR_WORDS; word++)
            sum += pattern_word(reads->seed, vector * ENERGY_VECTOR_WORDS + word);
    }
    return sum;
}

static struct launch one_wave(struct trial *trial, const void *kernel, const void *args)
{
    struct launch launch = {.kernel = kernel, .args = args, .blocks = 1, .threads = ENERGY_THREADS};
    launch.blocks = trial_wave(trial, &launch);
    return launch;
}

/* All SMs would meet the power limit, which lowers the voltage, also for the points after. Well
 * below it, a heavy load's draw still rises by 3% at some moment of its first second. */
static size_t busy_sms(struct trial *trial, unsigned variant)
{
    return (trial_card(trial)->sm_count - 1) / (variant == FP64 || variant == TENSOR ? 4 : 2) + 1;
}

static void measure_arithmetic(struct trial *trial, struct point point)
{
    struct chains chains = {{.rounds = 1,
                             .paths = point.variant == DIVERGENT ? WARP_LANES : 1,
                             .seed = trial_seed(trial),
                             .scale = point.keys[DATA] == ZEROS ? 0 : 1},
                            point.variant == FP64};
    struct launch launch = one_wave(trial, energy_arithmetic_kernel(chains.is_fp64), &chains.args);
    if (point.variant != DIVERGENT)
        launch.blocks = busy_sms(trial, point.variant);
    const size_t threads = launch.blocks * launch.threads;
    chains.args.sums = trial_buffer(trial, threads * sizeof(double));
    trial_calibrate(trial, &launch, &chains.args.rounds, LAUNCH_US);
    if (point.variant == DIVERGENT)
        trial_expect(trial, &counter_active_lanes, 1, 3);
    else
        trial_expect(trial, &counter_active_lanes, WARP_LANES - 1, WARP_LANES);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = 2.0 * ENERGY_CHAINS * ENERGY_ROUND_STEPS *
                                       chains.args.rounds * (double)threads,
                             .may_throttle = true,
                             .check = {.output = chains.args.sums,
                                       .count = threads,
                                       .element = ELEMENT_F64,
                                       .reference = sum_of_chains,
                                       .context = &chains,
                                       .samples = 8},
                         });
}

static void measure_tensor(struct trial *trial, struct point point)
{
    const struct tensor_choice choice = {
        .format = TENSOR_FP16,
        .instruction = tensor_fastest_instruction(trial_card(trial), TENSOR_FP16),
        .warps = TENSOR_MOST_WARPS,
        .zeros = point.keys[DATA] == ZEROS};
    struct tensor_product product;
    tensor_product_prepare(trial, choice, &product);
    product.launch.blocks = busy_sms(trial, TENSOR);
    trial_calibrate(trial, &product.launch, &product.args.rounds, LAUNCH_US);
    struct measurement measurement = tensor_product_measurement(&product);
    measurement.amount = (double)product.launch.blocks * choice.warps * product.args.rounds *
                         product.warp_operations;
    measurement.may_throttle = true;
    trial_measure(trial, &measurement);
}

static void measure_reads(struct trial *trial, struct point point)
{
    const double l2_bytes = (double)trial_card(trial)->l2_bytes;
    const size_t buffer_bytes = point.variant == L2 ? (size_t)exp2(floor(log2(l2_bytes / 4)))
                                                    : trial_dram_bytes(trial, 1, 80);
    struct reads reads = {{.rounds = 1,
                           .stride = point.variant == STRIDED ? LINE_BYTES / VECTOR_BYTES : 1,
                           .mask = (uint32_t)(buffer_bytes / VECTOR_BYTES - 1)},
                          .zeros = point.keys[DATA] == ZEROS};
    if (reads.zeros) {
        void *zeros = trial_buffer(trial, buffer_bytes);
        trial_zero(trial, zeros, buffer_bytes);
        reads.args.in = zeros;
    } else {
        const struct input in = trial_input(trial, buffer_bytes, PATTERN_WORDS);
        reads.args.in = in.data;
        reads.seed = in.seed;
    }
    struct launch launch = one_wave(trial, energy_read_kernel(), &reads.args);
    if (point.variant == L2)
        launch.blocks = busy_sms(trial, L2);
    reads.threads = launch.blocks * launch.threads;
    reads.args.sums = trial_buffer(trial, reads.threads * sizeof(uint32_t));
    const size_t round_bytes = reads.threads * ENERGY_ROUND_LOADS * VECTOR_BYTES;
    /* One lap of DRAM: in a second, slow blocks could find in L2 what fast ones had just read. */
    if (point.variant == L2)
        trial_calibrate(trial, &launch, &reads.args.rounds, LAUNCH_US);
    else
        reads.args.rounds = (uint32_t)(buffer_bytes / reads.args.stride / round_bytes);
    if (reads.args.rounds == 0)
        trial_skip(trial, "a buffer of %s is too small for one wave of these loads",
                   as_size((double)buffer_bytes).text);

    const double bytes = (double)round_bytes * reads.args.rounds;
    if (point.variant == L2)
        trial_expect(trial, &counter_dram_bytes, 0, 0.05 * bytes);
    else if (point.variant == DRAM)
        trial_expect(trial, &counter_dram_bytes, bytes - l2_bytes, 1.25 * bytes);
    else
        trial_expect(trial, &counter_dram_bytes, 2 * bytes - l2_bytes, HUGE_VAL);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = bytes,
                             /* Its power wanders by 1.5% from one reading to the next. */
                             .is_extra_precise = point.variant == L2 && !reads.zeros,
                             .may_throttle = true,
                             .check = {.output = reads.args.sums,
                                       .count = reads.threads,
                                       .element = ELEMENT_U32,
                                       .reference = sum_of_reads,
                                       .context = &reads,
                                       .samples = 64},
                         });
}

static void measure(struct trial *trial, struct point point)
{
    if (point.variant == TENSOR)
        measure_tensor(trial, point);
    else if (ONLY(point.variant) & (ONLY(L2) | ONLY(DRAM) | ONLY(STRIDED)))
        measure_reads(trial, point);
    else
        measure_arithmetic(trial, point);
}

static void fit(struct results *results)
{
    struct estimate pj[VARIANTS];
    for (unsigned variant = 0; variant < COUNT_OF(pj); variant++)
        pj[variant] = results_at(results, (struct point){variant, {RANDOM}});
    results_add_constant(results, "fp32_pj_per_flop", pj[FP32]);
    results_add_constant(results, "fp64_pj_per_flop", pj[FP64]);
    results_add_constant(results, "tensor_fp16_pj_per_flop", pj[TENSOR]);
    results_add_constant(results, "l2_pj_per_byte", pj[L2]);
    results_add_constant(results, "dram_pj_per_byte", pj[DRAM]);
    results_add_constant(results, "divergent_energy_ratio",
                         estimate_ratio(pj[DIVERGENT], pj[FP32]));
    results_add_constant(results, "strided_energy_ratio", estimate_ratio(pj[STRIDED], pj[DRAM]));
}

/* Between sound cards a ratio differs by up to 5%. An energy is allowed more by its unit. */
#define ENERGY(name_, unit_, description_)                                                         \
    {                                                                                              \
        .name = (name_), .unit = (unit_), .better = BETTER_LOWER, .kind = KIND_FIT,                \
        .description = (description_), .spread_pct = (unit_) == UNIT_RATIO ? 10 : 0                \
    }

const struct experiment energy_experiment = {
    .name = "energy",
    .bottleneck = BOTTLENECK_COMPUTE,
    .question = "How much energy does an operation take, and how much a byte?",
    .how_to_read =
        "Each bar is what the board uses under a steady load, less what it uses when idle, for "
        "each useful operation or byte. Zeros cost less because fewer bits change. A divergent "
        "warp "
        "issues a whole instruction for one lane, and a strided load fetches bytes that nobody "
        "uses.",
    .variants =
        {
            {.name = "fp32", .description = "FP32 multiply-adds, as two operations each"},
            {.name = "divergent", .description = "as fp32, with a warp's lanes taking 32 turns"},
            {.name = "fp64", .description = "FP64 multiply-adds"},
            {.name = "l2", .description = "dense reads of a buffer that stays in L2"},
            {.name = "dram", .description = "dense reads from DRAM"},
            {.name = "strided", .description = "as dram, using 16 bytes of every 128"},
            {.name = "tensor", .description = "FP16 products, by the fastest tensor instruction"},
        },
    .axes = {{.name = "data",
              .unit = UNIT_TEXT,
              .description = "the operands, or what the buffer holds",
              .choices = {"random", "zeros"}}},
    .full = {{.variants = ALL_VARIANTS, .values = {"random"}},
             {.variants = ALL_VARIANTS & ~(ONLY(DIVERGENT) | ONLY(STRIDED)), .values = {"zeros"}}},
    .quick = {{.variants = ONLY(FP32) | ONLY(DRAM), .values = {"random"}}},
    .counted = {{.variants = ONLY(FP32) | ONLY(L2) | ONLY(DRAM) | ONLY(DIVERGENT) | ONLY(STRIDED),
                 .values = {"random"}}},
    .result = {.name = "energy_pj",
               .unit = UNIT_PJ,
               .description = "energy above idle for one useful operation or byte"},
    .details =
        {
            {.name = "power_w",
             .unit = UNIT_WATTS,
             .description = "what the board draws under the load"},
            {.name = "idle_power_w",
             .unit = UNIT_WATTS,
             .description = "what it draws with the card open and no work queued"},
            {.name = "giga_per_s",
             .unit = UNIT_COUNT,
             .description = "billions of useful operations or bytes a second"},
        },
    .counters = {&counter_active_lanes, &counter_dram_bytes},
    .constants =
        {
            ENERGY("fp32_pj_per_flop", UNIT_PJ,
                   "Energy above idle of an FP32 operation on random data"),
            ENERGY("fp64_pj_per_flop", UNIT_PJ,
                   "Energy above idle of an FP64 operation on random data"),
            ENERGY("tensor_fp16_pj_per_flop", UNIT_PJ,
                   "Energy above idle of an FP16 operation on tensor cores, on random data"),
            ENERGY("l2_pj_per_byte", UNIT_PJ, "Energy above idle of reading a random byte from L2"),
            ENERGY("dram_pj_per_byte", UNIT_PJ,
                   "Energy above idle of reading a random byte from DRAM"),
            ENERGY("divergent_energy_ratio", UNIT_RATIO,
                   "Energy of an FP32 operation with one lane of a warp at work, against all 32"),
            ENERGY("strided_energy_ratio", UNIT_RATIO,
                   "Energy of a useful byte from DRAM when 16 of every 128 are used, against all"),
        },
    .measure = measure,
    .fit = fit,
    .seconds = 5,
    .is_slow = true,
};
