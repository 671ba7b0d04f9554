#include "kernels/registers.h"
#include "harness/experiment.h"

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
    const struct launch launch = {kernel_for(registers, style), &args, blocks, REGISTERS_THREADS};

    const struct launch_facts facts = trial_facts(trial, &launch);
    const double threads = (double)facts.resident_blocks * REGISTERS_THREADS;
    const double occupancy_pct = 100 * threads / card->max_threads_per_sm;
    trial_detail(trial, "driver_registers", facts.registers);
    trial_detail(trial, "resident_warps", threads / WARP_LANES);
    trial_detail(trial, "local_bytes", (double)facts.local_bytes);
    trial_expect(trial, &counter_occupancy_pct, occupancy_pct * 0.7, occupancy_pct * 1.02);
    trial_expect(trial, &counter_spill_sectors, style == REGISTERS_SPILL,
                 style == REGISTERS_SPILL ? HUGE_VAL : 0);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = 2.0 * (double)(words * sizeof(uint32_t)),
                             .peak = card_peak_gb_per_s(card),
                             .check = {args.out, words, ELEMENT_U32, copied_word, &in.seed},
                         });
}

static struct point control(struct point point)
{
    return (struct point){point.variant == REGISTERS_SPILL ? REGISTERS_IN_FLIGHT : point.variant,
                          {FEWEST}};
}

/* Little's law: a warp waits a fixed latency, and longer the more warps queue with it. So the time
 * for a byte is a straight line in one over the resident warps. */
static double model(const struct findings *findings, struct point point, const void *lines)
{
    if (point.variant == REGISTERS_SPILL)
        return NO_VALUE;
    const double warps = findings_detail(findings, point, "resident_warps");
    return 1 / line_at(((const struct line *)lines)[point.variant], 1 / warps);
}

static struct line fit_queue(struct findings *findings, enum registers_style style)
{
    const struct series series =
        findings_series(findings, (struct point){style}, REGISTERS, FEWEST, MOST);
    for (size_t i = 0; i < series.count; i++) {
        series.x[i] = 1 / findings_detail(findings, series.points[i], "resident_warps");
        series.y[i] = 1 / series.y[i];
    }
    return fit_line(series.x, series.y, series.count);
}

static void fit(struct findings *findings)
{
    const struct point greediest = {REGISTERS_PLAIN, {MOST}}, cured = {REGISTERS_IN_FLIGHT, {MOST}};
    findings_constant(findings, "registers_max_slowdown", findings_slowdown(findings, greediest));
    findings_constant(
        findings, "registers_cure_speedup",
        estimate_ratio(findings_result(findings, cured), findings_result(findings, greediest)));
    findings_constant(findings, "spill_slowdown",
                      findings_slowdown(findings, (struct point){REGISTERS_SPILL, {FEWEST}}));
    const struct line lines[] = {fit_queue(findings, REGISTERS_PLAIN),
                                 fit_queue(findings, REGISTERS_IN_FLIGHT)};
    findings_model(findings, model, lines);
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
            [REGISTERS_PLAIN] = {"plain", "a copy with one load in flight a thread"},
            [REGISTERS_IN_FLIGHT] = {"in-flight", "the same with eight loads in flight"},
            [REGISTERS_SPILL] = {"spill",
                                 "the same with twice as many words held as there are registers"},
        },
    .axes = {{"registers", UNIT_COUNT, "registers a thread", .allowed = ALL_COUNTS}},
    .full = {{ALL_VARIANTS, {ALL_COUNTS}}},
    .quick = {{ALL_VARIANTS, {"32,64,128,255"}}},
    .counted = {{ONLY(REGISTERS_PLAIN), {"32,64,128,255"}}, {ALL_VARIANTS, {"32,255"}}},
    .result = {"gb_per_s", UNIT_GB_PER_S, "bytes read and written a second, spills not counted"},
    .details =
        {
            {"driver_registers", UNIT_COUNT, "registers a thread, as the driver reports them"},
            {"resident_warps", UNIT_COUNT, "warps that an SM holds at once"},
            {"local_bytes", UNIT_BYTES, "local memory a thread"},
        },
    .counters = {&counter_occupancy_pct, &counter_spill_sectors},
    .constants =
        {
            {"registers_max_slowdown", UNIT_RATIO, BETTER_LOWER, KIND_COST,
             "Bandwidth lost by a copy at 255 registers against 32", "255 registers a thread"},
            {"registers_cure_speedup", UNIT_RATIO, BETTER_HIGHER, KIND_CURE,
             "Gain from eight loads in flight, at 255 registers", "eight loads in flight"},
            {"spill_slowdown", UNIT_RATIO, BETTER_LOWER, KIND_COST,
             "Bandwidth lost by spilling, at 32 registers"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.5,
};
