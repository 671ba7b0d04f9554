#include "harness/suite/gpu/service_kernels.h"

static __device__ size_t grid_thread()
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ size_t grid_threads()
{
    return (size_t)gridDim.x * blockDim.x;
}

__global__ void service_spin(const spin_args args)
{
    const long long start = clock64();
    while ((uint64_t)(clock64() - start) < args.cycles) {
    }
}

__global__ void service_read_clock(const clock_args args)
{
    const long long start = clock64();
    *args.cycles = (uint64_t)(clock64() - start);
}

__global__ void service_fill(const fill_args args)
{
    for (size_t i = grid_thread(); i < args.count; i += grid_threads()) {
        if (args.pattern == PATTERN_WORDS)
            static_cast<uint32_t *>(args.buffer)[i] = pattern_word(args.seed, i);
        else if (args.pattern == PATTERN_FLOATS)
            static_cast<float *>(args.buffer)[i] = pattern_float(args.seed, i);
        else
            static_cast<double *>(args.buffer)[i] = pattern_double(args.seed, i);
    }
}

__global__ void service_checksum(const checksum_args args)
{
    unsigned long long sum = 0;
    for (size_t i = grid_thread(); i < args.count; i += grid_threads())
        sum += pattern_checksum(args.words[i], i);
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(args.sum, sum);
}

__global__ void service_pick(const pick_args args)
{
    for (size_t i = grid_thread(); i < args.count * args.bytes_each; i += grid_threads())
        args.values[i] =
            args.buffer[args.indices[i / args.bytes_each] * args.bytes_each + i % args.bytes_each];
}

template <typename element>
static __device__ void find_poison(const poison_args &args)
{
    const bool dense = args.width == args.pitch;
    for (size_t i = args.nth + grid_thread(); i < args.end; i += grid_threads()) {
        const size_t index = dense ? i : i / args.width * args.pitch + i % args.width;
        if (static_cast<const element *>(args.buffer)[index] != static_cast<element>(UINT64_MAX))
            continue;
        const size_t slot = atomicAdd(args.count, 1ULL);
        if (slot >= args.room)
            return;
        args.indices[slot] = index;
    }
}

__global__ void service_find_poison(const poison_args args)
{
    if (args.bytes_each == 1)
        find_poison<uint8_t>(args);
    else if (args.bytes_each == 2)
        find_poison<uint16_t>(args);
    else if (args.bytes_each == 4)
        find_poison<uint32_t>(args);
    else
        find_poison<uint64_t>(args);
}

const void *clock_kernel(void)
{
    return (const void *)service_read_clock;
}

const void *spin_kernel(void)
{
    return (const void *)service_spin;
}

const void *fill_kernel(void)
{
    return (const void *)service_fill;
}

const void *checksum_kernel(void)
{
    return (const void *)service_checksum;
}

const void *pick_kernel(void)
{
    return (const void *)service_pick;
}

const void *poison_kernel(void)
{
    return (const void *)service_find_poison;
}
