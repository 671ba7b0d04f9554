#include "tests/fake/toys.h"

#include "harness/base/text.h"
#include "harness/experiment.h"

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
    trial_measure(trial, &(struct measurement){
                             .launch = &(struct launch){&kernel, &args, 1, WARP_LANES},
                             .check = {args.out, RAMP_WORDS, ELEMENT_U32, ramp_reference, &args},
                         });
}

static struct point ramp_control(struct point point)
{
    return (struct point){point.variant, {1}};
}

static double ramp_model(const struct findings *findings, struct point point, const void *line)
{
    (void)findings;
    return point.variant == PLAIN ? line_at(*(const struct line *)line, point.keys[0]) : NO_VALUE;
}

static void fit_ramp(struct findings *findings)
{
    const struct series plain = findings_series(findings, (struct point){PLAIN}, 0, 1, RAMP_STEPS);
    const struct line line = fit_line(plain.x, plain.y, plain.count);
    findings_constant(findings, "ramp_step_us", line.slope);
    findings_constant(findings, "ramp_slowdown",
                      findings_slowdown(findings, (struct point){PLAIN, {RAMP_STEPS}}));
    findings_model(findings, ramp_model, &line);
}

static const struct experiment ramp = {
    .name = "ramp",
    .bottleneck = BOTTLENECK_DIVERGENCE,
    .question = "What does a step cost, \"really\"?",
    .how_to_read = "A line, with a slope.",
    .variants = {{"plain", "short steps"}, {"doubled", "long steps"}},
    .axes = {{"steps", UNIT_COUNT, "steps taken", 1, 1e6, 1}},
    .full = {{ALL_VARIANTS, {"1:8"}}},
    .quick = {{ALL_VARIANTS, {"1:8:x2"}}},
    .counted = {{ONLY(PLAIN), {"1,4,8"}}},
    .result = {"time_us", UNIT_US, "for the launch"},
    .details = {{"input_seed", UNIT_COUNT, "of the input's pattern"}},
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {"ramp_step_us", UNIT_US, BETTER_LOWER, KIND_FIT, "One step"},
            {"ramp_slowdown", UNIT_RATIO, BETTER_LOWER, KIND_COST, "Eight to one", "eight steps"},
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
                             .check = {copy.to, bytes / sizeof(uint32_t), ELEMENT_U32, uploaded},
                         });
}

static void fit_copy(struct findings *findings)
{
    const struct point largest = {0, {PINNED, 256 * KIB}};
    findings_ceiling(findings, "copy_gb_per_s", findings_result(findings, largest), 25);
}

static const struct experiment copy = {
    .name = "copy",
    .bottleneck = BOTTLENECK_TRANSFERS,
    .question = "How fast is an upload?",
    .how_to_read = "It levels off.",
    .variants = {{"up", "to the device"}},
    .axes =
        {
            {"memory", UNIT_TEXT, "the host's buffer", .choices = {"pageable", "pinned"}},
            {"size_bytes", UNIT_BYTES, "bytes copied", 4, 1024 * GIB, 4},
        },
    .full = {{ALL_VARIANTS, {"pageable,pinned", "4KiB:256KiB:x4"}}},
    .quick = {{ALL_VARIANTS, {"pinned", "4KiB,256KiB"}}},
    .result = {"gb_per_s", UNIT_GB_PER_S, "bytes a second"},
    .constants = {{"copy_gb_per_s", UNIT_GB_PER_S, BETTER_HIGHER, KIND_CEILING, "Large uploads",
                   "pinned upload", SIDE_HOST}},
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
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &(struct launch){&kernel, &cycles, 1, WARP_LANES},
                             .cycles = cycles,
                             .check = {cycles, 1, ELEMENT_U32, thousand},
                         });
}

static const struct experiment flat = {
    .name = "flat",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "How long is a thousand cycles?",
    .how_to_read = "One point.",
    .variants = {{"only", "the one there is"}},
    .full = {{ALL_VARIANTS}},
    .quick = {{ALL_VARIANTS}},
    .result = {"cycles", UNIT_CYCLES, "of one warp"},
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
