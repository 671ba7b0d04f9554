#pragma once

/* As much of CUDA as warpgauge.cuh needs, for experiments whose kernels are loops on the host. */

#define CUDART_VERSION 12060
#define cudaStreamLegacy nullptr

using cudaError_t = int;
using cudaStream_t = void *;

inline cudaError_t last_error;

inline cudaError_t cudaGetLastError()
{
    const cudaError_t error = last_error;
    last_error = 0;
    return error;
}

inline const char *cudaGetErrorString(cudaError_t)
{
    return "invalid configuration argument";
}
