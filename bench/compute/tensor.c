#include "bench/compute/tensor_product.h"

/* Sparse products come last: after them, a sustained load is 3 to 5% slower in this process. */
enum { BURST, DEPENDENT, SUSTAINED, SPARSE };
enum { FORMAT, INSTRUCTION, DATA, WARPS };
enum { RANDOM, ZEROS };

/* Two for each of an SM's four tensor cores, so that one works while the other ends a round. */
enum { FULL_WARPS = 8 };
enum { TURING = 75 };

/* A burst is long enough to hide its launch. The rest before it keeps the mean power under the
 * card's limit, so that no point depends on those before it. */
static const double BURST_US = 1000, REST_US = 1000;
static const double DEPENDENT_US = 300;

/* A sample so slow is taken three times, after two runs that check it: half a second in all. */
enum { SUSTAINED_LAUNCHES = 10 };
static const double SUSTAINED_LAUNCH_US = 10500;
/* The clock needs about half a second to come back from the power limit. */
static const double RECOVERY_STEP_US = 50e3;
enum { MOST_RECOVERY_STEPS = 20 };

/* Hopper looks for sparse wgmma every 100 ms, and from then on runs it 3% slower. So many bursts
 * in a row are sure to be seen, and on a third of the SMs they stay under the power limit. */
enum { SETTLING_BURSTS = 120, SETTLING_SHARE = 3 };

/* Allowed between sound cards of one model, since the clock under this load follows the power that
 * the chip draws. */
enum { CLOCK_SPREAD_PCT = 8 };

static const struct counter counter_tensor_active_pct = {
    .column = {.name = "tensor_active_pct",
               .unit = UNIT_PERCENT,
               .description = "share of a busy SM's cycles in which its tensor cores worked"},
    .metric = "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active",
};

static const struct counter counter_tensor_instructions = {
    .column = {.name = "tensor_instructions",
               .unit = UNIT_COUNT,
               .description = "instructions that warps gave to the tensor cores"},
    .metric = "sm__inst_executed_pipe_tensor.sum",
};

static struct tensor_choice choice_of(const struct card *card, struct point point)
{
    const enum tensor_format format = (enum tensor_format)point.keys[FORMAT];
    struct tensor_choice choice = {.format = format,
                                   .instruction = tensor_fastest_instruction(card, format),
                                   .warps = FULL_WARPS,
                                   .zeros = point.keys[DATA] == ZEROS};
    if (point.variant != SUSTAINED)
        choice.instruction = (enum tensor_instruction)point.keys[INSTRUCTION];
    if (point.variant == BURST)
        choice.warps = (unsigned)point.keys[WARPS];
    if (point.variant == SPARSE)
        choice.mode = TENSOR_SPARSE;
    if (point.variant == DEPENDENT) {
        choice.mode = TENSOR_DEPENDENT;
        choice.warps = choice.instruction == TENSOR_WGMMA ? TENSOR_GROUP_WARPS : 1;
    }
    return choice;
}

static void rest(struct trial *trial, const void *unused)
{
    (void)unused;
    trial_rest(trial, REST_US);
}

static void launch_repeatedly(struct trial *trial, const void *launch)
{
    for (unsigned i = 0; i < SUSTAINED_LAUNCHES; i++)
        trial_launch(trial, launch);
}

static void recover(struct trial *trial)
{
    for (unsigned step = 0; step < MOST_RECOVERY_STEPS; step++) {
        trial_rest(trial, RECOVERY_STEP_US);
        trial_wait(trial, 0);
        if (step > 0 && !trial_vitals(trial).is_throttled)
            return;
    }
}

static void settle_for_sparse(struct trial *trial)
{
    const struct tensor_choice choice = {
        .format = TENSOR_FP16,
        .instruction = tensor_fastest_instruction(trial_card(trial), TENSOR_FP16),
        .warps = FULL_WARPS,
        .mode = TENSOR_SPARSE};
    if (choice.instruction != TENSOR_WGMMA || !trial_is_first_to_ask(trial))
        return;
    struct tensor_product product;
    tensor_product_prepare(trial, choice, &product);
    product.launch.blocks = (product.launch.blocks - 1) / SETTLING_SHARE + 1;
    trial_calibrate(trial, &product.launch, &product.args.rounds, BURST_US);
    for (unsigned i = 0; i < SETTLING_BURSTS; i++)
        trial_launch(trial, &product.launch);
    trial_wait(trial, 0);
}

/* The work in a cycle is the same in every launch and on every SM, but the clock is not. So only
 * the effective clock multiplies back to the rate, and the counted one is a check on it. */
static void report_factors(struct trial *trial, const struct tensor_product *product,
                           struct tensor_choice choice, double gop_per_s)
{
    const struct tensor_span *span = trial_download(trial, product->args.span, sizeof *span);
    const double round_cycles = (double)span->cycles / product->args.rounds;
    if (span->cycles == 0 || span->nanoseconds == 0)
        return;
    trial_detail(trial, "loaded_sm_mhz", 1e3 * (double)span->cycles / (double)span->nanoseconds);
    const double op_per_sm_cycle = product->warp_operations * choice.warps / round_cycles;
    trial_detail(trial, "op_per_sm_cycle", op_per_sm_cycle);
    trial_detail(trial, "effective_sm_mhz",
                 1e3 * gop_per_s / (op_per_sm_cycle * trial_card(trial)->sm_count));
    if (choice.mode == TENSOR_DEPENDENT)
        trial_detail(trial, "latency_cycles", round_cycles / product->warp_instructions);
}

static void expect_counters(struct trial *trial, struct tensor_choice choice, double instructions)
{
    if (choice.instruction == TENSOR_WGMMA) {
        trial_expect(trial, &counter_tensor_instructions, instructions, instructions);
        if (choice.warps == FULL_WARPS)
            trial_expect(trial, &counter_tensor_active_pct, 95, 101);
    } else if (!trial_card(trial)->code_is_jit) {
        /* One mma.sync is four machine instructions on Volta, and one or two on later cards. */
        const double most = trial_card(trial)->code_architecture < TURING ? 4 : 2;
        trial_expect(trial, &counter_tensor_instructions, instructions, most * instructions);
    }
}

static void measure(struct trial *trial, struct point point)
{
    const struct tensor_choice choice = choice_of(trial_card(trial), point);
    const bool sustained = point.variant == SUSTAINED;
    struct tensor_product product;
    tensor_product_prepare(trial, choice, &product);
    trial_calibrate(trial, &product.launch, &product.args.rounds,
                    point.variant == DEPENDENT ? DEPENDENT_US : BURST_US);
    if (sustained && !trial_is_once(trial))
        trial_calibrate(trial, &product.launch, &product.args.rounds, SUSTAINED_LAUNCH_US);

    const double warp_rounds = (double)product.launch.blocks * choice.warps * product.args.rounds;
    struct measurement measurement = tensor_product_measurement(&product);
    measurement.amount = warp_rounds * product.warp_operations;
    if (point.variant == BURST || point.variant == SPARSE)
        measurement.prepare = rest;
    if (point.variant == SPARSE)
        settle_for_sparse(trial);
    if (sustained) {
        measurement.launch = NULL;
        measurement.work = launch_repeatedly;
        measurement.context = &product.launch;
        measurement.amount *= SUSTAINED_LAUNCHES;
        measurement.may_throttle = true;
    }
    expect_counters(trial, choice, warp_rounds * product.warp_instructions);
    const struct estimate rate = trial_measure(trial, &measurement);
    if (sustained) {
        /* Read under one more launch, while the load still lasts. */
        trial_launch(trial, &product.launch);
        trial_detail(trial, "power_w", trial_vitals(trial).power_w);
        recover(trial);
    }
    report_factors(trial, &product, choice, rate.value);
}

static bool applies(struct point point)
{
    if (point.variant == SPARSE)
        return point.keys[FORMAT] != TENSOR_FP64;
    if (point.keys[INSTRUCTION] != TENSOR_WGMMA)
        return true;
    const double warps = point.keys[WARPS];
    return point.keys[FORMAT] != TENSOR_FP64 &&
           (isnan(warps) || (fmod(warps, TENSOR_GROUP_WARPS) == 0));
}

static struct point full_burst(double format, double instruction)
{
    return (struct point){BURST, {format, instruction, RANDOM, FULL_WARPS}};
}

/* A sustained point names no instruction, and so finds no control. The fit gives its slowdown. */
static struct point control(struct point point)
{
    return full_burst(point.keys[FORMAT], point.keys[INSTRUCTION]);
}

/* A ceiling's name, and its words for a card that may have a faster instruction than was used. */
struct ceiling {
    const char *name, *mma_description, *mma_headline;
};

#define MMA_ONLY(what, headline)                                                                   \
    "Rate of " what " by mma.sync on random data. It is that instruction's rate and not the "      \
    "card's, which may have a faster one",                                                         \
        headline MMA_SYNC_ONLY

static const struct ceiling bursts[] = {
    [TENSOR_FP16] = {"tensor_fp16_gflop_per_s", MMA_ONLY("FP16 products", "tensor FP16")},
    [TENSOR_BF16] = {"tensor_bf16_gflop_per_s", MMA_ONLY("BF16 products", "tensor BF16")},
    [TENSOR_TF32] = {"tensor_tf32_gflop_per_s", MMA_ONLY("TF32 products", "tensor TF32")},
    [TENSOR_FP8] = {"tensor_fp8_gflop_per_s", MMA_ONLY("FP8 products", "tensor FP8")},
    [TENSOR_INT8] = {"tensor_int8_gop_per_s", MMA_ONLY("INT8 products", "tensor INT8")},
    [TENSOR_FP64] = {"tensor_fp64_gflop_per_s", MMA_ONLY("FP64 products", "tensor FP64")},
};

static const struct ceiling sparse_fp16 = {"tensor_fp16_sparse_gflop_per_s",
                                           MMA_ONLY("sparse FP16 products", "tensor FP16, sparse")};

static const struct ceiling sustained_fp16 = {
    "tensor_fp16_sustained_gflop_per_s",
    MMA_ONLY("half a second of FP16 products", "tensor FP16, sustained")};

static void add_ceiling(struct results *results, const struct ceiling *ceiling, struct point point)
{
    results_add_constant(results, ceiling->name, results_at(results, point));
    if (tensor_may_fall_short(results_card(results), (enum tensor_format)point.keys[FORMAT]))
        results_reword(results, ceiling->name, ceiling->mma_description, ceiling->mma_headline);
}

static struct point fastest_burst(const struct results *results, enum tensor_format format)
{
    return full_burst(format, tensor_fastest_instruction(results_card(results), format));
}

/* The cycles are those of the last launch, and the spread is that of all launches. */
static struct estimate latency_cycles(const struct results *results, struct point point)
{
    const struct estimate rate = results_at(results, point);
    return estimate_with_loop_overhead(
        estimate_scale(estimate_ratio(estimate_exact(rate.value), rate),
                       results_detail(results, point, "latency_cycles")));
}

static void fit(struct results *results)
{
    for (enum tensor_format format = TENSOR_FP16; format <= TENSOR_FP64; format++)
        add_ceiling(results, &bursts[format], fastest_burst(results, format));
    const struct point sustained = {SUSTAINED, {TENSOR_FP16, NO_VALUE, RANDOM}};
    add_ceiling(results, &sustained_fp16, sustained);

    const struct point burst = fastest_burst(results, TENSOR_FP16);
    const struct point sparse = {SPARSE, {TENSOR_FP16, burst.keys[INSTRUCTION], RANDOM}};
    add_ceiling(results, &sparse_fp16, sparse);
    struct point on_zeros = burst;
    on_zeros.keys[DATA] = ZEROS;
    results_add_constant(
        results, "tensor_sustained_slowdown",
        estimate_ratio(results_at(results, burst), results_at(results, sustained)));
    results_add_constant(results, "tensor_zeros_speedup",
                         estimate_ratio(results_at(results, on_zeros), results_at(results, burst)));
    results_add_constant(results, "tensor_fp16_mma_gflop_per_s",
                         results_at(results, full_burst(TENSOR_FP16, TENSOR_MMA_SYNC)));
    results_add_constant(
        results, "tensor_fp16_mma_latency_cycles",
        latency_cycles(results, (struct point){DEPENDENT, {TENSOR_FP16, TENSOR_MMA_SYNC, RANDOM}}));
}

const struct experiment tensor_experiment = {
    .name = "tensor",
    .bottleneck = BOTTLENECK_COMPUTE,
    .question = "How fast do the tensor cores multiply matrices, and for how long?",
    .how_to_read =
        "An SM has four tensor cores, and a warp can use only one, so the rate climbs with the "
        "warps up to four or eight. On Hopper only wgmma reaches the ceiling. Random data draws "
        "more power than zeros, and lowers the clock; under sustained load the card's power limit "
        "lowers it further. A sparse product counts its zeros, so it can at most double the rate.",
    .variants =
        {
            {.name = "burst",
             .description = "independent products for a millisecond, after a rest"},
            {.name = "dependent",
             .description =
                 "each instruction waits for the one before, in one warp an SM or, for wgmma, four",
             .without_axes = ONLY(WARPS)},
            {.name = "sustained",
             .description = "half a second without rest, in 8 warps an SM: by wgmma where the card "
                            "has it, else by mma.sync",
             .without_axes = ONLY(INSTRUCTION) | ONLY(WARPS)},
            {.name = "sparse",
             .description = "a burst in 8 warps an SM, with two of every four elements of one "
                            "operand left out as zeros",
             .without_axes = ONLY(WARPS)},
        },
    .axes = {{.name = "format",
              .unit = UNIT_TEXT,
              .description = "number format of the operands; sums are FP32, INT32 or FP64",
              .choices = {"fp16", "bf16", "tf32", "fp8", "int8", "fp64"}},
             {.name = "instruction",
              .unit = UNIT_TEXT,
              .description =
                  "mma is mma.sync, which a warp issues; wgmma is Hopper's, which four warps issue",
              .choices = {"mma", "wgmma"}},
             {.name = "data",
              .unit = UNIT_TEXT,
              .description = "what the operands hold",
              .choices = {"random", "zeros"}},
             {.name = "warps",
              .unit = UNIT_COUNT,
              .description = "warps on each SM; wgmma takes 4 or 8",
              .min = 1,
              .max = TENSOR_MOST_WARPS,
              .step = 1}},
    .full = {{.variants = ONLY(BURST) | ONLY(DEPENDENT),
              .values = {"fp16,bf16,tf32,fp8,int8,fp64", "mma,wgmma", "random", "1:8:x2"}},
             {.variants = ONLY(BURST),
              .values = {"fp16,bf16,tf32,fp8,int8,fp64", "mma,wgmma", "zeros", "8"}},
             {.variants = ONLY(SPARSE), .values = {"fp16,bf16,tf32,int8", "mma,wgmma", "random"}},
             /* Hopper would skip it by mma.sync in every run. */
             {.variants = ONLY(SPARSE), .values = {"fp8", "wgmma", "random"}},
             {.variants = ONLY(SUSTAINED), .values = {"fp16", NULL, "random"}}},
    .quick = {{.variants = ONLY(BURST),
               .values = {"fp16,bf16,tf32,fp8,int8,fp64", "mma,wgmma", "random", "8"}},
              {.variants = ONLY(BURST) | ONLY(DEPENDENT), .values = {"fp16", "mma", "random", "1"}},
              {.variants = ONLY(SPARSE), .values = {"fp16", "mma,wgmma", "random"}}},
    .counted = {{.variants = ONLY(BURST) | ONLY(SPARSE),
                 .values = {"fp16", "mma,wgmma", "random", "1,8"}}},
    .result = {.name = "gop_per_s",
               .unit = UNIT_GOP_PER_S,
               .description = "operations a second, with a multiply-add as two, and a sparse "
                              "operand's zeros counted"},
    .details =
        {
            {.name = "op_per_sm_cycle",
             .unit = UNIT_OP_PER_CYCLE,
             .description = "operations that one SM did in a cycle of the last launch"},
            {.name = "effective_sm_mhz",
             .unit = UNIT_MHZ,
             .description =
                 "SM clock that gives the median rate when multiplied by op_per_sm_cycle and the "
                 "SMs; the launch's own time counts against the clock"},
            {.name = "loaded_sm_mhz",
             .unit = UNIT_MHZ,
             .description = "clock of one SM in the last launch alone, from the cycles that it "
                            "counted; it varies with the load, and may exceed the stated clock"},
            {.name = "latency_cycles",
             .unit = UNIT_CYCLES,
             .description = "cycles from one dependent instruction to the next"},
            {.name = "power_w",
             .unit = UNIT_WATTS,
             .description = "one reading of the board's power at the end of a sustained load: "
                            "NVML's instantaneous one where the driver has it, which may exceed "
                            "the limit, since that holds for a mean"},
        },
    .counters = {&counter_tensor_instructions, &counter_tensor_active_pct},
    .constants =
        {
            {.name = "tensor_fp16_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description =
                 "Rate of dense FP16 matrix products on tensor cores, in a burst on random data",
             .headline = "tensor FP16",
             .spread_pct = CLOCK_SPREAD_PCT},
            {.name = "tensor_bf16_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description =
                 "Rate of dense BF16 matrix products on tensor cores, in a burst on random data",
             .headline = "tensor BF16",
             .spread_pct = CLOCK_SPREAD_PCT},
            {.name = "tensor_tf32_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description =
                 "Rate of dense TF32 matrix products on tensor cores, in a burst on random data",
             .headline = "tensor TF32",
             .spread_pct = CLOCK_SPREAD_PCT},
            {.name = "tensor_fp8_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description =
                 "Rate of dense FP8 matrix products on tensor cores, in a burst on random data",
             .headline = "tensor FP8",
             .spread_pct = CLOCK_SPREAD_PCT},
            {.name = "tensor_int8_gop_per_s",
             .unit = UNIT_GOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description =
                 "Rate of dense INT8 matrix products on tensor cores, in a burst on random data",
             .headline = "tensor INT8",
             .spread_pct = CLOCK_SPREAD_PCT},
            {.name = "tensor_fp64_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description =
                 "Rate of dense FP64 matrix products on tensor cores, in a burst on random data",
             .headline = "tensor FP64",
             .spread_pct = CLOCK_SPREAD_PCT},
            {.name = "tensor_fp16_sustained_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of dense FP16 matrix products on tensor cores, over half a "
                            "second on random data",
             .headline = "tensor FP16, sustained",
             .spread_pct = CLOCK_SPREAD_PCT},
            {.name = "tensor_fp16_sparse_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Rate of sparse (2:4) FP16 matrix products on tensor cores, with the "
                            "zeros counted, in a burst on random data",
             .headline = "tensor FP16, sparse",
             .spread_pct = CLOCK_SPREAD_PCT},
            {.name = "tensor_fp16_mma_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description =
                 "Rate of dense FP16 matrix products by mma.sync, in a burst on random data"},
            {.name = "tensor_fp16_mma_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Time from one FP16 mma.sync to the next that adds to its result"},
            {.name = "tensor_sustained_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown of FP16 on tensor cores over half a second, against a burst",
             .control_unit = UNIT_GFLOP_PER_S},
            {.name = "tensor_zeros_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Speed-up of a burst of FP16 on tensor cores when the operands are "
                            "zeros, not random"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 2,
};
