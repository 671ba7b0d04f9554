#include "harness/profiler/rules/residency.h"

/* Registers go to a warp in lots of 256, from one of an SM's four files. */
enum { WARP = 32, REGISTER_LOT = 256, REGISTER_FILES = 4, SHARED_LOT_BYTES = 128 };

static double round_up(double value, double lot)
{
    return ceil(value / lot) * lot;
}

struct residency residency_of(const struct kernel_record *kernel, const struct captured_card *card)
{
    const double block_warps = ceil(kernel_threads(kernel) / WARP),
                 most_warps = card->max_threads_per_sm / WARP;
    const double shared_bytes =
        kernel->static_shared_bytes + kernel->dynamic_shared_bytes + card->reserved_shared_bytes;
    const double warps_by_registers =
        REGISTER_FILES * floor(card->registers_per_sm / REGISTER_FILES /
                               round_up(kernel->registers * WARP, REGISTER_LOT));
    const double blocks_by[] = {
        [LIMIT_NONE] = floor(most_warps / block_warps),
        [LIMIT_REGISTERS] = floor(warps_by_registers / block_warps),
        [LIMIT_SHARED_MEMORY] =
            floor(card->shared_bytes_per_sm / round_up(shared_bytes, SHARED_LOT_BYTES)),
        [LIMIT_BLOCK_SIZE] = card->max_blocks_per_sm,
    };
    enum limit limit = LIMIT_NONE;
    for (enum limit each = LIMIT_REGISTERS; each <= LIMIT_BLOCK_SIZE; each++)
        limit = blocks_by[each] < blocks_by[limit] ? each : limit;
    const double blocks = fmax(1, blocks_by[limit]);
    return (struct residency){blocks, blocks * block_warps, most_warps,
                              kernel_blocks(kernel) / (blocks * card->sm_count), limit};
}
