#include "tests/bench/emulated.h"

#include "kernels/compute/soak.h"
#include "kernels/compute/tensor.h"
#include "tests/support/fake/fake.h"

enum { LANES = 32 };
static const double FP32_STEP_US = 50, TENSOR_ROUND_US = 10, MEMORY_WORDS_PER_US = 3e5;

static double fp32(const struct launch *launch, const struct soak_fp32_args *args)
{
    uint32_t digest = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        digest ^= soak_lane_digest(args->seed, lane, args->steps);
    for (size_t warp = 0; warp < launch->blocks * launch->threads / LANES; warp++)
        args->digests[warp] = digest;
    return args->steps * FP32_STEP_US;
}

static double memory(const struct soak_memory_args *args)
{
    for (size_t i = args->first; i < args->end && i < args->first + EMULATED_WORDS; i++) {
        const uint32_t wrong =
            args->memory[i] ^ pattern_word(args->expected.seed, i) ^ args->expected.flip;
        if (args->tally && wrong)
            *args->tally =
                (struct soak_tally){args->tally->wrong_words + 1, i, args->tally->bits | wrong};
        args->memory[i] = pattern_word(args->next.seed, i) ^ args->next.flip;
    }
    return (double)(args->end - args->first) / MEMORY_WORDS_PER_US;
}

/* The operands are all normal FP16 numbers. */
static double column_sum(const uint16_t *matrix, unsigned column, unsigned first_row, unsigned rows)
{
    double sum = 0;
    for (size_t row = first_row; row < first_row + rows; row++) {
        const int bits = matrix[row % TENSOR_ROWS * (TENSOR_ROW_BYTES / 2) + column];
        sum += (bits >> 15 ? -1 : 1) * (1024.0 + bits % 1024) * (1 << (bits >> 10) % 32) / 0x1p25;
    }
    return sum;
}

struct tile {
    unsigned m, n, k, slices;
};

static double tensor(const struct launch *launch, const struct tensor_args *args, struct tile tile)
{
    double sums[TENSOR_MOST_WARPS] = {0};
    for (unsigned column = 0; column < tile.k * tile.slices; column++) {
        const double of_b = column_sum(args->b, column, 0, tile.n);
        for (unsigned warp = 0; warp < TENSOR_MOST_WARPS; warp++)
            sums[warp] += column_sum(args->a, column, warp * tile.m, tile.m) * of_b;
    }
    for (size_t warp = 0; warp < launch->blocks * TENSOR_MOST_WARPS; warp++) {
        args->sums[warp] = sums[warp % TENSOR_MOST_WARPS] * args->steps / tile.slices * args->scale;
        args->equal_rounds[warp] = pattern_word(args->rounds, warp % TENSOR_MOST_WARPS);
    }
    return args->rounds * TENSOR_ROUND_US;
}

double emulate_soak(const struct launch *launch)
{
    if (launch->kernel == soak_fp32_kernel())
        return fp32(launch, launch->args);
    if (launch->kernel == soak_memory_kernel())
        return memory(launch->args);
    /* A Hopper takes mma.sync only in a build without wgmma. */
    const unsigned k = fake.cards[0].architecture < 80 ? 8 : 16;
    return tensor(launch, launch->args,
                  launch->kernel == tensor_mma_kernel(TENSOR_FP16, TENSOR_DIGESTED)
                      ? (struct tile){32, 32, k, 2}
                      : (struct tile){16, 256, 16, 4});
}
