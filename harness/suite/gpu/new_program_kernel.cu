/* Alone in its file, because a first launch takes longer the more kernels its module has. */

#include "harness/suite/gpu/new_program_kernel.h"
#include "harness/suite/gpu/pattern.h"

__global__ void service_first_kernel(const first_kernel_args args)
{
    const uint32_t index = args.first + threadIdx.x;
    args.words[index] = pattern_word(args.seed, index);
}

const void *first_kernel(void)
{
    return (const void *)service_first_kernel;
}
