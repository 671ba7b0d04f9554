#pragma once

/* What the mma.sync and wgmma kernels share: the loop of rounds, the outputs, and which formats
 * and modes have a kernel. */

#include "kernels/common/device.cuh"
#include "kernels/compute/tensor.h"

#define TOOLKIT_VERSION (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
#define TOOLKIT_HAS_SPARSE (TOOLKIT_VERSION >= 1205)

__device__ __forceinline__ uint64_t tensor_nanoseconds()
{
    uint64_t nanoseconds = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds)::"memory");
    return nanoseconds;
}

template <typename Sum, unsigned COUNT>
__device__ __forceinline__ void tensor_store(const tensor_args &args, const Sum (&tile)[COUNT],
                                             uint32_t of_rounds)
{
    Sum lane_sum = 0;
#pragma unroll
    for (unsigned i = 0; i < COUNT; i++)
        lane_sum += tile[i];
    double sum = lane_sum;
#pragma unroll
    for (unsigned distance = WARP_LANES / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    if (threadIdx.x % WARP_LANES == 0) {
        args.sums[grid_thread() / WARP_LANES] = sum * args.scale;
        args.equal_rounds[grid_thread() / WARP_LANES] = of_rounds;
    }
}

template <typename Sum, unsigned COUNT, typename Multiply>
__device__ __forceinline__ void tensor_timed_rounds(const tensor_args &args, Sum (&tile)[COUNT],
                                                    Multiply multiply)
{
    Sum first = 0;
    uint32_t equal_rounds = 0;
    const uint64_t start_ns = tensor_nanoseconds(), start = read_clock_before_block();
    uint32_t round = 0;
#pragma unroll 1
    do {
        multiply();
        /* This also gives every round a use, so that the compiler keeps it. */
        first = round == 0 ? tile[0] : first;
        equal_rounds += tile[0] == first;
    } while (++round < args.rounds);
    const uint64_t stop = read_clock_after_block(), stop_ns = tensor_nanoseconds();
    tensor_store(args, tile, equal_rounds);
    if (grid_thread() == 0)
        *args.span = {stop - start, stop_ns - start_ns};
}

/* For a soak, in which no wrong bit of any round may pass. */
template <unsigned COUNT, typename Multiply>
__device__ __forceinline__ void tensor_digested_rounds(const tensor_args &args,
                                                       float (&tile)[COUNT], Multiply multiply)
{
    uint32_t digest = threadIdx.x, round = 0;
#pragma unroll 1
    do {
        multiply();
        /* Each step is one-to-one, so a single wrong element always changes the digest. */
#pragma unroll
        for (unsigned i = 0; i < COUNT; i++)
            digest = __funnelshift_l(digest, digest, 13) * 0x9E3779B1U + __float_as_uint(tile[i]);
    } while (++round < args.rounds);
    tensor_store(args, tile, warp_xor(digest));
}

/* `multiply` computes the tile from zero. Sums that ran on through a whole launch would grow until
 * the products were rounded away, and neither the check nor the power drawn would mean much. */
template <tensor_mode MODE, typename Sum, unsigned COUNT, typename Multiply>
__device__ __forceinline__ void tensor_rounds(const tensor_args &args, Sum (&tile)[COUNT],
                                              Multiply multiply)
{
    if constexpr (MODE == TENSOR_DIGESTED)
        tensor_digested_rounds(args, tile, multiply);
    else
        tensor_timed_rounds(args, tile, multiply);
}

/* A lane's registers of one slice of an operand, in the layout that all cards since Turing use:
 * four lanes share a row, and further registers go first eight rows down, then along the row. */
template <unsigned ROWS, typename Word, unsigned COUNT>
__device__ __forceinline__ void tensor_load(Word (&words)[COUNT], const void *matrix,
                                            unsigned first_row, unsigned slice)
{
    constexpr unsigned DOWN = ROWS / 8, ROW_WORDS = TENSOR_ROW_BYTES / sizeof(Word);
    const unsigned lane = threadIdx.x % WARP_LANES;
#pragma unroll
    for (unsigned i = 0; i < COUNT; i++) {
        const unsigned row = (first_row + lane / 4 + i % DOWN * 8) % TENSOR_ROWS;
        const unsigned word = (slice * (COUNT / DOWN) + i / DOWN) * 4 + lane % 4;
        words[i] = static_cast<const Word *>(matrix)[row * ROW_WORDS + word];
    }
}

/* A lane's register that says which elements 16 rows of a sparse slice keep. With elements of one
 * byte it has eight groups of one row. Otherwise it has four groups of two rows, and only the first
 * two of every four lanes are read. */
template <tensor_format FORMAT>
__device__ __forceinline__ uint32_t tensor_load_kept(const uint16_t *kept, unsigned first_row,
                                                     unsigned slice)
{
    const unsigned lane = threadIdx.x % WARP_LANES;
    const auto four_groups = [&](unsigned eighth_rows, unsigned nth) -> uint32_t {
        const unsigned row = (first_row + lane / 4 + eighth_rows * 8) % TENSOR_ROWS;
        return kept[row * (TENSOR_ROW_GROUPS / 4) + nth];
    };
    if constexpr (FORMAT == TENSOR_FP8 || FORMAT == TENSOR_INT8) {
        const unsigned nth = slice * 4 + lane / 2 % 2 * 2;
        return four_groups(lane % 2, nth) | four_groups(lane % 2, nth + 1) << 16;
    } else {
        const unsigned nth = slice * 2 + lane % 2;
        return four_groups(0, nth) | four_groups(1, nth) << 16;
    }
}

/* `Kernels::of<FORMAT, MODE>()` gives an instruction's kernel, or NULL. */
template <typename Kernels, tensor_format FORMAT = TENSOR_FP16>
const void *tensor_kernel(tensor_format format, tensor_mode mode)
{
    if constexpr (FORMAT != TENSOR_FP64)
        if (format != FORMAT)
            return tensor_kernel<Kernels, tensor_format(FORMAT + 1)>(format, mode);
    switch (mode) {
    case TENSOR_INDEPENDENT:
        return Kernels::template of<FORMAT, TENSOR_INDEPENDENT>();
    case TENSOR_DEPENDENT:
        return Kernels::template of<FORMAT, TENSOR_DEPENDENT>();
    case TENSOR_DIGESTED:
        if constexpr (FORMAT == TENSOR_FP16)
            return Kernels::template of<FORMAT, TENSOR_DIGESTED>();
        break;
    case TENSOR_SPARSE:
        if constexpr (FORMAT != TENSOR_FP64 && TOOLKIT_HAS_SPARSE)
            return Kernels::template of<FORMAT, TENSOR_SPARSE>();
        break;
    }
    return nullptr;
}
