#include "kernels/bandwidth/fusion.h"
#include "bench/common/advance.h"

enum { CHAIN, FUSED };
enum { OPERATIONS, SIZE_BYTES };

enum { BLOCK_BYTES = FUSION_THREADS * FUSION_THREAD_WORDS * sizeof(uint32_t) };
enum { QUOTED_OPERATIONS = 8, SMALL_BYTES = 64 * KIB, LARGE_BYTES = 256 * MIB };

/* A short chain is repeated up to one of these, so that the start of the graph does not count. */
static const double ENOUGH_KERNELS = 512, ENOUGH_BYTES = 1 * GIB;

struct chain {
    unsigned kernels, operations_each, repeats;
    size_t bytes;
    const uint32_t *in;
    /* Kernels write these in turn, and the last one writes the first. */
    uint32_t *arrays[2];
};

static void queue_chains(struct trial *trial, const void *context)
{
    const struct chain *chain = context;
    struct advance_args args = {.words = chain->bytes / sizeof(uint32_t),
                                .recurrence = recurrence_of(chain->operations_each)};
    const struct launch launch = {.kernel = fusion_kernel(),
                                  .args = &args,
                                  .blocks = chain->bytes / BLOCK_BYTES,
                                  .threads = FUSION_THREADS};
    for (unsigned repeat = 0; repeat < chain->repeats; repeat++) {
        args.in = chain->in;
        for (unsigned left = chain->kernels; left > 0; left--) {
            args.out = chain->arrays[(left - 1) % 2];
            trial_launch(trial, &launch);
            args.in = args.out;
        }
    }
}

static void replay(struct trial *trial, const void *context)
{
    (void)context;
    trial_replay_graph(trial);
}

static void measure(struct trial *trial, struct point point)
{
    const unsigned operations = (unsigned)point.keys[OPERATIONS];
    const size_t bytes = (size_t)point.keys[SIZE_BYTES], words = bytes / sizeof(uint32_t);
    struct chain chain = {.kernels = point.variant == CHAIN ? operations : 1, .bytes = bytes};
    chain.operations_each = operations / chain.kernels;
    const double enough = fmin(ENOUGH_KERNELS, ENOUGH_BYTES / (double)bytes);
    chain.repeats = trial_is_once(trial) ? 1 : (unsigned)ceil(enough / chain.kernels);
    trial_limit_traffic(trial, 2.0 * (double)bytes);
    limit_advance(trial, words, chain.operations_each);

    /* One size for all points, so that none waits for memory to be allocated and wiped. */
    const size_t room = bytes > LARGE_BYTES || trial_free_bytes(trial) < 4 * (size_t)LARGE_BYTES
                            ? bytes
                            : LARGE_BYTES;
    const struct input in = trial_input(trial, room, PATTERN_WORDS);
    chain.in = in.data;
    for (size_t i = 0; i < COUNT_OF(chain.arrays); i++)
        chain.arrays[i] = trial_buffer(trial, room);
    trial_record_graph(trial, queue_chains, &chain);
    const struct estimate time_us = trial_measure(
        trial, &(struct measurement){
                   .work = replay,
                   .amount = chain.repeats,
                   .check = advanced_check(trial, chain.arrays[0], words, in.seed, operations),
               });
    trial_detail(trial, "moved_gb_per_s", 2e-3 * (double)bytes * chain.kernels / time_us.value);
}

static struct point control(struct point point)
{
    point.variant = FUSED;
    return point;
}

/* One graph's small kernels are 1% slower than the next graph's, by chance. So each short length
 * gives a guess at the point's time. This is their mean, and its interval is their range. */
static struct estimate smoothed_us(struct results *results, struct point point)
{
    const double operations = point.keys[OPERATIONS];
    const struct series lengths = results_series(results, point, OPERATIONS, 1, 2 * operations);
    const double slope = fit_line(lengths.x, lengths.y, lengths.count).slope.value;
    for (size_t i = 0; i < lengths.count; i++)
        lengths.y[i] = point.variant == CHAIN ? lengths.y[i] * operations / lengths.x[i]
                                              : lengths.y[i] + slope * (operations - lengths.x[i]);
    struct estimate time_us = median_of(lengths.y, lengths.count);
    time_us.value = mean_of(lengths.y, lengths.count);
    return time_us;
}

static void fit(struct results *results)
{
    const struct point large = {CHAIN, {QUOTED_OPERATIONS, LARGE_BYTES}},
                       small = {CHAIN, {QUOTED_OPERATIONS, SMALL_BYTES}},
                       one_operation = {FUSED, {1, LARGE_BYTES}};
    results_add_constant(results, "fusion_speedup", results_slowdown(results, large));
    const struct estimate chain_us = smoothed_us(results, small);
    results_add_fitted_ratio(results, "fusion_small_speedup",
                             estimate_ratio(chain_us, smoothed_us(results, control(small))),
                             chain_us.value);
    results_add_constant(
        results, "fused_kernel_slowdown",
        estimate_ratio(results_at(results, control(large)), results_at(results, one_operation)));
}

const struct experiment fusion_experiment = {
    .name = "fusion",
    .bottleneck = BOTTLENECK_BANDWIDTH,
    .question = "What does it gain to join a chain of element-wise kernels into one?",
    .how_to_read =
        "Each kernel of a chain reads an array and writes another, so the chain's time grows with "
        "its length. The fused kernel moves the array once, and its time stays level until its "
        "arithmetic outlasts the memory. On small arrays a kernel costs its start and end, on "
        "large ones its bytes, and fusing saves both. The kernels run as a graph, which leaves "
        "the host out.",
    .variants =
        {
            [CHAIN] = {.name = "chain", .description = "a kernel for each operation"},
            [FUSED] = {.name = "fused", .description = "one kernel for all operations"},
        },
    .axes =
        {
            {.name = "operations",
             .unit = UNIT_COUNT,
             .description = "operations on each element, of one integer multiply-add each",
             .min = 1,
             .max = 1024,
             .step = 1},
            {.name = "size_bytes",
             .unit = UNIT_BYTES,
             .description = "size of the array that a kernel reads, and of the one that it writes",
             .min = BLOCK_BYTES,
             .max = 4.0 * GIB,
             .step = BLOCK_BYTES},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"1:16:x2", "64KiB,256MiB"}},
             {.variants = ONLY(FUSED), .values = {"32:128:x2", "64KiB,256MiB"}},
             {.variants = ALL_VARIANTS, .values = {"8", "16KiB:256MiB:x4"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"1:16:x2", "64KiB"}},
              {.variants = ALL_VARIANTS, .values = {"8", "256MiB"}},
              {.variants = ONLY(FUSED), .values = {"1", "256MiB"}}},
    .result = {.name = "time_us", .unit = UNIT_US, .description = "time for all the operations"},
    .details = {{.name = "moved_gb_per_s",
                 .unit = UNIT_GB_PER_S,
                 .description = "bytes that the kernels read and write, over their time"}},
    .constants =
        {
            {.name = "fusion_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_CURE,
             .description = "Gain from joining 8 element-wise kernels on 256 MiB into one"},
            {.name = "fusion_small_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_CURE,
             .description =
                 "Gain from joining 8 element-wise kernels on 64 KiB into one, within a graph"},
            {.name = "fused_kernel_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Time of a kernel of 8 element-wise operations on 256 MiB, against a "
                            "kernel of one"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.3,
};
