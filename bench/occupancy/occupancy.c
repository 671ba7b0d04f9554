#include "kernels/occupancy/occupancy.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { SHARED, BLOCK_SIZE };
enum { LOAD_BYTES, SHARED_BYTES, THREADS };
enum { NARROW = 4, WIDE = 16, MOST_SHARED_BYTES = 1024 * 1024 };
/* Small blocks, so that resident warps follow the shared memory in fine steps. */
enum { SMALL_BLOCK = 128 };

/* The share of the best rate that counts as saturation. The last of it comes too slowly to place.
 */
static const double SATURATED = 0.9;

static void measure(struct trial *trial, struct point point)
{
    const struct card *card = trial_card(trial);
    const unsigned load_bytes = (unsigned)point.keys[LOAD_BYTES];
    const unsigned threads = point.variant == SHARED ? SMALL_BLOCK : (unsigned)point.keys[THREADS];
    /* Narrow loads on few warps are so slow that they get half as much to copy. */
    const size_t bytes = trial_dram_bytes(trial, 2, load_bytes == NARROW ? 5 : 10);
    const size_t block_bytes = (size_t)threads * OCCUPANCY_BYTES_PER_THREAD;
    const size_t blocks = bytes / block_bytes, words = blocks * block_bytes / sizeof(uint32_t);
    const struct input in = trial_input(trial, bytes, PATTERN_WORDS);
    const struct occupancy_args args = {in.data, trial_buffer(trial, bytes)};
    const struct launch launch = {
        .kernel = occupancy_kernel(load_bytes),
        .args = &args,
        .blocks = blocks,
        .threads = threads,
        .shared_bytes = point.variant == SHARED ? (size_t)point.keys[SHARED_BYTES] : 0};

    const double resident_blocks = trial_resources(trial, &launch).resident_blocks;
    const double occupancy_pct = 100 * resident_blocks * threads / card->max_threads_per_sm;
    trial_detail(trial, "resident_blocks", resident_blocks);
    trial_detail(trial, "resident_warps", resident_blocks * threads / WARP_LANES);
    trial_expect(trial, &counter_occupancy_pct, occupancy_pct * 0.7, occupancy_pct * 1.02);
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
    return (struct point){SHARED, {point.keys[LOAD_BYTES], 0}};
}

/* From the leanest kernel to the greediest that the card can run, with resident warps as x. */
static struct series by_shared_memory(struct results *results, double load_bytes)
{
    const struct series series = results_series(results, (struct point){SHARED, {load_bytes}},
                                                SHARED_BYTES, 0, MOST_SHARED_BYTES);
    for (size_t i = 0; i < series.count; i++)
        series.x[i] = results_detail(results, series.points[i], "resident_warps");
    return series;
}

static size_t fastest(struct series series)
{
    size_t best = 0;
    for (size_t i = 1; i < series.count; i++)
        best = series.y[i] > series.y[best] ? i : best;
    return best;
}

/* Between two measured points, along Little's law: time is straight in one over the warps. */
static double warps_at(double rate, double few, double slow, double many, double fast)
{
    const double part = (1 / rate - 1 / slow) / (1 / fast - 1 / slow);
    return 1 / (1 / few + part * (1 / many - 1 / few));
}

static struct estimate warps_to_saturate(const struct results *results, struct series series)
{
    if (series.count == 0)
        return NO_ESTIMATE;
    const struct estimate goal =
        estimate_scale(results_at(results, series.points[fastest(series)]), SATURATED);
    size_t enough = series.count - 1;
    while (enough > 0 && series.y[enough] < goal.value)
        enough--;
    /* Even the greediest kernel saturates DRAM, so all that is known is a bound. */
    if (enough == series.count - 1)
        return (struct estimate){series.x[enough], 1, series.x[enough]};
    const double few = series.x[enough + 1], many = series.x[enough];
    const struct estimate slow = results_at(results, series.points[enough + 1]);
    const struct estimate fast = results_at(results, series.points[enough]);
    return (struct estimate){
        warps_at(goal.value, few, slow.value, many, fast.value),
        goal.low > slow.high ? warps_at(goal.low, few, slow.high, many, fast.high) : few,
        goal.high < fast.low ? warps_at(goal.high, few, slow.low, many, fast.low) : many,
    };
}

struct queue {
    struct line time_per_byte;
    double best_rate;
};

static struct queue fit_queue(struct series series)
{
    const double best_rate = series.count > 0 ? series.y[fastest(series)] : NO_VALUE;
    size_t starved = 0;
    for (size_t i = 0; i < series.count; i++) {
        if (series.y[i] < SATURATED * best_rate) {
            series.x[starved] = 1 / series.x[i];
            series.y[starved++] = 1 / series.y[i];
        }
    }
    return (struct queue){fit_line(series.x, series.y, starved), best_rate};
}

/* Little's law, as for the registers, up to the best rate seen. It knows only the resident warps,
 * so for the block sizes, on which it is not fitted, it is a prediction. */
static double model(const struct results *results, struct point point, const void *queues)
{
    const struct queue *queue = (const struct queue *)queues + (point.keys[LOAD_BYTES] == WIDE);
    const double warps = results_detail(results, point, "resident_warps");
    const double time_per_byte = line_at(queue->time_per_byte, 1 / warps);
    return time_per_byte < 1 / queue->best_rate ? queue->best_rate : 1 / time_per_byte;
}

static void fit(struct results *results)
{
    const struct series wide = by_shared_memory(results, WIDE);
    results_add_constant(results, "warps_to_saturate_dram", warps_to_saturate(results, wide));
    if (wide.count > 1)
        results_add_constant(results, "occupancy_cure_speedup",
                             results_slowdown(results, wide.points[wide.count - 1]));
    results_add_constant(
        results, "one_warp_blocks_slowdown",
        results_slowdown(results, (struct point){BLOCK_SIZE, {NARROW, [THREADS] = WARP_LANES}}));
    const struct queue queues[] = {fit_queue(by_shared_memory(results, NARROW)), fit_queue(wide)};
    results_fill_model(results, model, queues);
}

const struct experiment occupancy_experiment = {
    .name = "occupancy",
    .bottleneck = BOTTLENECK_OCCUPANCY,
    .question =
        "How do shared memory and block size limit resident warps, and how many are enough?",
    .how_to_read =
        "An SM holds whole blocks, as many as its shared memory, its threads and its slots for "
        "blocks allow. Bandwidth follows the warps that this leaves, whatever limited them, until "
        "DRAM is saturated. Wider loads put more bytes in flight, and get there with fewer warps.",
    .variants =
        {
            {.name = "shared",
             .description = "a copy by blocks of 128 threads that reserve shared memory",
             .without_axes = ONLY(THREADS)},
            {.name = "block-size",
             .description = "a copy by blocks of any size that reserve no shared memory",
             .without_axes = ONLY(SHARED_BYTES)},
        },
    .axes =
        {
            {.name = "load_bytes",
             .unit = UNIT_BYTES,
             .description = "size of a thread's one load in flight",
             .allowed = "4,16"},
            {.name = "shared_bytes",
             .unit = UNIT_BYTES,
             .description = "shared memory a block",
             .min = 0,
             .max = MOST_SHARED_BYTES,
             .step = 1},
            {.name = "threads",
             .unit = UNIT_COUNT,
             .description = "threads in a block",
             .min = 32,
             .max = 1024,
             .step = 32},
        },
    .full = {{.variants = ALL_VARIANTS,
              .values = {"4,16", "0:32KiB:2KiB,40KiB,48KiB,64KiB:224KiB:32KiB", "32:1024:32"}}},
    .quick =
        {
            {.variants = ONLY(SHARED), .values = {"16", "0:48KiB:8KiB,64KiB:128KiB:32KiB"}},
            {.variants = ALL_VARIANTS,
             .values = {"4", "0,16KiB,32KiB,48KiB,96KiB", "32,256,768,1024"}},
        },
    .counted = {{.variants = ALL_VARIANTS, .values = {"16", "0,32KiB,48KiB,128KiB", "32,768"}}},
    .result = {.name = "gb_per_s",
               .unit = UNIT_GB_PER_S,
               .description = "bytes read and written a second"},
    .details =
        {
            {.name = "resident_blocks",
             .unit = UNIT_COUNT,
             .description = "blocks that an SM holds at once"},
            {.name = "resident_warps",
             .unit = UNIT_COUNT,
             .description = "warps that an SM holds at once"},
        },
    .counters = {&counter_occupancy_pct},
    .constants =
        {
            {.name = "warps_to_saturate_dram",
             .unit = UNIT_COUNT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description =
                 "Warps an SM, with one 16-byte load in flight a thread, for 90% of a copy's best "
                 "rate"},
            {.name = "occupancy_cure_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain in a copy with 16-byte loads from reserving no shared memory, "
                            "against the most that a block can have"},
            {.name = "one_warp_blocks_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description =
                 "Bandwidth lost by blocks of 32 threads against 128, with 4-byte loads"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.8,
};
