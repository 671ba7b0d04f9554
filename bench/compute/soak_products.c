#include "bench/compute/soak_products.h"

/* Tensor cores draw the most power, so they get most of the time. The CPU must repeat the FP32
 * work of one warp, which bounds its length. */
static const double TENSOR_US = 20e3, FP32_US = 4e3;
enum { FIRST_WITH_TENSOR_CORES = 70 };

static size_t warps_of(const struct launch *launch)
{
    return launch->blocks * launch->threads / WARP_LANES;
}

static void prepare_fp32(struct trial *trial, unsigned draw, struct products *products)
{
    struct soak_fp32_args *args = &products->fp32_args;
    *args = (struct soak_fp32_args){.seed = pattern_word(trial_seed(trial), draw), .steps = 64};
    products->fp32 = (struct launch){
        .kernel = soak_fp32_kernel(), .args = args, .blocks = 1, .threads = SOAK_THREADS};
    products->fp32.blocks = trial_wave(trial, &products->fp32);
    args->digests = trial_buffer(trial, warps_of(&products->fp32) * sizeof *args->digests);
    trial_calibrate(trial, &products->fp32, &args->steps, FP32_US);
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        products->fp32_digest ^= soak_lane_digest(args->seed, lane, args->steps);
}

static void prepare_tensor(struct trial *trial, unsigned draw, struct tensor_product *product)
{
    const struct tensor_choice choice = {TENSOR_FP16,
                                         tensor_fastest_instruction(trial_card(trial), TENSOR_FP16),
                                         TENSOR_MOST_WARPS, TENSOR_DIGESTED, .draw = draw};
    tensor_product_prepare(trial, choice, product);
    trial_calibrate(trial, &product->launch, &product->args.rounds, TENSOR_US);
}

void products_prepare(struct trial *trial, unsigned draw, struct products *products)
{
    *products = (struct products){0};
    prepare_fp32(trial, draw, products);
    if (trial_card(trial)->code_architecture >= FIRST_WITH_TENSOR_CORES)
        prepare_tensor(trial, draw, &products->tensor);
    const size_t warps = warps_of(&products->fp32) + warps_of(&products->tensor.launch);
    products->digests = trial_scratch(trial, warps * sizeof *products->digests);
    products->sums = trial_scratch(trial, warps * sizeof *products->sums);
}

/* Both clear their outputs first, so that those of the last launch cannot pass for new ones. */
static double run_fp32_us(struct trial *trial, struct products *products)
{
    const size_t warps = warps_of(&products->fp32), bytes = warps * sizeof *products->digests;
    trial_zero(trial, products->fp32_args.digests, bytes);
    const double time_us = trial_time_us(trial, &products->fp32);
    trial_copy(trial, products->digests, products->fp32_args.digests, bytes, 0);
    trial_wait(trial, 0);
    for (size_t warp = 0; warp < warps; warp++)
        products->wrong_fp32 += products->digests[warp] != products->fp32_digest;
    return time_us;
}

/* What most of the first three blocks found for that warp of a block. */
static uint32_t agreed_digest(const uint32_t *digests, size_t blocks, size_t warp)
{
    const uint32_t second = digests[1 % blocks * TENSOR_MOST_WARPS + warp],
                   third = digests[2 % blocks * TENSOR_MOST_WARPS + warp];
    return second == third ? second : digests[warp];
}

static double run_tensor_us(struct trial *trial, struct products *products)
{
    const struct tensor_product *product = &products->tensor;
    const size_t warps = warps_of(&product->launch);
    trial_zero(trial, product->args.sums, warps * sizeof *products->sums);
    const double time_us = trial_time_us(trial, &product->launch);
    trial_copy(trial, products->sums, product->args.sums, warps * sizeof *products->sums, 0);
    trial_copy(trial, products->digests, product->args.equal_rounds,
               warps * sizeof *products->digests, 0);
    trial_wait(trial, 0);
    for (size_t warp = 0; warp < warps; warp++) {
        const size_t in_block = warp % TENSOR_MOST_WARPS;
        const double sum = product->sums[in_block];
        const bool is_near =
            fabs(products->sums[warp] - sum) <= product->tolerance * fmax(1, fabs(sum));
        products->wrong_tensor +=
            !is_near || products->digests[warp] !=
                            agreed_digest(products->digests, product->launch.blocks, in_block);
    }
    return time_us;
}

double products_run_us(struct trial *trial, struct products *products)
{
    const double fp32_us = run_fp32_us(trial, products);
    return products->tensor.launch.kernel ? run_tensor_us(trial, products) : fp32_us;
}

double products_operations(const struct products *products)
{
    const struct tensor_product *tensor = &products->tensor;
    return tensor->launch.kernel
               ? (double)warps_of(&tensor->launch) * tensor->args.rounds * tensor->warp_operations
               : 2.0 * (double)warps_of(&products->fp32) * WARP_LANES * SOAK_CHAINS *
                     products->fp32_args.steps;
}

void products_finish(struct trial *trial, const struct products *products)
{
    if (products->wrong_tensor > 0)
        trial_reject(trial, "%zu matrix product%s on the tensor cores came out wrong",
                     products->wrong_tensor, products->wrong_tensor == 1 ? "" : "s");
    if (products->wrong_fp32 > 0)
        trial_reject(trial, "%zu chain%s of FP32 multiply-adds came out wrong",
                     products->wrong_fp32, products->wrong_fp32 == 1 ? "" : "s");
}
