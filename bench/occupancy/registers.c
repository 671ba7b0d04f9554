#include "kernels/occupancy/registers.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { REGISTERS };
enum { FEWEST = 32, MOST = 255 };

#define AS_TEXT(count) "," #count
#define AS_ENTRY(count) {count, registers_kernel_##count},
/* From its second character, to drop the first comma. */
#define ALL_COUNTS (&REGISTER_COUNTS(AS_TEXT)[1])

static const void *kernel_for(unsigned registers, enum registers_style style)
{
    static const struct {
        unsigned registers;
        const void *(*getter)(enum registers_style style);
    } builds[] = {REGISTER_COUNTS(AS_ENTRY)};
    for (size_t i = 0; i < COUNT_OF(builds); i++)
        if (builds[i].registers == registers)
            return builds[i].getter(style);
    return NULL;
}

static void measure(struct trial *trial, struct point point)
{
    const struct card *card = trial_card(trial);
    const enum registers_style style = point.variant;
    const unsigned registers = (unsigned)point.keys[REGISTERS];
    const size_t bytes = trial_dram_bytes(trial, 2, 10);
    const size_t block_words =
        (size_t)REGISTERS_THREADS * registers_words_per_thread(style, registers);
    const size_t blocks = bytes / sizeof(uint32_t) / block_words, words = blocks * block_words;
    const struct input in = trial_input(trial, bytes, PATTERN_WORDS);
    const struct registers_args args = {in.data, trial_buffer(trial, bytes)};
    const struct launch launch = {.kernel = kernel_for(registers, style),
                                  .args = &args,
                                  .blocks = blocks,
                                  .threads = REGISTERS_THREADS};

    const struct launch_resources resources = trial_resources(trial, &launch);
    const double threads = (double)resources.resident_blocks * REGISTERS_THREADS;
    const double occupancy_pct = 100 * threads / card->max_threads_per_sm;
    trial_detail(trial, "driver_registers", resources.registers);
    trial_detail(trial, "resident_warps", threads / WARP_LANES);
    trial_detail(trial, "local_bytes", (double)resources.local_bytes);
    trial_expect(trial, &counter_occupancy_pct, occupancy_pct * 0.7, occupancy_pct * 1.02);
    trial_expect(trial, &counter_spill_sectors, style == REGISTERS_SPILL,
                 style == REGISTERS_SPILL ? HUGE_VAL : 0);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = 2.0 * (double)(words * sizeof(uint32_t)),
                             .peak = card_peak_gb_per_s(card),
                             .check = {.output = args.out,
                                       .count = words,
                                       .element = ELEMENT_U32,
                                       .reference = copied_word,
                                       .context = &in.seed},
                         });
}

static struct point control(struct point point)
{
    return (struct point){point.variant == REGISTERS_SPILL ? REGISTERS_IN_FLIGHT : point.variant,
                          {FEWEST}};
}

/* Little's law: a warp waits a fixed latency, and longer the more warps queue with it. So the time
 * for a byte is a straight line in one over the resident warps. */
static double model(const struct results *results, struct point point, const void *lines)
{
    if (point.variant == REGISTERS_SPILL)
        return NO_VALUE;
    const double warps = results_detail(results, point, "resident_warps");
    return 1 / line_at(((const struct line *)lines)[point.variant], 1 / warps);
}

static struct line fit_queue(struct results *results, enum registers_style style)
{
    const struct series series =
        results_series(results, (struct point){style}, REGISTERS, FEWEST, MOST);
    for (size_t i = 0; i < series.count; i++) {
        series.x[i] = 1 / results_detail(results, series.points[i], "resident_warps");
        series.y[i] = 1 / series.y[i];
    }
    return fit_line(series.x, series.y, series.count);
}

static void fit(struct results *results)
{
    const struct point greediest = {REGISTERS_PLAIN, {MOST}}, cured = {REGISTERS_IN_FLIGHT, {MOST}};
    results_add_constant(results, "registers_max_slowdown", results_slowdown(results, greediest));
    results_add_constant(
        results, "registers_cure_speedup",
        estimate_ratio(results_at(results, cured), results_at(results, greediest)));
    results_add_constant(results, "spill_slowdown",
                         results_slowdown(results, (struct point){REGISTERS_SPILL, {FEWEST}}));
    const struct line lines[] = {fit_queue(results, REGISTERS_PLAIN),
                                 fit_queue(results, REGISTERS_IN_FLIGHT)};
    results_fill_model(results, model, lines);
}

const struct experiment registers_experiment = {
    .name = "registers",
    .bottleneck = BOTTLENECK_OCCUPANCY,
    .question = "What does a memory-bound kernel lose as it takes more registers?",
    .how_to_read =
        "More registers a thread leave room for fewer warps, and so for fewer loads in "
        "flight: the plain copy slows in steps, as Little's law predicts. Several loads in "
        "flight in each thread win most of it back at the same occupancy. Spilling costs "
        "most where many warps share the caches that hold the spills.",
    .variants =
        {
            [REGISTERS_PLAIN] = {.name = "plain",
                                 .description = "a copy with one load in flight a thread"},
            [REGISTERS_IN_FLIGHT] = {.name = "in-flight",
                                     .description = "a copy with eight loads in flight a thread"},
            [REGISTERS_SPILL] =
                {.name = "spill",
                 .description =
                     "a copy whose threads hold twice as many words as they have registers"},
        },
    .axes = {{.name = "registers",
              .unit = UNIT_COUNT,
              .description = "registers a thread",
              .allowed = ALL_COUNTS}},
    .full = {{.variants = ALL_VARIANTS, .values = {ALL_COUNTS}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"32,64,128,255"}}},
    .counted = {{.variants = ONLY(REGISTERS_PLAIN), .values = {"32,64,128,255"}},
                {.variants = ALL_VARIANTS, .values = {"32,255"}}},
    .result = {.name = "gb_per_s",
               .unit = UNIT_GB_PER_S,
               .description = "bytes read and written a second, spills not counted"},
    .details =
        {
            {.name = "driver_registers",
             .unit = UNIT_COUNT,
             .description = "registers a thread, as the driver reports them"},
            {.name = "resident_warps",
             .unit = UNIT_COUNT,
             .description = "warps that an SM holds at once"},
            {.name = "local_bytes", .unit = UNIT_BYTES, .description = "local memory a thread"},
        },
    .counters = {&counter_occupancy_pct, &counter_spill_sectors},
    .constants =
        {
            {.name = "registers_max_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Bandwidth lost by a copy at 255 registers against 32",
             .headline = "255 registers a thread"},
            {.name = "registers_cure_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain in a copy from eight loads in flight a thread, at 255 registers",
             .headline = "eight loads in flight"},
            {.name = "spill_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Bandwidth lost by a copy that spills, at 32 registers"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.5,
};
