#include "bench/compute/tensor_product.h"

#include <string.h>

enum { AMPERE = 80, HOPPER = 90, CONSUMER_BLACKWELL = 120 };

/* A round's end costs some 60 cycles, which a longer round keeps out of the latency. FP8 sums are
 * too coarse for one. */
enum { STEPS = 64, DEPENDENT_STEPS = 512 };

/* The tolerance is a share of a typical sum. Tensor cores cut products off rather than round them,
 * and add FP8 products with only some 14 bits. */
static const struct format {
    const char *feature;
    size_t bytes;
    unsigned exponent_bits, fraction_bits;
    double tolerance;
} formats[] = {
    [TENSOR_FP16] = {"FP16 on tensor cores", 2, 5, 10, 5e-4},
    [TENSOR_BF16] = {"BF16 on tensor cores", 2, 8, 7, 5e-4},
    [TENSOR_TF32] = {"TF32 on tensor cores", 4, 8, 10, 5e-4},
    [TENSOR_FP8] = {"FP8 on tensor cores", 1, 4, 3, 0.03},
    [TENSOR_INT8] = {"INT8 by mma.sync", 1, 0, 0, 0},
    [TENSOR_FP64] = {"FP64 on tensor cores", 8, 11, 52, 1e-11},
};

/* One warp's share of an instruction. */
struct shape {
    unsigned m, n, k;
};

/* As in kernels/compute/tensor.cu. Within a format, the newest comes first. */
static const struct {
    enum tensor_format format;
    unsigned least_architecture;
    struct shape shape;
} mma_shapes[] = {
    {TENSOR_FP16, 80, {16, 8, 16}}, {TENSOR_FP16, 75, {16, 8, 8}}, {TENSOR_FP16, 70, {16, 16, 4}},
    {TENSOR_BF16, 80, {16, 8, 16}}, {TENSOR_TF32, 80, {16, 8, 8}}, {TENSOR_FP8, 89, {16, 8, 32}},
    {TENSOR_INT8, 80, {16, 8, 32}}, {TENSOR_INT8, 75, {8, 8, 16}}, {TENSOR_FP64, 90, {16, 8, 4}},
    {TENSOR_FP64, 80, {8, 8, 4}},
};

/* The newest that code for the architecture has, or else the format's oldest. */
static size_t mma_shape_index(enum tensor_format format, unsigned architecture)
{
    size_t found = 0;
    for (size_t i = 0; i < COUNT_OF(mma_shapes); i++) {
        if (mma_shapes[i].format != format)
            continue;
        found = i;
        if (mma_shapes[i].least_architecture <= architecture)
            break;
    }
    return found;
}

enum tensor_instruction tensor_fastest_instruction(const struct card *card,
                                                   enum tensor_format format)
{
    return card->architecture == HOPPER && card->code_architecture == HOPPER &&
                   tensor_wgmma_kernel(format, TENSOR_INDEPENDENT)
               ? TENSOR_WGMMA
               : TENSOR_MMA_SYNC;
}

bool tensor_may_fall_short(const struct card *card, enum tensor_format format)
{
    if (mma_shape_index(format, card->code_architecture) !=
        mma_shape_index(format, card->architecture))
        return true;
    /* Neither wgmma nor Blackwell's tcgen05.mma takes FP64. */
    return card->architecture >= HOPPER && format != TENSOR_FP64 &&
           tensor_fastest_instruction(card, format) == TENSOR_MMA_SYNC;
}

static struct shape dense_shape(struct trial *trial, struct tensor_choice choice)
{
    const struct card *card = trial_card(trial);
    const struct format *format = &formats[choice.format];
    if (choice.instruction == TENSOR_WGMMA) {
        if (card->architecture != HOPPER)
            trial_skip(trial,
                       "wgmma exists only on compute capability 9.0, and this card has %u.%u",
                       card->architecture / 10, card->architecture % 10);
        trial_need_architecture(trial, HOPPER, "wgmma");
        return (struct shape){16, TENSOR_ROWS,
                              (unsigned)(TENSOR_ROW_BYTES / TENSOR_WGMMA_SLICES / format->bytes)};
    }
    const size_t index = mma_shape_index(choice.format, card->code_architecture);
    trial_need_architecture(trial, mma_shapes[index].least_architecture, format->feature);
    if (!tensor_mma_kernel(choice.format, TENSOR_INDEPENDENT))
        trial_skip(trial, "FP8 by mma.sync needs a build with CUDA 12.4 or later");
    if (choice.format == TENSOR_FP8 && card->code_is_jit)
        trial_skip(trial,
                   "the driver's compiler may emulate FP8 and then leave out products that "
                   "repeat; rebuild with `make ARCHS=%u`",
                   card->architecture);
    return mma_shapes[index].shape;
}

static const void *kernel_of(struct tensor_choice choice)
{
    return (choice.instruction == TENSOR_WGMMA ? tensor_wgmma_kernel
                                               : tensor_mma_kernel)(choice.format, choice.mode);
}

/* A sparse instruction is twice as deep as the dense one, counting the zeros. */
static struct shape usable_shape(struct trial *trial, struct tensor_choice choice)
{
    if (choice.mode != TENSOR_SPARSE)
        return dense_shape(trial, choice);
    trial_need_architecture(trial, AMPERE, "a sparse product");
    const struct shape dense = dense_shape(trial, choice);
    if (!kernel_of(choice))
        trial_skip(trial, "a sparse product needs a build with CUDA 12.5 or later");
    const unsigned architecture = trial_card(trial)->code_architecture;
    if (choice.format == TENSOR_FP8 && choice.instruction == TENSOR_MMA_SYNC &&
        architecture >= HOPPER && architecture < CONSUMER_BLACKWELL)
        trial_skip(trial, "this card has no sparse FP8 in mma.sync");
    return (struct shape){dense.m, dense.n, 2 * dense.k};
}

/* Gives a random element's bits and its value: any integer, or else uniform in (-1, 1) with every
 * bit of the fraction random. The power drawn, and with it the clock, depends on those bits. */
static double random_element(const struct format *format, uint32_t seed, size_t index,
                             uint64_t *bits)
{
    const uint64_t word =
        (uint64_t)pattern_word(seed, 2 * index) << 32 | pattern_word(seed, 2 * index + 1);
    if (format->exponent_bits == 0) {
        *bits = word & UINT8_MAX;
        return (double)(*bits ^ 0x80) - 0x80;
    }
    const unsigned bias = (1U << (format->exponent_bits - 1)) - 1;
    const uint64_t one = 1ULL << format->fraction_bits, fraction = word % one,
                   negative = word >> 63;
    /* Each binade is half as likely as the one above, down to the least normal one. */
    const unsigned binade = 1 + (unsigned)__builtin_ctzll(word >> 52 | 1U << 11);
    const unsigned halvings = binade < bias ? binade : bias - 1;
    const unsigned unused_bits =
        8 * (unsigned)format->bytes - 1 - format->exponent_bits - format->fraction_bits;
    *bits = ((negative << format->exponent_bits | (bias - halvings)) << format->fraction_bits |
             fraction)
            << unused_bits;
    return (negative ? -1 : 1) * (double)(one + fraction) / (double)one / (1U << halvings);
}

struct matrix {
    const void *device;
    /* TENSOR_ROWS rows of the `depth` elements that are used. */
    double *values;
};

static struct matrix make_matrix(struct trial *trial, struct tensor_choice choice, unsigned depth,
                                 uint32_t seed)
{
    const struct format *format = &formats[choice.format];
    const size_t bytes = (size_t)TENSOR_ROWS * TENSOR_ROW_BYTES,
                 count = (size_t)TENSOR_ROWS * depth;
    char *encoded = trial_scratch(trial, bytes);
    double *values = trial_scratch(trial, count * sizeof *values);
    for (size_t i = 0; i < count && !choice.zeros; i++) {
        uint64_t bits = 0;
        values[i] = random_element(format, seed, i, &bits);
        /* CUDA runs only on little-endian hosts. */
        memcpy(encoded + i / depth * TENSOR_ROW_BYTES + i % depth * format->bytes, &bits,
               format->bytes);
    }
    return (struct matrix){trial_upload(trial, encoded, bytes), values};
}

/* Spreads the stored elements of a sparse A over rows of `depth`, at random places that the tensor
 * cores allow: two in every four, or for TF32 one in every two. Gives the table of those places. */
static const uint16_t *spread(struct trial *trial, enum tensor_format format, struct matrix *matrix,
                              unsigned depth, uint32_t seed)
{
    /* The first two keep a whole TF32 number. */
    static const unsigned pairs[][2] = {{0, 1}, {2, 3}, {0, 2}, {0, 3}, {1, 2}, {1, 3}};
    const unsigned parts = format == TENSOR_TF32 ? 2 : 1, groups = depth * parts / 4;
    const size_t choices = format == TENSOR_TF32 ? 2 : COUNT_OF(pairs);
    const size_t table_bytes = (size_t)TENSOR_ROWS * TENSOR_ROW_GROUPS / 2;
    uint16_t *table = trial_scratch(trial, table_bytes);
    double *values = trial_scratch(trial, sizeof *values * TENSOR_ROWS * depth);
    for (size_t group = 0; group < (size_t)TENSOR_ROWS * groups; group++) {
        const unsigned *pair = pairs[pattern_word(seed, group) % choices];
        const size_t place = group / groups * TENSOR_ROW_GROUPS + group % groups;
        table[place / 4] |= (uint16_t)((pair[0] | pair[1] << 2) << place % 4 * 4);
        for (unsigned nth = 0; nth < 2; nth++)
            values[(4 * group + pair[nth]) / parts] = matrix->values[(2 * group + nth) / parts];
    }
    matrix->values = values;
    return trial_upload(trial, table, table_bytes);
}

static double column_sum(struct matrix matrix, unsigned depth, unsigned column, unsigned first_row,
                         unsigned rows)
{
    double sum = 0;
    for (size_t row = first_row; row < first_row + rows; row++)
        sum += matrix.values[row % TENSOR_ROWS * depth + column];
    return sum;
}

/* The sum of all elements of a product is the dot product of its operands' column sums. */
static void fill_operands(struct trial *trial, struct tensor_choice choice, struct shape tile,
                          unsigned laps, struct tensor_product *product)
{
    const uint32_t seed = trial_seed(trial) + (choice.draw << 16);
    const bool sparse = choice.mode == TENSOR_SPARSE;
    const unsigned stored = sparse ? tile.k / 2 : tile.k;
    struct matrix a = make_matrix(trial, choice, stored, seed);
    const struct matrix b = make_matrix(trial, choice, tile.k, seed + (1U << 24));
    if (sparse)
        product->args.kept = spread(trial, choice.format, &a, tile.k, seed + (2U << 24));
    const double mean_square = 1.0 / 3,
                 typical_sum = laps * mean_square * sqrt(tile.m * tile.n * stored);
    product->args.a = a.device;
    product->args.b = b.device;
    product->args.scale = choice.format == TENSOR_INT8 ? 1 : 1 / typical_sum;
    for (unsigned column = 0; column < tile.k; column++) {
        const double of_b = column_sum(b, tile.k, column, 0, tile.n) * laps * product->args.scale;
        for (unsigned warp = 0; warp < choice.warps; warp++)
            product->sums[warp] += column_sum(a, tile.k, column, warp * tile.m, tile.m) * of_b;
    }
}

void tensor_product_prepare(struct trial *trial, struct tensor_choice choice,
                            struct tensor_product *product)
{
    const struct card *card = trial_card(trial);
    const struct shape shape = usable_shape(trial, choice);
    const bool dependent = choice.mode == TENSOR_DEPENDENT;
    const bool wgmma = choice.instruction == TENSOR_WGMMA, single = wgmma || dependent;
    const unsigned down = single ? 1 : TENSOR_MMA_DOWN, across = single ? 1 : TENSOR_MMA_ACROSS;
    const unsigned slices = !wgmma                         ? TENSOR_MMA_SLICES
                            : choice.mode == TENSOR_SPARSE ? TENSOR_WGMMA_SPARSE_SLICES
                                                           : TENSOR_WGMMA_SLICES;
    const uint32_t steps = dependent && choice.format != TENSOR_FP8 ? DEPENDENT_STEPS : STEPS;
    /* With over half of an SM's shared memory each, no two blocks can land on one SM. */
    const size_t shared_bytes = card->shared_bytes_per_sm / 2 + KIB;
    *product = (struct tensor_product){
        .args = {.rounds = 2, .steps = steps},
        .launch = {.kernel = kernel_of(choice),
                   .args = &product->args,
                   .blocks = card->sm_count,
                   .threads = choice.warps * WARP_LANES,
                   .shared_bytes = shared_bytes > TENSOR_WGMMA_SHARED_BYTES
                                       ? shared_bytes
                                       : TENSOR_WGMMA_SHARED_BYTES},
        .warp_operations = 2.0 * shape.m * shape.n * shape.k * down * across * steps,
        .warp_instructions = down * across * steps,
        .tolerance = formats[choice.format].tolerance,
    };
    /* Room for the most warps, so that every point can take over the last one's buffers. */
    const size_t most_warps = (size_t)card->sm_count * TENSOR_MOST_WARPS;
    product->args.sums = trial_buffer(trial, most_warps * sizeof(double));
    product->args.equal_rounds = trial_buffer(trial, most_warps * sizeof(uint32_t));
    product->args.span = trial_buffer(trial, sizeof(struct tensor_span));
    fill_operands(trial, choice, (struct shape){shape.m * down, shape.n * across, shape.k * slices},
                  steps / slices, product);
}

static double sum_of_warp(size_t warp, const void *context)
{
    const struct tensor_product *product = context;
    return product->sums[warp % (product->launch.threads / WARP_LANES)];
}

static double all_rounds(size_t warp, const void *product)
{
    (void)warp;
    return ((const struct tensor_product *)product)->args.rounds;
}

struct measurement tensor_product_measurement(const struct tensor_product *product)
{
    const size_t warps = product->launch.blocks * product->launch.threads / WARP_LANES;
    return (struct measurement){
        .launch = &product->launch,
        .check = {.output = product->args.sums,
                  .count = warps,
                  .element = ELEMENT_F64,
                  .reference = sum_of_warp,
                  .context = product,
                  .tolerance = product->tolerance},
        .second_check = {.output = product->args.equal_rounds,
                         .count = warps,
                         .element = ELEMENT_U32,
                         .reference = all_rounds,
                         .context = product},
    };
}
