/* One instruction, timed inside the kernel: what does __match_any_sync cost when the lanes of a
 * warp hold different values? It needs compute capability 7.0. warpgauge run match.cu */

#include <warpgauge.cuh>

constexpr int ROUNDS = 256;

/* Lanes that hold one value get one mask, and other lanes another. So each round can take the last
 * one's result as its value, and cannot begin before that ends. */
__global__ void match(int values, unsigned *masks, long long *cycles)
{
    unsigned mask = threadIdx.x % values;
    const long long start = clock64();
#pragma unroll
    for (int round = 0; round < ROUNDS; round++)
        mask = __match_any_sync(~0U, mask);
    masks[threadIdx.x] = mask;
    *cycles = clock64() - start;
}

WARPGAUGE(match)
{
    int values = trial.axis("values", "1:32:x2");
    trial.about("What does __match_any_sync cost, by the distinct values in a warp?");
    if (values == 32)
        trial.constant("match_distinct_cycles");
    auto masks = trial.output<unsigned>(32);
    trial.counter("smsp__inst_executed.sum");
    trial.per(ROUNDS).cycles([&](long long *cycles) { match<<<1, 32>>>(values, masks, cycles); });
    trial.expect(masks, [&](size_t lane) {
        unsigned mask = 0;
        for (size_t other = lane % values; other < 32; other += values)
            mask |= 1U << other;
        return mask;
    });
}
