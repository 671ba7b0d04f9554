/* Experiments for on_gpu.sh: what only a real card and its runtime can show. */

#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <warpgauge.cuh>

constexpr size_t N = 1 << 22;
constexpr int THREADS = 256, BLOCKS = N / THREADS;

__global__ void add_one(const float *x, float *y)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = x[i] + 1;
}

__global__ void spin(long long cycles)
{
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}

static cudaStream_t stream_of(unsigned flags)
{
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

WARPGAUGE(streams)
{
    auto way = trial.variant("given,default,blocking,joined,waiting,apart,half-apart,unseen,empty");
    auto x = trial.random<float>(N), y = trial.output<float>(N), z = trial.output<float>(N);
    const cudaStream_t other =
        stream_of(way == "blocking" ? cudaStreamDefault : cudaStreamNonBlocking);
    cudaEvent_t event = nullptr;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    trial.time([&] {
        if (way == "joined") {
            cudaEventRecord(event, trial.stream());
            cudaStreamWaitEvent(other, event);
        }
        if (way == "unseen")
            spin<<<1, 1, 0, other>>>(1000);
        else if (way == "default" || way == "waiting")
            add_one<<<BLOCKS, THREADS>>>(x, y);
        else if (way != "empty")
            add_one<<<BLOCKS, THREADS, 0, way == "given" ? trial.stream() : other>>>(x, y);
        if (way == "half-apart")
            add_one<<<BLOCKS, THREADS>>>(x, z);
        if (way == "waiting")
            cudaDeviceSynchronize();
        if (way == "joined") {
            cudaEventRecord(event, other);
            cudaStreamWaitEvent(trial.stream(), event);
        }
    });
    trial.expect(y, [&](size_t i) { return x.host(i) + 1; });
    cudaEventDestroy(event);
    cudaStreamDestroy(other);
}

WARPGAUGE(least)
{
    auto work = trial.variant("kernel,memset");
    auto word = trial.output<int>(1);
    trial.warm().time([&] {
        if (work == "kernel")
            spin<<<1, 1>>>(0);
        else
            cudaMemsetAsync(word, 0, sizeof(int));
    });
}

WARPGAUGE(in_place)
{
    auto l2 = trial.choice("l2", "cold,warm");
    auto x = trial.random<float>(N);
    trial.cold(l2 == "cold").counter("dram__bytes_read.sum").counter("lts__t_sector_hit_rate.pct");
    trial.bytes(8 * N).time([&] { add_one<<<BLOCKS, THREADS>>>(x, x); });
    trial.expect(x, [&](size_t i) { return x.host(i) + 1; });
}

WARPGAUGE(product)
{
    const int n = trial.axis("n", "2048");
    auto a = trial.random<__half>(n * n), b = trial.random<__half>(n * n);
    auto c = trial.output<float>(n * n);
    cublasHandle_t handle = nullptr;
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
        exit(1);
    const float one = 1, zero = 0;
    trial.flops(2.0 * n * n * n, "tensor_fp16").time([&] {
        cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, a, CUDA_R_16F, n, b,
                     CUDA_R_16F, n, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                     CUBLAS_GEMM_DEFAULT);
    });
    trial.expect(
        c,
        [&](size_t i) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += (float)a.host(i % n * n + k) * (float)b.host(i / n * n + k);
            return sum;
        },
        1e-3);
    cublasDestroy(handle);
}

WARPGAUGE(mistakes)
{
    auto kind = trial.variant("none,one-wrong,refused,fault,too-long");
    auto x = trial.random<float>(N), y = trial.output<float>(N);
    trial.time([&] {
        add_one<<<BLOCKS, kind == "refused" ? 2048 : THREADS>>>(
            kind == "fault" ? nullptr : x.data(), y);
        if (kind == "one-wrong")
            cudaMemsetAsync(y + 1234567, 0, sizeof(float));
        if (kind == "too-long")
            spin<<<1, 1>>>(4000000000);
    });
    trial.expect(y, [&](size_t i) { return x.host(i) + 1; });
}
