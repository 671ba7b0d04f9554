#include "kernels/barriers/atomics.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

#include <float.h>

enum { ADJACENT, SCATTERED, SHARED, WARP_SUM, PRIVATE };
enum { TYPE, ADDRESSES };
enum {
    /* The threads that add to global memory. A word for each takes 1 MiB, which stays in L2. */
    GRID_THREADS = 1 << 18,
    MOST_PRIVATE_ADDRESSES = 4096,
    /* An odd number of cache lines. A warp that stayed on one line would go at the speed of that
     * line's part of L2, and the slowest warp would set the time. */
    STEP_WORDS = 2531 * WARP_LANES,
    LAUNCH_US = 250,
};

static const enum atomics_method methods[] = {
    [ADJACENT] = ATOMICS_GLOBAL,   [SCATTERED] = ATOMICS_GLOBAL, [SHARED] = ATOMICS_SHARED,
    [WARP_SUM] = ATOMICS_WARP_SUM, [PRIVATE] = ATOMICS_PRIVATE,
};

static const struct counter counter_requests = {
    .column = {.name = "atomic_requests",
               .unit = UNIT_COUNT,
               .description = "global atomic additions, counting a warp's as one"},
    .metric = "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum",
};

static const struct counter counter_sectors_per_request = {
    .column = {.name = "atomic_sectors_per_request",
               .unit = UNIT_COUNT,
               .description = "32-byte sectors that a warp's global atomic addition sends"},
    .metric = "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum",
    .per_metric = "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum",
};

struct tally {
    struct atomics_args args;
    enum atomics_method method;
    size_t threads, counter_count;
    /* For each counter, the values of its threads added once. */
    const uint32_t *sums;
};

static uint32_t additions_per_thread(const struct tally *tally)
{
    return tally->args.rounds * (tally->method == ATOMICS_PRIVATE ? ATOMICS_PRIVATE_BATCH : 1);
}

static const uint32_t *sum_values(struct trial *trial, const struct tally *tally)
{
    uint32_t *sums = trial_scratch(trial, tally->counter_count * sizeof *sums);
    const size_t per_block = tally->method == ATOMICS_SHARED ? tally->args.addresses : 0;
    for (uint32_t thread = 0; thread < tally->threads; thread++)
        sums[thread / ATOMICS_THREADS * per_block + atomics_address(&tally->args, thread)] +=
            atomics_value(tally->args.seed, thread);
    return sums;
}

static double float_reference(size_t counter, const void *context)
{
    const struct tally *tally = context;
    if (tally->args.step == 0)
        return (double)tally->sums[counter] * additions_per_thread(tally);
    double total = 0;
    for (size_t round = 0; round < tally->args.rounds; round++)
        total += tally->sums[(counter - round * tally->args.step) & (tally->counter_count - 1)];
    return total;
}

static double integer_reference(size_t counter, const void *context)
{
    return fmod(float_reference(counter, context), UINT32_MAX + 1.0);
}

/* A float holds whole numbers up to 2^24. Beyond that, each addition to a counter may round. */
static double float_tolerance(const struct tally *tally)
{
    const double threads = ceil((double)tally->threads / (double)tally->counter_count);
    if (threads * additions_per_thread(tally) * ATOMICS_LARGEST_VALUE <= 2 / FLT_EPSILON)
        return 0;
    const double arrivals = tally->method == ATOMICS_WARP_SUM ? threads / WARP_LANES
                            : tally->method == ATOMICS_PRIVATE
                                ? (double)tally->threads / ATOMICS_THREADS
                                : threads;
    return arrivals * tally->args.rounds * FLT_EPSILON / 2;
}

static void clear(struct trial *trial, const void *context)
{
    const struct tally *tally = context;
    if (tally->method != ATOMICS_SHARED)
        trial_zero(trial, tally->args.counters, tally->counter_count * sizeof(uint32_t));
}

static void expect_counters(struct trial *trial, const struct tally *tally)
{
    const struct atomics_args *args = &tally->args;
    const double blocks = (double)tally->threads / ATOMICS_THREADS;
    const double warps = tally->method == ATOMICS_SHARED ? 0
                         : tally->method == ATOMICS_PRIVATE
                             ? ceil((double)args->addresses / WARP_LANES)
                             : (double)ATOMICS_THREADS / WARP_LANES;
    const double requests = blocks * warps * args->rounds;
    trial_expect(trial, &counter_requests, requests, requests);
    if (tally->method == ATOMICS_GLOBAL && args->addresses >= GRID_THREADS)
        trial_expect(trial, &counter_sectors_per_request, args->shuffled ? 31 : 4,
                     args->shuffled ? 32 : 4);
}

static void measure(struct trial *trial, struct point point)
{
    const bool in_floats = point.keys[TYPE] == ATOMICS_FP32;
    const uint32_t addresses = point.variant == WARP_SUM ? 1 : (uint32_t)point.keys[ADDRESSES];
    const uint32_t grid_threads = addresses > GRID_THREADS ? addresses : GRID_THREADS;
    const bool scatters = point.variant == SCATTERED || point.variant == PRIVATE;
    struct tally tally = {
        .args = {.addresses = addresses,
                 .shuffled = scatters ? grid_threads : 0,
                 .step = methods[point.variant] == ATOMICS_GLOBAL ? STEP_WORDS : 0,
                 .rounds = 1,
                 .seed = trial_seed(trial)},
        .method = methods[point.variant]};
    struct launch launch = {.kernel =
                                atomics_kernel(tally.method, (enum atomics_type)point.keys[TYPE]),
                            .args = &tally.args,
                            .blocks = grid_threads / ATOMICS_THREADS,
                            .threads = ATOMICS_THREADS};
    /* Where the SMs are the limit, each must have the same number of blocks. */
    if (tally.method == ATOMICS_SHARED || tally.method == ATOMICS_PRIVATE) {
        launch.shared_bytes = addresses * sizeof(uint32_t);
        launch.blocks = trial_wave(trial, &launch);
    }
    tally.threads = launch.blocks * ATOMICS_THREADS;
    tally.counter_count = addresses * (tally.method == ATOMICS_SHARED ? launch.blocks : 1);
    /* One size for most points, so that they share a buffer and its place in L2. */
    const size_t words = tally.counter_count > MIB ? tally.counter_count : MIB;
    tally.args.counters = trial_buffer(trial, words * sizeof(uint32_t));
    tally.sums = sum_values(trial, &tally);
    trial_calibrate(trial, &launch, &tally.args.rounds, LAUNCH_US);

    const double additions = (double)tally.threads * additions_per_thread(&tally);
    trial_detail(trial, "additions", additions);
    expect_counters(trial, &tally);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .prepare = clear,
                             .context = &tally,
                             .amount = additions,
                             .check = {.output = tally.args.counters,
                                       .count = tally.counter_count,
                                       .element = in_floats ? ELEMENT_F32 : ELEMENT_U32,
                                       .reference = in_floats ? float_reference : integer_reference,
                                       .context = &tally,
                                       .samples = 512,
                                       .tolerance = in_floats ? float_tolerance(&tally) : 0},
                         });
}

static bool applies(struct point point)
{
    if (point.variant == SHARED)
        return point.keys[ADDRESSES] <= ATOMICS_THREADS;
    return point.variant != PRIVATE || point.keys[ADDRESSES] <= MOST_PRIVATE_ADDRESSES;
}

/* An address for each thread, next to its neighbour's. */
static struct point control(struct point point)
{
    if (point.variant == SHARED)
        return (struct point){SHARED, {point.keys[TYPE], ATOMICS_THREADS}};
    return (struct point){ADJACENT, {point.keys[TYPE], GRID_THREADS}};
}

static struct estimate rate(const struct results *results, unsigned variant, enum atomics_type type,
                            double addresses)
{
    return results_at(results, (struct point){variant, {type, addresses}});
}

static void fit(struct results *results)
{
    const struct estimate one_address = rate(results, ADJACENT, ATOMICS_INT32, 1);
    results_add_constant(results, "atomic_one_address_gop_per_s", one_address);
    results_add_constant(results, "atomic_float_one_address_gop_per_s",
                         rate(results, ADJACENT, ATOMICS_FP32, 1));
    if (GRID_THREADS * sizeof(uint32_t) <= results_card(results)->l2_bytes / 2) {
        results_add_constant(results, "atomic_spread_gop_per_s",
                             rate(results, ADJACENT, ATOMICS_INT32, GRID_THREADS));
        results_add_constant(results, "atomic_scattered_gop_per_s",
                             rate(results, SCATTERED, ATOMICS_INT32, GRID_THREADS));
    }
    results_add_constant(results, "atomic_shared_one_address_gop_per_s",
                         rate(results, SHARED, ATOMICS_INT32, 1));
    results_add_constant(results, "atomic_shared_float_one_address_gop_per_s",
                         rate(results, SHARED, ATOMICS_FP32, 1));
    results_add_constant(results, "atomic_shared_spread_gop_per_s",
                         rate(results, SHARED, ATOMICS_INT32, ATOMICS_THREADS));
    results_add_constant(results, "atomic_warp_sum_speedup",
                         estimate_ratio(rate(results, WARP_SUM, ATOMICS_INT32, 1), one_address));
    results_add_constant(results, "atomic_private_speedup",
                         estimate_ratio(rate(results, PRIVATE, ATOMICS_INT32, 256),
                                        rate(results, SCATTERED, ATOMICS_INT32, 256)));
}

#define RATE(constant, text)                                                                       \
    {                                                                                              \
        .name = (constant), .unit = UNIT_GOP_PER_S, .better = BETTER_HIGHER, .kind = KIND_COST,    \
        .description = (text)                                                                      \
    }

const struct experiment atomics_experiment = {
    .name = "atomics",
    .bottleneck = BOTTLENECK_BARRIERS,
    .question = "What do atomic additions cost when threads share addresses, and what cures it?",
    .how_to_read = "Additions to one address wait in line, so the rate climbs with the addresses. "
                   "It climbs furthest where a warp's addresses are adjacent. Both cures send "
                   "fewer additions to global memory.",
    .variants =
        {
            [ADJACENT] = {.name = "adjacent",
                          .description = "in global memory; neighbouring threads add to "
                                         "neighbouring words"},
            [SCATTERED] = {.name = "scattered",
                           .description = "in global memory; each thread adds to a random word"},
            [SHARED] = {.name = "shared",
                        .description = "in shared memory; each block of 256 threads has its own "
                                       "words, and neighbouring threads add to neighbouring ones"},
            [WARP_SUM] = {.name = "warp-sum",
                          .description = "a warp sums by shuffles, and one lane adds the sum to a "
                                         "single global word",
                          .without_axes = ONLY(ADDRESSES)},
            [PRIVATE] = {.name = "private",
                         .description = "each thread adds to a random word of its block's copy in "
                                        "shared memory, which is then added to the global words"},
        },
    .axes =
        {
            {.name = "type",
             .unit = UNIT_TEXT,
             .description = "type of the values that are added",
             .choices = {[ATOMICS_INT32] = "int32", [ATOMICS_FP32] = "fp32"}},
            {.name = "addresses",
             .unit = UNIT_COUNT,
             .description = "consecutive 4-byte words that the threads add to",
             .allowed = "1:4194304:x2"},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"int32,fp32", "1:262144:x4"}},
             {.variants = ONLY(ADJACENT) | ONLY(SHARED), .values = {"int32", "2,8,32"}}},
    .quick = {{.variants = ONLY(ADJACENT) | ONLY(WARP_SUM), .values = {"int32,fp32", "1,262144"}},
              {.variants = ONLY(SCATTERED) | ONLY(PRIVATE), .values = {"int32", "256,262144"}},
              {.variants = ONLY(SHARED), .values = {"int32,fp32", "1,256"}}},
    .counted = {{.variants = ONLY(ADJACENT), .values = {"int32", "1"}},
                {.variants = ONLY(SCATTERED), .values = {"int32", "262144"}},
                {.variants = ONLY(PRIVATE), .values = {"int32", "256"}}},
    .result = {.name = "gop_per_s",
               .unit = UNIT_GOP_PER_S,
               .description = "threads' additions a second, over the whole card"},
    .details = {{.name = "additions",
                 .unit = UNIT_COUNT,
                 .description = "threads' additions in one launch"}},
    .counters = {&counter_requests, &counter_sectors_per_request},
    .constants =
        {
            RATE("atomic_one_address_gop_per_s",
                 "Integer atomicAdd of differing values, all to one global word"),
            RATE("atomic_float_one_address_gop_per_s",
                 "Float atomicAdd of differing values, all to one global word"),
            RATE("atomic_spread_gop_per_s",
                 "Integer atomicAdd to a word in L2 for each thread, a warp's words adjacent"),
            RATE("atomic_scattered_gop_per_s",
                 "Integer atomicAdd to a word in L2 for each thread, a warp's words scattered"),
            RATE("atomic_shared_one_address_gop_per_s",
                 "Integer atomicAdd to one word of shared memory for each block, over all SMs"),
            RATE("atomic_shared_float_one_address_gop_per_s",
                 "Float atomicAdd to one word of shared memory for each block, over all SMs"),
            RATE("atomic_shared_spread_gop_per_s",
                 "Integer atomicAdd to a word of shared memory for each thread, over all SMs"),
            {.name = "atomic_warp_sum_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain from summing in the warp before adding to one global integer"},
            {.name = "atomic_private_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain from private counters in shared memory, in a histogram of 256 "
                            "integers"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.5,
};
