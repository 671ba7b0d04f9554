/* The kernel of the experiments that time what surrounds a kernel: launches, copies and waits. A
 * thread moves 8 bytes and makes one integer multiply-add a step. */

#include "kernels/common/advance.h"
#include "kernels/common/device.cuh"

static __device__ __forceinline__ void advance_word(const advance_args &args)
{
    const size_t index = grid_thread();
    if (index < args.words)
        args.out[index] = advanced(args.in[index], args.recurrence);
}

__global__ void __launch_bounds__(ADVANCE_THREADS) advance_words(const advance_args args)
{
    advance_word(args);
}

__global__ void __launch_bounds__(ADVANCE_THREADS) advance_dependent(const advance_args args)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
    advance_word(args);
}

const void *advance_kernel()
{
    return (const void *)advance_words;
}

const void *advance_dependent_kernel()
{
    return (const void *)advance_dependent;
}
