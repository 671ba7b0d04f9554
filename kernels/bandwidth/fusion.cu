/* An element-wise kernel as a framework writes it: a thread loads 16 bytes, applies the operations
 * in registers, and stores 16 bytes. An operation is one integer multiply-add on each word. */

#include "kernels/bandwidth/fusion.h"
#include "kernels/common/device.cuh"

__global__ void __launch_bounds__(FUSION_THREADS) fusion_pass(const advance_args args)
{
    static_assert(sizeof(uint4) == FUSION_THREAD_WORDS * sizeof(uint32_t), "one vector a thread");
    const recurrence rule = args.recurrence;
    uint4 words = reinterpret_cast<const uint4 *>(args.in)[grid_thread()];
#pragma unroll 8
    for (uint32_t step = 0; step < rule.steps; step++)
        words = {
            words.x * rule.multiplier + rule.increment, words.y * rule.multiplier + rule.increment,
            words.z * rule.multiplier + rule.increment, words.w * rule.multiplier + rule.increment};
    reinterpret_cast<uint4 *>(args.out)[grid_thread()] = words;
}

const void *fusion_kernel()
{
    return (const void *)fusion_pass;
}
