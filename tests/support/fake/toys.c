#include "tests/support/fake/toys.h"

#include "bench/common/counters.h"
#include "harness/core/base/text.h"
#include "harness/suite/experiment.h"

enum { PLAIN, DOUBLED };
enum { PAGEABLE, PINNED };

struct mishap toy_mishap;
double toy_miscount;

static unsigned last_steps;

struct ramp_args {
    struct input in;
    uint32_t *out;
    unsigned variant, steps;
};

static double ramp_reference(size_t index, const void *context)
{
    const struct ramp_args *args = context;
    return (pattern_word(args->in.seed, index) >> 1) + args->steps;
}

static double run_ramp(const void *context)
{
    const struct ramp_args *args = context;
    for (size_t i = 0; i < RAMP_WORDS; i++)
        args->out[i] = ((const uint32_t *)args->in.data)[i] / 2 + args->steps;
    last_steps = args->steps;
    if (toy_mishap.happen && args->variant == PLAIN && args->steps == toy_mishap.steps &&
        toy_mishap.while_counting == fake.counters_opened)
        toy_mishap.happen(args->out);
    return 10 + args->steps * (args->variant == DOUBLED ? 10 : 5);
}

static void measure_ramp(struct trial *trial, struct point point)
{
    static const struct fake_kernel kernel = {run_ramp};
    const size_t bytes = RAMP_WORDS * sizeof(uint32_t);
    struct ramp_args args = {trial_input(trial, bytes, PATTERN_WORDS), NULL, point.variant,
                             (unsigned)point.keys[0]};
    args.out = trial_buffer(trial, bytes);
    trial_detail(trial, "input_seed", args.in.seed);
    trial_expect(trial, &counter_divergent_branches, args.steps, args.steps);
    trial_measure(trial,
                  &(struct measurement){
                      .launch =
                          &(struct launch){
                              .kernel = &kernel, .args = &args, .blocks = 1, .threads = WARP_LANES},
                      .check = {.output = args.out,
                                .count = RAMP_WORDS,
                                .element = ELEMENT_U32,
                                .reference = ramp_reference,
                                .context = &args},
                  });
}

static struct point ramp_control(struct point point)
{
    return (struct point){point.variant, {1}};
}

static double ramp_model(const struct results *results, struct point point, const void *line)
{
    (void)results;
    return point.variant == PLAIN ? line_at(*(const struct line *)line, point.keys[0]) : NO_VALUE;
}

static void fit_ramp(struct results *results)
{
    const struct series plain = results_series(results, (struct point){PLAIN}, 0, 1, RAMP_STEPS);
    const struct line line = fit_line(plain.x, plain.y, plain.count);
    results_add_constant(results, "ramp_step_us", line.slope);
    results_add_constant(results, "ramp_slowdown",
                         results_slowdown(results, (struct point){PLAIN, {RAMP_STEPS}}));
    results_fill_model(results, ramp_model, &line);
}

static const struct experiment ramp = {
    .name = "ramp",
    .bottleneck = BOTTLENECK_DIVERGENCE,
    .question = "What does a step cost, \"really\"?",
    .how_to_read = "A line, with a slope.",
    .variants = {{.name = "plain", .description = "short steps"},
                 {.name = "doubled", .description = "long steps"}},
    .axes = {{.name = "steps",
              .unit = UNIT_COUNT,
              .description = "steps taken",
              .min = 1,
              .max = 1e6,
              .step = 1}},
    .full = {{.variants = ALL_VARIANTS, .values = {"1:8"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"1:8:x2"}}},
    .counted = {{.variants = ONLY(PLAIN), .values = {"1,4,8"}}},
    .result = {.name = "time_us", .unit = UNIT_US, .description = "for the launch"},
    .details = {{.name = "input_seed",
                 .unit = UNIT_COUNT,
                 .description = "of the input's pattern"}},
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {.name = "ramp_step_us",
             .unit = UNIT_US,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "One step"},
            {.name = "ramp_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Eight to one",
             .headline = "eight steps"},
        },
    .control = ramp_control,
    .measure = measure_ramp,
    .fit = fit_ramp,
};

struct upload {
    void *to, *from;
    size_t bytes;
};

static void upload(struct trial *trial, const void *context)
{
    const struct upload *copy = context;
    trial_copy(trial, copy->to, copy->from, copy->bytes, 0);
    trial_wait(trial, 0);
}

static double uploaded(size_t index, const void *context)
{
    (void)context;
    return pattern_word(1, index);
}

static void measure_copy(struct trial *trial, struct point point)
{
    const size_t bytes = (size_t)point.keys[1];
    struct upload copy = {trial_buffer(trial, bytes), NULL, bytes};
    copy.from = point.keys[0] == PINNED ? trial_pinned(trial, bytes) : trial_pageable(trial, bytes);
    trial_fill(trial, copy.from, bytes, PATTERN_WORDS, 1);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_HOST,
                             .work = upload,
                             .context = &copy,
                             .amount = (double)bytes,
                             .peak = 25,
                             .check = {.output = copy.to,
                                       .count = bytes / sizeof(uint32_t),
                                       .element = ELEMENT_U32,
                                       .reference = uploaded},
                         });
}

static void fit_copy(struct results *results)
{
    const struct point largest = {0, {PINNED, 256 * KIB}};
    results_add_ceiling(results, "copy_gb_per_s", results_at(results, largest), 25);
}

static const struct experiment copy = {
    .name = "copy",
    .bottleneck = BOTTLENECK_TRANSFERS,
    .question = "How fast is an upload?",
    .how_to_read = "It levels off.",
    .variants = {{.name = "up", .description = "to the device"}},
    .axes =
        {
            {.name = "memory",
             .unit = UNIT_TEXT,
             .description = "the host's buffer",
             .choices = {"pageable", "pinned"}},
            {.name = "size_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes copied",
             .min = 4,
             .max = 1024 * GIB,
             .step = 4},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"pageable,pinned", "4KiB:256KiB:x4"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"pinned", "4KiB,256KiB"}}},
    .result = {.name = "gb_per_s", .unit = UNIT_GB_PER_S, .description = "bytes a second"},
    .constants = {{.name = "copy_gb_per_s",
                   .unit = UNIT_GB_PER_S,
                   .better = BETTER_HIGHER,
                   .kind = KIND_CEILING,
                   .description = "Large uploads",
                   .headline = "pinned upload",
                   .side = SIDE_HOST}},
    .measure = measure_copy,
    .fit = fit_copy,
};

static double run_flat(const void *cycles)
{
    **(uint64_t *const *)cycles = 1000;
    return 1;
}

static double thousand(size_t index, const void *context)
{
    (void)index, (void)context;
    return 1000;
}

static void measure_flat(struct trial *trial, struct point point)
{
    (void)point;
    static const struct fake_kernel kernel = {run_flat};
    uint64_t *cycles = trial_buffer(trial, sizeof *cycles);
    trial_measure(
        trial,
        &(struct measurement){
            .timer = TIMER_CYCLES,
            .launch =
                &(struct launch){
                    .kernel = &kernel, .args = &cycles, .blocks = 1, .threads = WARP_LANES},
            .cycles = cycles,
            .check = {.output = cycles, .count = 1, .element = ELEMENT_U32, .reference = thousand},
        });
}

static const struct experiment flat = {
    .name = "flat",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "How long is a thousand cycles?",
    .how_to_read = "One point.",
    .variants = {{.name = "only", .description = "the one there is"}},
    .full = {{.variants = ALL_VARIANTS}},
    .quick = {{.variants = ALL_VARIANTS}},
    .result = {.name = "cycles", .unit = UNIT_CYCLES, .description = "of one warp"},
    .measure = measure_flat,
};

static const struct experiment *const toys[] = {&copy, &ramp, &flat};
const struct suite toy_suite = {toys, COUNT_OF(toys)};

static double read_metric(const char *metric)
{
    if (text_equal(metric, counter_divergent_branches.metric))
        return last_steps + toy_miscount;
    return text_equal(metric, counter_active_lanes.metric) ? 240 : 10;
}

void toys_reset(void)
{
    fake_reset();
    fake.read_metric = read_metric;
    toy_mishap = (struct mishap){0};
    toy_miscount = 0;
}
