#pragma once

/* Kernels that a program's author did not write, known by their names. This is all in the header,
 * so that the injected library needs nothing else of the folder. */

#include <fnmatch.h>
#include <stddef.h>

/* Whose kernel it is, or NULL. The name may be mangled. */
static inline const char *library_of(const char *name)
{
    static const struct {
        const char *glob, *library;
    } marks[] = {
        {"*cudnn*", "cuDNN"},
        {"nvjet_*", "cuBLAS"},
        {"*cublas*", "cuBLAS"},
        {"ampere_*", "cuBLAS"},
        {"turing_*", "cuBLAS"},
        {"volta_*", "cuBLAS"},
        {"maxwell_*", "cuBLAS"},
        {"*gemv2[NT]_kernel*", "cuBLAS"},
        {"*gemvx*", "cuBLAS"},
        {"sm*_xmma_*", "cuBLAS or cuDNN"},
        {"*at::native::*", "PyTorch"},
        {"_ZN2at6native*", "PyTorch"},
        {"*at::cuda::*", "PyTorch"},
        {"_ZN2at4cuda*", "PyTorch"},
        {"*softmax_warp_*", "PyTorch"},
        {"*pytorch_flash*", "PyTorch"},
        {"triton_poi_*", "PyTorch"},
        {"triton_red_*", "PyTorch"},
        {"triton_per_*", "PyTorch"},
        {"*cutlass*", "CUTLASS"},
        {"*cusparse*", "cuSPARSE"},
        {"*cusolver*", "cuSOLVER"},
        {"*regular_fft*", "cuFFT"},
        {"*vector_fft*", "cuFFT"},
        {"*ncclDev*", "NCCL"},
        {"*ncclKernel*", "NCCL"},
        {"cupy_*", "CuPy"},
        {"*cub::*", "CUB"},
        {"_ZN3cub*", "CUB"},
        {"*thrust::*", "Thrust"},
        {"_ZN6thrust*", "Thrust"},
        {"loop_*_fusion*", "XLA"},
        {"input_*_fusion*", "XLA"},
        {"gemm_fusion*", "XLA"},
    };
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (fnmatch(marks[i].glob, name, 0) == 0)
            return marks[i].library;
    return NULL;
}
