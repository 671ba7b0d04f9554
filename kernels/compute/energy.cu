/* Steady loads that each use one part of the card. What a circuit draws depends on how many of its
 * bits change, so unlike in roofline.cu the arithmetic is on full, changing fractions. */

#include "kernels/common/device.cuh"
#include "kernels/compute/energy.h"

#include <type_traits>

/* Asking for only four resident blocks keeps the compiler from saving registers by working the
 * addends out again in every round. */
template <unsigned BYTES>
__global__ void __launch_bounds__(ENERGY_THREADS, 4)
    energy_arithmetic(const energy_arithmetic_args args)
{
    using T = std::conditional_t<BYTES == sizeof(float), float, double>;
    T x[ENERGY_CHAINS], c[ENERGY_CHAINS];
#pragma unroll
    for (unsigned i = 0; i < ENERGY_CHAINS; i++) {
        const size_t chain = grid_thread() * ENERGY_CHAINS + i;
        x[i] = args.scale * pattern_float(args.seed, chain);
        c[i] = args.scale * energy_addend(args.seed, chain);
    }
#pragma unroll 1
    for (uint32_t path = 0; path < args.paths; path++) {
#pragma unroll 1
        for (uint32_t left = threadIdx.x % args.paths == path ? args.rounds : 0; left > 0; left--) {
#pragma unroll
            for (unsigned step = 0; step < ENERGY_ROUND_STEPS * ENERGY_CHAINS; step++) {
                const unsigned i = step % ENERGY_CHAINS;
                x[i] = fma(x[i], x[i], c[i]);
            }
        }
        /* Or lanes that wait for their turn could go ahead, and meet the others in the loop. */
        __syncwarp();
    }
    double sum = 0;
#pragma unroll
    for (const T end : x)
        sum += end;
    args.sums[grid_thread()] = sum;
}

__global__ void __launch_bounds__(ENERGY_THREADS) energy_read(const energy_read_args args)
{
    const uint32_t hop = (uint32_t)grid_threads() * args.stride;
    uint32_t sum = 0, vector = (uint32_t)grid_thread() * args.stride;
#pragma unroll 1
    for (uint32_t left = args.rounds; left > 0; left--) {
#pragma unroll
        for (unsigned nth = 0; nth < ENERGY_ROUND_LOADS; nth++, vector += hop) {
            const uint4 loaded = __ldcg(static_cast<const uint4 *>(args.in) + (vector & args.mask));
            sum += loaded.x + loaded.y + loaded.z + loaded.w;
        }
    }
    args.sums[grid_thread()] = sum;
}

const void *energy_arithmetic_kernel(bool is_fp64)
{
    return is_fp64 ? (const void *)energy_arithmetic<sizeof(double)>
                   : (const void *)energy_arithmetic<sizeof(float)>;
}

const void *energy_read_kernel(void)
{
    return (const void *)energy_read;
}
