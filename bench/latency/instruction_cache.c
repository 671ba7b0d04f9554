#include "kernels/latency/instruction_cache.h"
#include "bench/latency/knees.h"
#include "harness/suite/experiment.h"

enum { LOOP };
enum { WARPS, CODE_BYTES };
enum { SHORT_LOOP_BYTES = 8 * KIB, LONGEST_LOOP_BYTES = CODE_SEGMENTS * CODE_SEGMENT_BYTES };
/* The timed laps of a launch have about so many segments together. */
enum { TIMED_SEGMENTS = 4 * CODE_SEGMENTS };

struct laps {
    struct instruction_cache_args args;
    unsigned architecture;
};

static double count_reached(size_t thread, const void *context)
{
    const struct laps *laps = context;
    const double at_start = CODE_CHAINS * ((double)thread + (CODE_CHAINS - 1) / 2.0);
    return at_start + (double)(CODE_WARMING_LAPS + laps->args.laps) * laps->args.segments *
                          segment_multiply_adds(laps->architecture);
}

static void measure(struct trial *trial, struct point point)
{
    const unsigned threads = (unsigned)point.keys[WARPS] * WARP_LANES;
    struct laps laps = {.architecture = trial_card(trial)->code_architecture};
    struct instruction_cache_args *args = &laps.args;
    args->segments = (uint32_t)(point.keys[CODE_BYTES] / CODE_SEGMENT_BYTES);
    args->laps = TIMED_SEGMENTS / args->segments;
    args->factor = 1;
    args->cycles = trial_buffer(trial, sizeof *args->cycles);
    args->counts = trial_buffer(trial, threads * sizeof *args->counts);
    const struct launch launch = {
        .kernel = instruction_cache_kernel(), .args = args, .blocks = 1, .threads = threads};
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = args->cycles,
                             .amount = point.keys[WARPS] * args->laps * args->segments *
                                       segment_instructions(laps.architecture),
                             .check = {.output = args->counts,
                                       .count = threads,
                                       .element = ELEMENT_F32,
                                       .reference = count_reached,
                                       .context = &laps},
                         });
}

static struct point control(struct point point)
{
    point.keys[CODE_BYTES] = SHORT_LOOP_BYTES;
    return point;
}

static void fit(struct results *results)
{
    const struct point longest = {LOOP, {1, LONGEST_LOOP_BYTES}};
    const struct series curve = results_series(results, longest, CODE_BYTES, 0, HUGE_VAL);
    results_add_constant(results, "instruction_cache_size_bytes", knee_of_step(curve, 0));
    results_add_constant(results, "instruction_cache_second_size_bytes", knee_of_step(curve, 1));
    results_add_constant(results, "long_loop_slowdown", results_slowdown(results, longest));
}

#define LOOP_SIZES "4KiB:16KiB:4KiB,24KiB:48KiB:8KiB,64KiB:192KiB:32KiB"

const struct experiment instruction_cache_experiment = {
    .name = "instruction-cache",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "How long may a loop be before its instructions come late?",
    .how_to_read = "Each step is where the loop outgrows an instruction cache, as it may by "
                   "unrolling or inlining. One warp pays for every late instruction. Many warps "
                   "that run the same code share each fetch, and lose much less.",
    .variants = {{.name = "loop",
                  .description = "one block runs a loop of independent multiply-adds"}},
    .axes =
        {
            {.name = "warps",
             .unit = UNIT_COUNT,
             .description = "warps in the block",
             .min = 1,
             .max = 32,
             .step = 1},
            {.name = "code_bytes",
             .unit = UNIT_BYTES,
             .description = "machine code that one lap of the loop runs",
             .min = CODE_SEGMENT_BYTES,
             .max = LONGEST_LOOP_BYTES,
             .step = CODE_SEGMENT_BYTES},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"1,16", LOOP_SIZES}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"1", LOOP_SIZES}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "the SM's time for one warp's instruction"},
    .constants =
        {
            {.name = "instruction_cache_size_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Longest loop that fits the first instruction cache whose misses show. "
                            "Low and high are sizes of the sweep"},
            {.name = "instruction_cache_second_size_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Longest loop that fits the second instruction cache whose misses "
                            "show. Low and high are sizes of the sweep"},
            {.name = "long_loop_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Slowdown of one warp in a loop of 192 KiB, against one of 8 KiB"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.15,
};
