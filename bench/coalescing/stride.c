#include "kernels/coalescing/stride.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { LOAD, STORE, MISALIGNED, GATHER };
enum { ELEMENT_BYTES, STRIDE, OFFSET_BYTES };
enum { SECTOR_BYTES = 32, LINE_BYTES = 128, WORD_BYTES = 4, MOST_OFFSET_BYTES = 256 };

struct walk {
    struct stride_args args;
    enum stride_access access;
    size_t element_bytes, offset_bytes, accesses;
    uint32_t input_seed;
};

static double folded_by_warp(size_t warp, const void *context)
{
    const struct walk *walk = context;
    const size_t warps_per_block = STRIDE_THREADS / WARP_LANES,
                 words = walk->element_bytes / WORD_BYTES;
    const size_t first = warp / warps_per_block * STRIDE_TILE + warp % warps_per_block * WARP_LANES;
    uint32_t folded = 0;
    for (size_t i = 0; i < (size_t)STRIDE_ACCESSES * WARP_LANES; i++) {
        const size_t access = first + i / WARP_LANES * STRIDE_THREADS + i % WARP_LANES;
        const size_t element = walk->access == STRIDE_GATHER
                                   ? gathered_element(walk->args.seed, access, walk->args.elements)
                                   : access * walk->args.stride;
        for (size_t word = 0; word < words; word++)
            folded ^= pattern_word(walk->input_seed,
                                   walk->offset_bytes / WORD_BYTES + element * words + word);
    }
    return folded;
}

static double stored(size_t word, const void *context)
{
    return stored_word(((const struct walk *)context)->args.seed, word);
}

/* From one lane's element to the next's. A gather's lanes are as good as infinitely far apart. */
static double pitch_bytes(struct point point)
{
    if (point.variant == GATHER)
        return HUGE_VAL;
    return point.keys[ELEMENT_BYTES] * (point.variant == MISALIGNED ? 1 : point.keys[STRIDE]);
}

static double sectors_per_request(struct point point)
{
    const double pitch = pitch_bytes(point);
    if (pitch >= SECTOR_BYTES)
        return WARP_LANES;
    const double first =
        point.variant == MISALIGNED ? fmod(point.keys[OFFSET_BYTES], SECTOR_BYTES) : 0;
    return floor((first + (WARP_LANES - 1) * pitch) / SECTOR_BYTES) + 1;
}

/* Half of the buffer's worth of cache lines, or as many as a wide stride leaves room for. */
static size_t count_accesses(struct trial *trial, struct point point, size_t buffer_bytes)
{
    const double line_share = fmin(pitch_bytes(point), LINE_BYTES), bytes = (double)buffer_bytes;
    const double least_bytes = 4.0 * (double)trial_card(trial)->l2_bytes;
    double accesses = fmax(bytes / 2, least_bytes * 1.1) / line_share;
    if (point.variant != GATHER)
        accesses = fmin(accesses, (bytes - MOST_OFFSET_BYTES) / pitch_bytes(point));
    if (accesses * line_share < least_bytes * 0.99 || accesses < STRIDE_TILE)
        trial_skip(trial, "in a buffer of %s this stride touches too few lines to get past the L2",
                   as_size(bytes).text);
    return (size_t)accesses / STRIDE_TILE * STRIDE_TILE;
}

static struct check prepare_output(struct trial *trial, struct walk *walk, size_t buffer_bytes)
{
    const size_t words = walk->element_bytes / WORD_BYTES;
    if (walk->access == STRIDE_STORE) {
        walk->args.out = trial_buffer(trial, buffer_bytes);
        return (struct check){.output = walk->args.out,
                              .count = walk->accesses * words,
                              .element = ELEMENT_U32,
                              .reference = stored,
                              .context = walk,
                              .width = words,
                              .pitch = words * walk->args.stride};
    }
    const struct input in = trial_input(trial, buffer_bytes, PATTERN_WORDS);
    const size_t warps = walk->accesses / STRIDE_ACCESSES / WARP_LANES;
    walk->input_seed = in.seed;
    walk->args.in = (const char *)in.data + walk->offset_bytes;
    /* Sized for the densest walk, so that every point reuses it. */
    walk->args.out = trial_buffer(trial, buffer_bytes / STRIDE_ACCESSES / WARP_LANES);
    return (struct check){.output = walk->args.out,
                          .count = warps,
                          .element = ELEMENT_U32,
                          .reference = folded_by_warp,
                          .context = walk,
                          .samples = 256};
}

static void measure(struct trial *trial, struct point point)
{
    const size_t buffer_bytes = trial_dram_bytes(trial, 1, 80);
    const size_t element_bytes = (size_t)point.keys[ELEMENT_BYTES];
    struct walk walk = {
        .args = {.stride = isnan(point.keys[STRIDE]) ? 1 : (size_t)point.keys[STRIDE],
                 .elements = buffer_bytes / element_bytes,
                 .seed = trial_seed(trial)},
        .access = point.variant == STORE    ? STRIDE_STORE
                  : point.variant == GATHER ? STRIDE_GATHER
                                            : STRIDE_LOAD,
        .element_bytes = element_bytes,
        .offset_bytes = point.variant == MISALIGNED ? (size_t)point.keys[OFFSET_BYTES] : 0,
        .accesses = count_accesses(trial, point, buffer_bytes),
    };
    const struct check check = prepare_output(trial, &walk, buffer_bytes);
    const struct launch launch = {.kernel = stride_kernel(walk.access, element_bytes),
                                  .args = &walk.args,
                                  .blocks = walk.accesses / STRIDE_TILE,
                                  .threads = STRIDE_THREADS};

    const double sectors = sectors_per_request(point),
                 useful_bytes = (double)(walk.accesses * element_bytes);
    trial_detail(trial, "useful_bytes", useful_bytes);
    trial_expect(trial,
                 point.variant == STORE ? &counter_store_sectors_per_request
                                        : &counter_load_sectors_per_request,
                 sectors * 0.99, sectors * 1.01);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = useful_bytes,
                             .peak = card_peak_gb_per_s(trial_card(trial)),
                             .check = check,
                         });
}

static bool applies(struct point point)
{
    return point.variant != MISALIGNED ||
           fmod(point.keys[OFFSET_BYTES], point.keys[ELEMENT_BYTES]) == 0;
}

static struct point control(struct point point)
{
    return (struct point){point.variant == STORE ? STORE : LOAD, {point.keys[ELEMENT_BYTES], 1}};
}

/* DRAM moves at least `fetch_bytes` for an element, however small. A store that fills only part of
 * what it touches has it read first, and so moves it twice. Once whole cache lines are left out,
 * the layout of DRAM's pages matters too, and the model says nothing. */
static double model(const struct results *results, struct point point, const void *fetch_bytes)
{
    const double size = point.keys[ELEMENT_BYTES], fetch = *(const double *)fetch_bytes;
    if (isnan(fetch) || pitch_bytes(point) > LINE_BYTES)
        return NO_VALUE;
    const double moved = fmin(pitch_bytes(point), fetch) *
                         (point.variant == STORE && point.keys[STRIDE] > 1 ? 2 : 1);
    return results_at(results, control(point)).value * size / moved;
}

/* What a 4-byte load costs at this stride, in bytes of dense traffic. */
static struct estimate load_cost_bytes(const struct results *results, double stride)
{
    return estimate_scale(results_slowdown(results, (struct point){LOAD, {WORD_BYTES, stride}}),
                          WORD_BYTES);
}

/* The cost doubles with the stride until it reaches a plateau, which is not quite flat: the
 * interval spans all of it. Only powers of two count, so that every sweep gives the same figure. */
static struct estimate fit_fetch_bytes(const struct results *results)
{
    const unsigned widest = LINE_BYTES / WORD_BYTES;
    struct estimate wider = load_cost_bytes(results, widest), plateau = wider;
    double log_sum = log(wider.value), count = 1;
    for (unsigned stride = widest / 2; stride > 1; stride /= 2) {
        const struct estimate cost = load_cost_bytes(results, stride);
        if (isnan(cost.value))
            return NO_ESTIMATE;
        if (wider.value > M_SQRT2 * cost.value)
            break;
        plateau.low = fmin(plateau.low, cost.low);
        plateau.high = fmax(plateau.high, cost.high);
        log_sum += log(cost.value);
        count++;
        wider = cost;
    }
    plateau.value = exp(log_sum / count);
    return plateau;
}

static void fit(struct results *results)
{
    const struct point every_32nd = {LOAD, {4, 32}};
    const struct estimate fetch_bytes = fit_fetch_bytes(results);
    results_add_constant(results, "stride_32_slowdown", results_slowdown(results, every_32nd));
    results_add_constant(results, "gather_slowdown",
                         results_slowdown(results, (struct point){GATHER, {4}}));
    results_add_constant(results, "misaligned_slowdown",
                         results_slowdown(results, (struct point){MISALIGNED, {4, 1, 4}}));
    results_add_constant(results, "fetch_bytes", fetch_bytes);
    results_fill_model(results, model, &fetch_bytes.value);
}

const struct experiment stride_experiment = {
    .name = "stride",
    .bottleneck = BOTTLENECK_COALESCING,
    .question =
        "How much bandwidth is left when neighbouring lanes do not touch neighbouring memory?",
    .how_to_read =
        "Only the bytes that the kernel asked for count. They fall in proportion to the "
        "stride until each element costs a whole DRAM fetch, whose size the model fits. "
        "That comes later than the 32-byte sectors that the counter reads. A strided store "
        "also has to read what it does not overwrite.",
    .variants =
        {
            {.name = "load",
             .description = "loads a stride apart",
             .without_axes = ONLY(OFFSET_BYTES)},
            {.name = "store",
             .description = "stores a stride apart",
             .without_axes = ONLY(OFFSET_BYTES)},
            {.name = "misaligned",
             .description = "dense loads that start off a cache line",
             .without_axes = ONLY(STRIDE)},
            {.name = "gather",
             .description = "loads from random places",
             .without_axes = ONLY(STRIDE) | ONLY(OFFSET_BYTES)},
        },
    .axes =
        {
            {.name = "element_bytes",
             .unit = UNIT_BYTES,
             .description = "size of one access",
             .allowed = "4,8,16"},
            {.name = "stride",
             .unit = UNIT_COUNT,
             .description = "elements from one lane's access to the next's",
             .min = 1,
             .max = 4096,
             .step = 1},
            {.name = "offset_bytes",
             .unit = UNIT_BYTES,
             .description = "distance of the first load from the start of a cache line",
             .min = 0,
             .max = MOST_OFFSET_BYTES,
             .step = 4},
        },
    .full =
        {
            {.variants = ONLY(LOAD) | ONLY(STORE) | ONLY(GATHER),
             .values = {"4,8,16", "1:32,40,48,64,96,128"}},
            {.variants = ONLY(MISALIGNED), .values = {"4", NULL, "0:32:4,48:128:16"}},
        },
    .quick =
        {
            {.variants = ONLY(LOAD) | ONLY(STORE) | ONLY(GATHER), .values = {"4", "1:128:x2"}},
            {.variants = ONLY(LOAD), .values = {"8,16", "1,4,32"}},
            {.variants = ONLY(MISALIGNED), .values = {"4", NULL, "0,4,32"}},
        },
    .counted =
        {
            {.variants = ONLY(LOAD) | ONLY(GATHER), .values = {"4", "1:32:x2"}},
            {.variants = ONLY(STORE), .values = {"4", "1,8"}},
            {.variants = ONLY(MISALIGNED), .values = {"4", NULL, "4"}},
        },
    .result = {.name = "gb_per_s", .unit = UNIT_GB_PER_S, .description = "useful bytes a second"},
    .details = {{.name = "useful_bytes",
                 .unit = UNIT_BYTES,
                 .description = "bytes that one launch asks for"}},
    .counters = {&counter_load_sectors_per_request, &counter_store_sectors_per_request,
                 &counter_dram_bytes},
    .constants =
        {
            {.name = "stride_32_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Bandwidth lost by 4-byte loads 32 elements apart",
             .headline = "loads 32 floats apart"},
            {.name = "gather_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Bandwidth lost by 4-byte loads from random places"},
            {.name = "misaligned_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Bandwidth lost by dense loads 4 bytes off a line"},
            {.name = "fetch_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "What a lone load costs, in bytes of dense traffic"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 3,
};
