/* The source has a branch inside a loop. The compiler unrolls the loop and selects instead of
 * branching, which is what the machine-code checks exist to notice. */

#include "kernels/common/device.cuh"

__global__ void removed_branch(float *values, uint64_t *cycles)
{
    float value = values[threadIdx.x];
    const uint64_t start = read_clock();
    for (unsigned i = 0; i < 8; i++) {
        if (threadIdx.x > i)
            value = fmaf(value, 1.5F, 2.0F);
    }
    *cycles = read_clock() - start;
    values[threadIdx.x] = value;
}
