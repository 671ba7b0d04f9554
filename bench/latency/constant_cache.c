#include "kernels/latency/constant_cache.h"
#include "bench/latency/knees.h"
#include "harness/suite/experiment.h"

enum { CHASE, CONSTANT, GLOBAL };
enum { FOOTPRINT_BYTES, ADDRESSES };
enum { FULL_BLOCK_THREADS = 1024 };
enum { SMALL_RING_BYTES = CONSTANT_SMALL_LINES * CONSTANT_LINE_BYTES, LARGE_RING_BYTES = 8 * KIB };

static const uint32_t ring_lines[CONSTANT_RINGS] = {CONSTANT_RING_LINES};

static double offset_reached(size_t thread, const void *context)
{
    const struct constant_cache_args *args = context;
    const size_t address = thread % WARP_LANES % args->addresses;
    const size_t ring = args->ring + address / CONSTANT_SMALL_LINES;
    const size_t line =
        (address % CONSTANT_SMALL_LINES + (size_t)CONSTANT_PASSES * CONSTANT_STEPS) %
        ring_lines[ring];
    return (double)(line * CONSTANT_LINE_BYTES + ring * sizeof(uint32_t));
}

/* The axis allows only the sizes that the table has. */
static uint32_t ring_of_size(double footprint_bytes)
{
    uint32_t ring = 0;
    while (ring + 1 < CONSTANT_RINGS && ring_lines[ring] * CONSTANT_LINE_BYTES != footprint_bytes)
        ring++;
    return ring;
}

static void measure(struct trial *trial, struct point point)
{
    const bool chase = point.variant == CHASE;
    struct constant_cache_args args = {
        .ring = chase ? ring_of_size(point.keys[FOOTPRINT_BYTES]) : 0,
        .addresses = chase ? 1 : (uint32_t)point.keys[ADDRESSES],
        .cycles = trial_buffer(trial, sizeof *args.cycles),
    };
    args.reached_offsets = trial_buffer(trial, FULL_BLOCK_THREADS * sizeof *args.reached_offsets);
    const struct launch launch = {.kernel = constant_cache_kernel(point.variant == GLOBAL),
                                  .args = &args,
                                  .blocks = 1,
                                  .threads = chase ? WARP_LANES : FULL_BLOCK_THREADS};
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .cycles = args.cycles,
                             .amount = (double)CONSTANT_STEPS * launch.threads / WARP_LANES,
                             .check = {.output = args.reached_offsets,
                                       .count = launch.threads,
                                       .element = ELEMENT_U32,
                                       .reference = offset_reached,
                                       .context = &args},
                         });
}

static struct point control(struct point point)
{
    return (struct point){point.variant, {SMALL_RING_BYTES, 1}};
}

static void fit(struct results *results)
{
    const struct series curve =
        results_series(results, (struct point){CHASE}, FOOTPRINT_BYTES, 0, HUGE_VAL);
    results_add_constant(results, "constant_latency_cycles",
                         results_at(results, (struct point){CHASE, {SMALL_RING_BYTES}}));
    const struct estimate size = knee_of_step(curve, 0);
    results_add_constant(results, "constant_cache_size_bytes", size);
    if (2 * size.value <= LARGE_RING_BYTES)
        results_add_constant(results, "constant_miss_latency_cycles",
                             results_at(results, (struct point){CHASE, {LARGE_RING_BYTES}}));
    results_add_constant(
        results, "constant_32_addresses_slowdown",
        results_slowdown(results, (struct point){CONSTANT, {[ADDRESSES] = WARP_LANES}}));
}

#define RING_SIZES "512:3072:512,4KiB,8KiB:64KiB:8KiB"

const struct experiment constant_cache_experiment = {
    .name = "constant-cache",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "How large is the constant cache, and what does it cost when lanes differ?",
    .how_to_read = "A chase gets slower where its ring outgrows a cache. Constant memory serves a "
                   "warp one address at a time, so a load costs in proportion to the different "
                   "addresses among its lanes. L1 serves many at once, which makes global memory "
                   "the better place for a table that each lane indexes for itself.",
    .variants =
        {
            {.name = "chase",
             .description = "one warp follows a ring in constant memory, all lanes together",
             .without_axes = ONLY(ADDRESSES)},
            {.name = "constant",
             .description = "32 warps read a table of 1 KiB in constant memory",
             .without_axes = ONLY(FOOTPRINT_BYTES)},
            {.name = "global",
             .description = "32 warps read a table of 1 KiB in global memory, through L1",
             .without_axes = ONLY(FOOTPRINT_BYTES)},
        },
    .axes =
        {
            {.name = "footprint_bytes",
             .unit = UNIT_BYTES,
             .description = "size of the ring, at 64 bytes a node",
             .allowed = RING_SIZES},
            {.name = "addresses",
             .unit = UNIT_COUNT,
             .description = "different words that the lanes of a warp read at once",
             .min = 1,
             .max = WARP_LANES,
             .step = 1},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {RING_SIZES, "1:32:x2"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"512:3072:512,4KiB,8KiB", "1,32"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "the SM's time for one warp's load"},
    .constants =
        {
            {.name = "constant_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Latency of an indexed load that hits in the first constant cache"},
            {.name = "constant_miss_latency_cycles",
             .unit = UNIT_CYCLES,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Latency of an indexed load that misses the first constant cache, in a "
                            "ring of 8 KiB",
             /* The second cache serves a group of SMs, at a distance that differs between chips. */
             .spread_pct = 20},
            {.name = "constant_cache_size_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Largest ring that the first constant cache holds. Low and high are "
                            "footprints of the sweep"},
            {.name = "constant_32_addresses_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Slowdown of loads from constant memory when every lane reads another "
                            "word, against one word for all"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.3,
};
