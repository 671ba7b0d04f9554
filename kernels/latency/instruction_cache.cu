/* A loop of independent multiply-adds, which only the fetching of instructions can hold up. One
 * long body serves every size, since a kernel for each would be many times the code. */

#include "kernels/common/device.cuh"
#include "kernels/latency/instruction_cache.h"

static __device__ __forceinline__ void run_segment(float (&chains)[CODE_CHAINS], float factor)
{
#ifdef __CUDA_ARCH__
#pragma unroll
    for (unsigned i = 0; i < segment_multiply_adds(__CUDA_ARCH__ / 10); i++)
        chains[i % CODE_CHAINS] = fmaf(chains[i % CODE_CHAINS], factor, 1);
#endif
}

/* The compiler would not unroll a loop of this length. */
#define SEGMENT                                                                                    \
    run_segment(chains, args.factor);                                                              \
    if (++done >= args.segments)                                                                   \
        continue;
#define FOUR_TIMES(code) code code code code
#define SIX_TIMES(code) code code code code code code
static_assert(CODE_SEGMENTS == 6 * 4 * 4, "the body below has this many");

__global__ void instruction_cache_laps(const instruction_cache_args args)
{
    float chains[CODE_CHAINS];
#pragma unroll
    for (unsigned i = 0; i < CODE_CHAINS; i++)
        chains[i] = (float)(threadIdx.x + i);
    uint64_t start = 0;
#pragma unroll 1
    for (uint32_t lap = 0; lap < CODE_WARMING_LAPS + args.laps; lap++) {
        if (lap == CODE_WARMING_LAPS)
            start = read_clock_before_block();
        uint32_t done = 0;
        SIX_TIMES(FOUR_TIMES(FOUR_TIMES(SEGMENT)))
    }
    const uint64_t end = read_clock_after_block();
    float count = 0;
#pragma unroll
    for (unsigned i = 0; i < CODE_CHAINS; i++)
        count += chains[i];
    args.counts[threadIdx.x] = count;
    if (threadIdx.x == 0)
        *args.cycles = end - start;
}

const void *instruction_cache_kernel(void)
{
    return (const void *)instruction_cache_laps;
}
