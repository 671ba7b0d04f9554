#include "kernels/transfers/transfer.h"
#include "harness/suite/experiment.h"

enum { TO_DEVICE, TO_HOST, BOTH, ON_DEVICE, VARIANTS };
enum { MEMORY, SIZE_BYTES };
enum { PAGEABLE, PINNED, MAPPED, MEMORIES };

struct transfer {
    struct transfer_args legs[2];
    unsigned leg_count;
    /* Of the copying kernel; 0 where the copy engines do it. */
    size_t blocks;
};

static void copy_and_wait(struct trial *trial, const void *context)
{
    const struct transfer *transfer = context;
    for (unsigned stream = 0; stream < transfer->leg_count; stream++) {
        const struct transfer_args *leg = &transfer->legs[stream];
        if (transfer->blocks > 0)
            trial_launch(trial, &(struct launch){.kernel = transfer_kernel(),
                                                 .args = leg,
                                                 .blocks = transfer->blocks,
                                                 .threads = TRANSFER_THREADS,
                                                 .stream = stream});
        else
            trial_copy(trial, leg->to, leg->from, leg->words * sizeof(uint32_t), stream);
    }
    for (unsigned stream = 0; stream < transfer->leg_count; stream++)
        trial_wait(trial, stream);
}

static void *host_buffer(struct trial *trial, struct point point, size_t bytes)
{
    return point.keys[MEMORY] == PAGEABLE ? trial_pageable(trial, bytes)
                                          : trial_pinned(trial, bytes);
}

/* One block an SM keeps the bus full, and leaves room for the other direction's kernel. */
static size_t mapped_blocks(struct trial *trial, size_t bytes)
{
    const struct card *card = trial_card(trial);
    if (!card->maps_host_memory)
        trial_skip(trial, "this card cannot map host memory");
    /* The slowest link in use, PCIe 2 x4, moves some 1500 bytes in a microsecond. */
    if (card->watchdog)
        trial_limit_launch(trial, (double)bytes / 1500);
    const size_t needed = bytes / 16 / TRANSFER_THREADS + 1;
    return needed < card->sm_count ? needed : card->sm_count;
}

static void measure(struct trial *trial, struct point point)
{
    const size_t words =
        (size_t)point.keys[SIZE_BYTES] / sizeof(uint32_t) / (point.variant == BOTH ? 2 : 1);
    const size_t bytes = words * sizeof(uint32_t);
    struct transfer transfer = {.blocks =
                                    point.keys[MEMORY] == MAPPED ? mapped_blocks(trial, bytes) : 0};
    const struct input in = trial_input(trial, bytes, PATTERN_WORDS);
    if (point.variant == TO_DEVICE || point.variant == BOTH) {
        void *source = host_buffer(trial, point, bytes);
        trial_copy(trial, source, in.data, bytes, 0);
        trial_wait(trial, 0);
        transfer.legs[transfer.leg_count++] =
            (struct transfer_args){trial_buffer(trial, bytes), source, words};
    }
    if (point.variant != TO_DEVICE) {
        void *target = point.variant == ON_DEVICE ? trial_buffer(trial, bytes)
                                                  : host_buffer(trial, point, bytes);
        transfer.legs[transfer.leg_count++] = (struct transfer_args){target, in.data, words};
    }
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_HOST,
                             .work = copy_and_wait,
                             .context = &transfer,
                             .amount = point.keys[SIZE_BYTES],
                             .check = {.output = transfer.legs[0].to,
                                       .count = words,
                                       .element = ELEMENT_U32,
                                       .reference = copied_word,
                                       .context = &in.seed},
                             .second_check = {.output = transfer.legs[1].to,
                                              .count = words,
                                              .element = ELEMENT_U32,
                                              .reference = copied_word,
                                              .context = &in.seed},
                         });
}

static bool applies(struct point point)
{
    return point.variant != BOTH || fmod(point.keys[SIZE_BYTES], 8) == 0;
}

static struct point control(struct point point)
{
    point.keys[MEMORY] = PINNED;
    return point;
}

/* time = latency + size / bandwidth */
struct link {
    struct estimate latency_us, gb_per_s;
};

/* Smaller copies stay in the CPU's cache if pageable, and partly in L2 if within the device. Pinned
 * ones do not, and more sizes outvote a moment in which the host is busy. */
static double least_uncached_bytes(const struct card *card, unsigned variant, unsigned memory)
{
    if (variant == ON_DEVICE)
        return fmax(64 * MIB, 2 * (double)card->l2_bytes);
    return (double)(memory == PAGEABLE ? 64 * MIB : 16 * MIB);
}

/* Each end of the ladder decides its own term: least squares would see the largest size alone. */
static struct link fit_link(struct results *results, unsigned variant, unsigned memory)
{
    const struct point like = {variant, {memory}};
    const struct series small = results_series(results, like, SIZE_BYTES, 0, KIB);
    for (size_t i = 0; i < small.count; i++)
        small.y[i] = small.x[i] / small.y[i] / 1e3;
    const struct estimate latency_us = median_of(small.y, small.count);
    const double least_bytes = least_uncached_bytes(results_card(results), variant, memory);
    const struct series large = results_series(results, like, SIZE_BYTES, least_bytes, HUGE_VAL);
    for (size_t i = 0; i < large.count; i++) {
        const double copy_ns = large.x[i] / large.y[i], latency_ns = latency_us.value * 1e3;
        /* Beside another process a tiny copy can wait longer than a large one takes. */
        if (latency_ns > copy_ns / 2)
            return (struct link){latency_us, NO_ESTIMATE};
        large.y[i] = large.x[i] / (copy_ns - latency_ns);
    }
    if (large.count != 1)
        return (struct link){latency_us, median_of(large.y, large.count)};
    /* A lone size has no spread among sizes, but is as uncertain as its samples. */
    const struct estimate rate = results_at(results, large.points[0]);
    return (struct link){latency_us, estimate_scale(rate, large.y[0] / rate.value)};
}

static double model(const struct results *results, struct point point, const void *links)
{
    (void)results;
    const unsigned memory = point.variant == ON_DEVICE ? PINNED : (unsigned)point.keys[MEMORY];
    const struct link link = ((const struct link *)links)[point.variant * MEMORIES + memory];
    const double bytes = point.keys[SIZE_BYTES];
    return bytes / (link.latency_us.value * 1e3 + bytes / link.gb_per_s.value);
}

static void write_pageable(struct results *results, const char *name, unsigned variant,
                           size_t bytes)
{
    results_add_constant(results, name,
                         results_at(results, (struct point){variant, {PAGEABLE, (double)bytes}}));
}

static void fit(struct results *results)
{
    struct link links[VARIANTS * MEMORIES];
    for (unsigned i = 0; i < COUNT_OF(links); i++)
        links[i] = fit_link(results, i / MEMORIES, i % MEMORIES);
    const struct link *up = &links[(size_t)TO_DEVICE * MEMORIES],
                      *down = &links[(size_t)TO_HOST * MEMORIES];
    results_add_constant(results, "pinned_h2d_gb_per_s", up[PINNED].gb_per_s);
    results_add_constant(results, "pinned_d2h_gb_per_s", down[PINNED].gb_per_s);
    results_add_constant(results, "pinned_both_gb_per_s", links[BOTH * MEMORIES + PINNED].gb_per_s);
    results_add_constant(results, "pageable_h2d_gb_per_s", up[PAGEABLE].gb_per_s);
    results_add_constant(results, "pageable_d2h_gb_per_s", down[PAGEABLE].gb_per_s);
    write_pageable(results, "pageable_h2d_256kib_gb_per_s", TO_DEVICE, 256 * KIB);
    write_pageable(results, "pageable_h2d_4mib_gb_per_s", TO_DEVICE, 4 * MIB);
    write_pageable(results, "pageable_d2h_256kib_gb_per_s", TO_HOST, 256 * KIB);
    write_pageable(results, "pageable_d2h_4mib_gb_per_s", TO_HOST, 4 * MIB);
    results_add_constant(results, "copy_latency_us", up[PINNED].latency_us);
    const struct estimate within = links[ON_DEVICE * MEMORIES + PINNED].gb_per_s,
                          pageable = up[PAGEABLE].gb_per_s;
    results_add_fitted_ratio(results, "bus_slowdown", estimate_ratio(within, pageable),
                             within.value);
    results_add_fitted_ratio(results, "pinned_speedup",
                             estimate_ratio(up[PINNED].gb_per_s, pageable), pageable.value);
    results_fill_model(results, model, links);
}

#define PAGEABLE_RATE(name_, description_)                                                         \
    {                                                                                              \
        .name = (name_), .unit = UNIT_GB_PER_S, .better = BETTER_HIGHER, .kind = KIND_COST,        \
        .description = (description_), .side = SIDE_HOST                                           \
    }

const struct experiment transfer_experiment = {
    .name = "transfer",
    .bottleneck = BOTTLENECK_TRANSFERS,
    .question = "What does it cost to move data to the card and back?",
    .how_to_read =
        "A copy takes a fixed latency plus its size over the link's bandwidth, so small "
        "copies get a tiny part of it. Pageable memory goes through a staging buffer at the "
        "speed of one CPU core; pinned memory goes straight over the bus. Times are the "
        "host's, from the call until the data has arrived.",
    .variants =
        {
            {.name = "h2d", .description = "host to device"},
            {.name = "d2h", .description = "device to host"},
            {.name = "both", .description = "half of the size each way, at once"},
            {.name = "d2d",
             .description = "within the device; each byte counts once",
             .without_axes = ONLY(MEMORY)},
        },
    .axes =
        {
            {.name = "memory",
             .unit = UNIT_TEXT,
             .description = "the host's buffer; mapped is pinned, and copied by a kernel",
             .choices = {"pageable", "pinned", "mapped"}},
            {.name = "size_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes copied",
             .min = 4,
             .max = GIB,
             .step = 4},
        },
    /* The pageable rate is level from 64 MiB on, and copies of 1 GiB would add over a second. */
    .full = {{.variants = ALL_VARIANTS & ~ONLY(ON_DEVICE),
              .values = {"pageable", "4:256MiB:x4,8KiB:128MiB:x4"}},
             {.variants = ALL_VARIANTS, .values = {"pinned,mapped", "4:1GiB:x4,8KiB:32MiB:x4"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"pageable,pinned,mapped", "4:64MiB:x16"}},
              {.variants = ONLY(ON_DEVICE), .values = {NULL, "256MiB,1GiB"}}},
    .result = {.name = "gb_per_s", .unit = UNIT_GB_PER_S, .description = "bytes copied a second"},
    .constants =
        {
            {.name = "pinned_h2d_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Large copies to the device from pinned memory",
             .headline = "pinned copy to the device",
             .side = SIDE_HOST},
            {.name = "pinned_d2h_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Large copies to pinned host memory",
             .headline = "pinned copy to the host",
             .side = SIDE_HOST},
            {.name = "pinned_both_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "Large pinned copies both ways at once, summed",
             .side = SIDE_HOST,
             /* The host's memory gives out before the link does. */
             .subject = SUBJECT_HOST},
            {.name = "pageable_h2d_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_COST,
             .description = "Large copies to the device from pageable memory",
             .side = SIDE_HOST},
            {.name = "pageable_d2h_gb_per_s",
             .unit = UNIT_GB_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_COST,
             .description = "Large copies to pageable host memory",
             .side = SIDE_HOST},
            PAGEABLE_RATE("pageable_h2d_256kib_gb_per_s",
                          "A copy of 256 KiB to the device from pageable memory"),
            PAGEABLE_RATE("pageable_h2d_4mib_gb_per_s",
                          "A copy of 4 MiB to the device from pageable memory"),
            PAGEABLE_RATE("pageable_d2h_256kib_gb_per_s",
                          "A copy of 256 KiB to pageable host memory"),
            PAGEABLE_RATE("pageable_d2h_4mib_gb_per_s", "A copy of 4 MiB to pageable host memory"),
            {.name = "copy_latency_us",
             .unit = UNIT_US,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "A pinned copy of up to 1 KiB to the device, and the wait for it",
             .side = SIDE_HOST},
            {.name = "bus_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_COST,
             .description = "Slowdown of a pageable upload against a copy within the card",
             .headline = "pageable upload vs card copy",
             .side = SIDE_HOST},
            {.name = "pinned_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_CURE,
             .description = "Gain in large uploads from pinning the host's buffer",
             .headline = "pinned memory",
             .side = SIDE_HOST},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 8,
};
