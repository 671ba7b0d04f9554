/* A library call, in two types, against a kernel of one's own.
 *     warpgauge run sum.cu */

#include <cub/device/device_reduce.cuh>
#include <warpgauge.cuh>

template <class T>
__global__ void add_up(const T *x, size_t n, T *total)
{
    T sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += x[i];
    atomicAdd(total, sum);
}

WARPGAUGE_TYPES(sum, unsigned, unsigned long long)
{
    auto way = trial.variant("cub,atomic");
    size_t bytes = trial.axis("size_bytes", "1MiB:256MiB:x4"), n = bytes / sizeof(T);
    auto x = trial.random<T>(n), total = trial.zeros<T>(1);

    size_t room = 0;
    cub::DeviceReduce::Sum(nullptr, room, x.data(), total.data(), n);
    auto scratch = trial.output<char>(room);

    trial.bytes(bytes).time([&] {
        if (way == "cub")
            cub::DeviceReduce::Sum(scratch, room, x.data(), total.data(), n, trial.stream());
        else
            add_up<T><<<512, 256>>>(x, n, total);
    });

    T wanted = 0;
    for (size_t i = 0; i < n; i++)
        wanted += x.host(i);
    trial.expect(total, [&](size_t) { return wanted; });
}
