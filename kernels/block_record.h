#pragma once

#include "kernels/kernel.h"

/* Where and when a block ran. Each SM has its own clock, so only its own blocks' times compare. */
struct block_record {
    uint64_t start, end;
    uint32_t sm;
};

#ifdef __CUDACC__
#include "kernels/device.cuh"

/* Every thread calls it when its work is done. */
__device__ __forceinline__ void record_block(block_record *records, uint64_t start)
{
    __syncthreads();
    if (threadIdx.x == 0)
        records[blockIdx.x] = {start, read_clock(), read_sm_id()};
}
#endif
