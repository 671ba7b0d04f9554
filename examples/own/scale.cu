/* A streaming kernel: how near does it come to the card's bandwidth?
 *     warpgauge run scale.cu */

#include <warpgauge.cuh>

__global__ void scale(float factor, const float *x, float *y)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = factor * x[i];
}

WARPGAUGE(scale)
{
    const size_t n = 1 << 26;
    int threads = trial.axis("threads", "32:1024:x2");
    auto x = trial.random<float>(n), y = trial.output<float>(n);
    trial.bytes(8 * n).time([&] { scale<<<n / threads, threads>>>(2, x, y); });
    trial.expect(y, [&](size_t i) { return 2 * x.host(i); });
}
