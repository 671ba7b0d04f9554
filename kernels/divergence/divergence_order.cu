/* One warp parts at an if/else, and each path reads the clock after every step. No lane waits for
 * another's store, which would hang a card before Volta: a polling loop only looks like a wait to
 * the compiler, and ends after its few steps like the others. */

#include "kernels/common/device.cuh"
#include "kernels/divergence/divergence_order.h"

constexpr unsigned SECTOR_WORDS = 8;

/* In shared memory, where a store disturbs the paths least. */
struct order_trace {
    uint64_t stamps[ORDER_MOMENTS][WARP_LANES];
    uint32_t values[ORDER_MOMENTS][WARP_LANES];
};

template <order_wait WAIT>
__device__ __forceinline__ uint32_t wait_once(const uint32_t *ring, uint32_t at)
{
    if (WAIT == ORDER_LOAD)
        return ring[at * ORDER_LINE_WORDS];
    if (WAIT == ORDER_POLL)
        return ((const volatile uint32_t *)ring)[at * ORDER_LINE_WORDS];
#if __CUDA_ARCH__ >= 700
    __nanosleep(ORDER_SLEEP_NS);
#endif
    return at;
}

template <order_wait WAIT, uint32_t FACTOR>
__device__ __forceinline__ void run_path(const divergence_order_args &args, const uint32_t *ring,
                                         uint32_t value, order_trace &trace)
{
    uint32_t step = 0, at = 0;
    trace.stamps[0][threadIdx.x] = read_clock();
#pragma unroll 1
    do {
        step++;
        at = wait_once<WAIT>(ring, at);
        value = value * FACTOR + at;
        /* The store needs the load's result, and so keeps the clock read behind it. */
        trace.values[step][threadIdx.x] = value;
        trace.stamps[step][threadIdx.x] = read_clock();
    } while (step < args.steps && (WAIT != ORDER_POLL || at != args.awaited));
}

template <order_wait WAIT, bool SYNCWARP>
__global__ void divergence_order(const divergence_order_args args)
{
    __shared__ order_trace trace;
    const uint32_t lane = threadIdx.x, value = pattern_word(args.seed, lane);
    uint64_t start = 0;
    uint32_t together = 0;
#pragma unroll 1
    for (uint32_t pass = 0; pass < args.passes; pass++) {
        /* Each path of each pass has its own sector of the same lines. So every load misses L1, and
         * both paths have the same way to L2. __ldcg will not do: up to sm_89 it yields as a poll
         * does. */
        const uint32_t *ring = args.ring + pass * 2 * SECTOR_WORDS;
        __syncwarp();
        start = read_clock();
        if (lane < args.if_lanes)
            run_path<WAIT, ORDER_IF_FACTOR>(args, ring, value, trace);
        else
            run_path<WAIT, ORDER_ELSE_FACTOR>(args, ring + SECTOR_WORDS, value, trace);
        if (SYNCWARP)
            __syncwarp();
        together = __activemask();
        trace.stamps[ORDER_AFTER_BRANCH][lane] = read_clock();
    }
    /* Or the first path's stores to global memory would lie in the second path's time. */
    __syncwarp();
    args.out[lane] = trace.values[args.steps][lane];
    args.together[lane] = __popc(together);
#pragma unroll 1
    for (unsigned moment = 0; moment < ORDER_MOMENTS; moment++)
        args.cycles[moment * WARP_LANES + lane] = trace.stamps[moment][lane] - start;
}

template <order_wait WAIT>
static const void *kernel_of(bool syncwarp)
{
    return (const void *)(syncwarp ? divergence_order<WAIT, true> : divergence_order<WAIT, false>);
}

const void *divergence_order_kernel(order_wait wait, bool syncwarp)
{
    return wait == ORDER_LOAD   ? kernel_of<ORDER_LOAD>(syncwarp)
           : wait == ORDER_POLL ? kernel_of<ORDER_POLL>(syncwarp)
                                : kernel_of<ORDER_SLEEP>(syncwarp);
}
