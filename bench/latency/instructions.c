#include "bench/latency/instructions_cpu.h"
#include "harness/core/base/memory.h"
#include "harness/suite/experiment.h"

enum { TYPE, BOUND };
enum bound { LATENCY, THROUGHPUT };

static const struct counter counter_instructions = {
    .column = {.name = "instructions",
               .unit = UNIT_COUNT,
               .description = "instructions that the launch executed, counting a warp's as one"},
    .metric = "smsp__inst_executed.sum",
};

static const struct counter counter_special_instructions = {
    .column = {.name = "special_instructions",
               .unit = UNIT_COUNT,
               .description =
                   "instructions sent to the unit for special functions and conversions"},
    .metric = "smsp__inst_executed_pipe_xu.sum",
};

static const struct counter counter_fp64_instructions = {
    .column = {.name = "fp64_instructions",
               .unit = UNIT_COUNT,
               .description = "instructions sent to the FP64 unit"},
    .metric = "smsp__inst_executed_pipe_fp64.sum",
};

/* Under the clock, for each chain. FP16 can count no further than the longest. */
static uint32_t timed_steps(enum operation operation)
{
    const uint32_t unrolled = INSTRUCTIONS_UNROLLED(operation);
    return unrolled * (unrolled < WARP_LANES ? 8 : 4);
}

static struct instructions_args arguments(struct trial *trial, enum operation operation,
                                          unsigned chains)
{
    const size_t bytes = sizeof(double) * INSTRUCTIONS_RATE_THREADS * INSTRUCTIONS_RATE_CHAINS;
    struct instructions_args args = {
        .passes = 2,
        .loops = timed_steps(operation) * chains / INSTRUCTIONS_UNROLLED(operation),
        .seed = trial_seed(trial),
        /* With these, every step of the arithmetic changes x, even in FP16. */
        .least_start = operation == OPERATION_ADD       ? -512.0F
                       : operation == OPERATION_CONVERT ? 128.0F
                                                        : 1.0F,
        .real_a = 1 + 1.0 / 1024,
        .real_b = 1.0 / 64,
        .integer_a = 0x9E3779B97F4A7C15U,
        .integer_b = 12345,
    };
    args.first = trial_buffer(trial, bytes);
    args.last = trial_buffer(trial, bytes);
    args.cycles = trial_buffer(trial, sizeof(uint64_t));
    return args;
}

/* `steps` counts a warp's as one. The margin is for the code around the loop. */
static void expect_counters(struct trial *trial, struct point point, double steps)
{
    const double margin = 0.1 * steps;
    const bool is_fp32_arithmetic =
        point.variant <= OPERATION_FLOAT_CONSTANT && point.keys[TYPE] == OPERAND_FP32;
    trial_expect(trial, &counter_instructions, steps,
                 is_fp32_arithmetic ? steps + margin : HUGE_VAL);
    if (is_fp32_arithmetic)
        trial_expect(trial, &counter_fp64_instructions, 0, margin);
    if (point.variant == OPERATION_DOUBLE_CONSTANT)
        trial_expect(trial, &counter_fp64_instructions, steps, HUGE_VAL);
    if (point.variant == OPERATION_FAST_RSQRT)
        trial_expect(trial, &counter_special_instructions, steps, steps + margin);
}

static struct check check_of(double *output, size_t count, const struct chains *chains)
{
    /* The CPU repeats every step of the chains that it compares. */
    const size_t samples = chains->steps > 1 ? 16 : 512;
    return (struct check){.output = output,
                          .count = count,
                          .element = ELEMENT_F64,
                          .reference = chain_reference,
                          .context = chains,
                          .tolerance = chain_tolerance(chains),
                          .samples = samples};
}

static void measure(struct trial *trial, struct point point)
{
    const enum operation operation = point.variant;
    const enum operand operand = (enum operand)point.keys[TYPE];
    const bool fills_sm = point.keys[BOUND] == THROUGHPUT;
    const unsigned threads = fills_sm ? INSTRUCTIONS_RATE_THREADS : WARP_LANES;
    const unsigned chains = fills_sm ? INSTRUCTIONS_RATE_CHAINS : 1;
    if (operand == OPERAND_FP16 && operation != OPERATION_CONVERT)
        trial_need_architecture(trial, 53, "FP16 arithmetic");
    const struct instructions_args args = arguments(trial, operation, chains);
    const struct launch launch = {.kernel = instructions_kernel(operation, operand, chains),
                                  .args = &args,
                                  .blocks = 1,
                                  .threads = threads};
    const uint32_t untimed_steps = 1 + INSTRUCTIONS_UNROLLED(operation) / chains;
    const struct chains first = {&args, operation, operand, 1};
    const struct chains last = {&args, operation, operand, untimed_steps + timed_steps(operation)};
    const size_t count = (size_t)threads * chains;
    const double warp_chains = (double)count / WARP_LANES;
    const double operations_per_step = operation == OPERATION_CONVERT ? 2 : 1;

    expect_counters(trial, point, warp_chains * last.steps);
    const struct estimate cycles = trial_measure(
        trial, &(struct measurement){
                   .timer = TIMER_CYCLES,
                   .launch = &launch,
                   .cycles = args.cycles,
                   .amount = warp_chains * timed_steps(operation) * operations_per_step,
                   .check = check_of(args.first, count, &first),
                   .second_check = check_of(args.last, count, &last),
               });
    if (fills_sm)
        trial_detail(trial, "op_per_cycle", WARP_LANES / cycles.value);
}

static bool applies(struct point point)
{
    return instructions_kernel(point.variant, (enum operand)point.keys[TYPE], 1) != NULL;
}

static struct point control(struct point point)
{
    const bool has_twin = point.variant == OPERATION_DOUBLE_CONSTANT;
    return (struct point){has_twin ? OPERATION_FLOAT_CONSTANT : OPERATION_MULTIPLY_ADD,
                          {OPERAND_FP32, point.keys[BOUND]}};
}

static struct estimate cycles_of(const struct results *results, enum operation operation,
                                 enum operand operand, enum bound bound)
{
    return results_at(results, (struct point){operation, {operand, bound}});
}

static void fit(struct results *results)
{
    static const struct {
        const char *name;
        enum operation operation;
        enum operand operand;
        enum bound bound;
    } prices[] = {
        {"fp32_fma_latency_cycles", OPERATION_MULTIPLY_ADD, OPERAND_FP32, LATENCY},
        {"fp64_fma_latency_cycles", OPERATION_MULTIPLY_ADD, OPERAND_FP64, LATENCY},
        {"int32_multiply_add_latency_cycles", OPERATION_MULTIPLY_ADD, OPERAND_INT32, LATENCY},
        {"special_function_latency_cycles", OPERATION_FAST_RSQRT, OPERAND_FP32, LATENCY},
        {"shuffle_latency_cycles", OPERATION_SHUFFLE, OPERAND_INT32, LATENCY},
        {"special_function_op_per_cycle", OPERATION_FAST_RSQRT, OPERAND_FP32, THROUGHPUT},
        {"conversion_op_per_cycle", OPERATION_CONVERT, OPERAND_FP64, THROUGHPUT},
        {"shuffle_op_per_cycle", OPERATION_SHUFFLE, OPERAND_INT32, THROUGHPUT},
        {"fp32_divide_op_per_cycle", OPERATION_DIVIDE, OPERAND_FP32, THROUGHPUT},
        {"int32_divide_op_per_cycle", OPERATION_DIVIDE, OPERAND_INT32, THROUGHPUT},
    };
    for (size_t i = 0; i < COUNT_OF(prices); i++) {
        const struct estimate cycles =
            cycles_of(results, prices[i].operation, prices[i].operand, prices[i].bound);
        results_add_constant(results, prices[i].name,
                             prices[i].bound == LATENCY
                                 ? estimate_with_loop_overhead(cycles)
                                 : estimate_ratio(estimate_exact(WARP_LANES), cycles));
    }
    const struct point stray = {OPERATION_DOUBLE_CONSTANT, {OPERAND_FP32, THROUGHPUT}};
    results_add_constant(results, "double_constant_slowdown", results_slowdown(results, stray));
}

#define LATENCY_OF(constant, text)                                                                 \
    {                                                                                              \
        .name = (constant), .unit = UNIT_CYCLES, .better = BETTER_LOWER, .kind = KIND_COST,        \
        .description =                                                                             \
            "Latency of " text ", with the timed loop's overhead, which the interval allows for"   \
    }

#define RATE_OF(constant, text)                                                                    \
    {                                                                                              \
        .name = (constant), .unit = UNIT_OP_PER_CYCLE, .better = BETTER_HIGHER, .kind = KIND_COST, \
        .description = text " that one SM finishes in a cycle, counting each lane"                 \
    }

#define CONSTANT_TWINS (ONLY(OPERATION_FLOAT_CONSTANT) | ONLY(OPERATION_DOUBLE_CONSTANT))

const struct experiment instructions_experiment = {
    .name = "instructions",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "How long does each kind of operation take, and how many can an SM finish?",
    .how_to_read = "Latency is what a chain of dependent operations pays for each. Throughput is "
                   "what a warp's operation costs an SM that has plenty of independent work. "
                   "The slowdown is the price in FP32 multiply-adds. The compiler chooses the "
                   "units and the order: a chain that it passes between two units waits longer, "
                   "and a rate falls short where it leaves one chain to the end.",
    .variants =
        {
            [OPERATION_ADD] = {.name = "add", .description = "an addition"},
            [OPERATION_MULTIPLY] = {.name = "multiply", .description = "a multiplication"},
            [OPERATION_MULTIPLY_ADD] = {.name = "multiply-add", .description = "a multiply-add"},
            [OPERATION_FLOAT_CONSTANT] = {.name = "float-constant",
                                          .description = "x * 0.999f + 0.5f, on a float"},
            [OPERATION_DOUBLE_CONSTANT] = {.name = "double-constant",
                                           .description = "x * 0.999 + 0.5f, on a float"},
            [OPERATION_DIVIDE] = {.name = "divide", .description = "a division by a variable"},
            [OPERATION_SQRT] = {.name = "sqrt", .description = "the library's square root"},
            [OPERATION_RSQRT] = {.name = "rsqrt", .description = "the library's reciprocal root"},
            [OPERATION_EXP] = {.name = "exp", .description = "the library's exponential"},
            [OPERATION_SIN] = {.name = "sin", .description = "the library's sine of a small angle"},
            [OPERATION_FAST_DIVIDE] = {.name = "fast-divide",
                                       .description = "a division as under --use_fast_math"},
            [OPERATION_FAST_SQRT] = {.name = "fast-sqrt",
                                     .description = "a square root as under --use_fast_math"},
            [OPERATION_FAST_RSQRT] = {.name = "fast-rsqrt",
                                      .description = "a reciprocal root as under --use_fast_math"},
            [OPERATION_FAST_EXP] = {.name = "fast-exp",
                                    .description = "an exponential as under --use_fast_math"},
            [OPERATION_FAST_SIN] = {.name = "fast-sin",
                                    .description = "a sine as under --use_fast_math"},
            [OPERATION_CONVERT] = {.name = "convert",
                                   .description = "the mean of a conversion from float to the type "
                                                  "and one back"},
            [OPERATION_SHUFFLE] = {.name = "shuffle", .description = "__shfl_sync"},
            [OPERATION_VOTE] = {.name = "vote",
                                .description = "__ballot_sync, with the test of a bit to vote on"},
        },
    .axes =
        {
            {.name = "type",
             .unit = UNIT_TEXT,
             .description =
                 "type of the operands; fp16 arithmetic is on pairs, and integers are unsigned",
             .choices = {[OPERAND_FP16] = "fp16",
                         [OPERAND_FP32] = "fp32",
                         [OPERAND_FP64] = "fp64",
                         [OPERAND_INT32] = "int32",
                         [OPERAND_INT64] = "int64"}},
            {.name = "bound",
             .unit = UNIT_TEXT,
             .description =
                 "latency: one warp with one chain; throughput: 32 warps with eight each",
             .choices = {[LATENCY] = "latency", [THROUGHPUT] = "throughput"}},
        },
    .full = {{.variants = ALL_VARIANTS,
              .values = {"fp16,fp32,fp64,int32,int64", "latency,throughput"}}},
    .quick = {{.variants = ONLY(OPERATION_MULTIPLY_ADD) | ONLY(OPERATION_FAST_RSQRT) |
                           ONLY(OPERATION_SHUFFLE),
               .values = {"fp32,fp64,int32", "latency,throughput"}},
              {.variants = CONSTANT_TWINS | ONLY(OPERATION_DIVIDE),
               .values = {"fp32,int32", "throughput"}},
              {.variants = ONLY(OPERATION_CONVERT), .values = {"fp64", "throughput"}}},
    .counted = {{.variants = CONSTANT_TWINS | ONLY(OPERATION_FAST_RSQRT),
                 .values = {"fp32", "throughput"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "the SM's cycles, divided by the operations of all its warps"},
    .details = {{.name = "op_per_cycle",
                 .unit = UNIT_OP_PER_CYCLE,
                 .description = "operations that the SM finishes in a cycle, counting each lane"}},
    .counters = {&counter_instructions, &counter_special_instructions, &counter_fp64_instructions},
    .constants =
        {
            LATENCY_OF("fp32_fma_latency_cycles", "an FP32 multiply-add"),
            LATENCY_OF("fp64_fma_latency_cycles", "an FP64 multiply-add"),
            LATENCY_OF("int32_multiply_add_latency_cycles", "a 32-bit integer multiply-add"),
            LATENCY_OF("special_function_latency_cycles", "a fast reciprocal root"),
            LATENCY_OF("shuffle_latency_cycles", "a warp shuffle"),
            RATE_OF("special_function_op_per_cycle", "Fast special functions (reciprocal roots)"),
            RATE_OF("conversion_op_per_cycle", "Conversions between float and double"),
            RATE_OF("shuffle_op_per_cycle", "Warp shuffles"),
            RATE_OF("fp32_divide_op_per_cycle", "Exact FP32 divisions"),
            RATE_OF("int32_divide_op_per_cycle", "Divisions of unsigned 32-bit integers"),
            {.name = "double_constant_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown of float multiply-adds whose constant is 0.999, not 0.999f"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.3,
};
