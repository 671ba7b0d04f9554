/* One SM times each load of a chain that others have just written. A second reading would not do:
 * the first leaves a copy of every far line in the reader's own part of L2.
 *
 * No call places a block on an SM. So the grid fills the chip, and each block looks where it is. */

#include "kernels/latency/l2_map.h"

/* A block that left at once would give its place to the next, and some SM might get none. */
constexpr uint64_t HOLD_CYCLES = 10000;

__global__ void __launch_bounds__(L2_MAP_THREADS) l2_map_write(const l2_map_args args)
{
    const uint64_t start = read_clock();
    const uint32_t sm = read_sm_id() % SM_IDS, line = threadIdx.x;
    const bool writes =
        args.writer == L2_MAP_EVERY_SM ? line % gridDim.x == blockIdx.x : sm == args.writer;
    if (line < L2_MAP_LINES && writes) {
        char *node = args.lines + (size_t)line * L2_MAP_STRIDE_BYTES;
        *(char **)node = node + L2_MAP_STRIDE_BYTES;
    }
    if (threadIdx.x == 0)
        args.record->sm_exists[sm] = 1;
    if (grid_thread() == 0) {
        args.record->claimed = 0;
        args.record->cycles = 0;
    }
    hold_place(start, HOLD_CYCLES);
}

static __device__ __forceinline__ uint64_t follow_past_l1(uint64_t node)
{
    asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(node)::"memory");
    return node;
}

/* A load is issued when the one before has come back. The clock is read just after that, so reading
 * and storing it pass while the load is under way, and add nothing. */
static __device__ __forceinline__ void time_loads(const l2_map_args &args)
{
    __shared__ uint32_t issued[L2_MAP_LINES + 1];
    uint64_t node = (uint64_t)args.lines;
#pragma unroll 1
    for (uint32_t line = 0; line < L2_MAP_LINES; line += L2_MAP_UNROLLED) {
#pragma unroll
        for (unsigned i = 0; i < L2_MAP_UNROLLED; i++) {
            node = follow_past_l1(node);
            issued[line + i] = (uint32_t)read_clock();
        }
    }
    /* The store needs the last load, so the clock is not read before that has come back. */
    args.record->reached_line = (uint32_t)(node - (uint64_t)args.lines) / L2_MAP_STRIDE_BYTES;
    issued[L2_MAP_LINES] = (uint32_t)read_clock();
    args.record->cycles = issued[L2_MAP_LINES] - issued[0];
    for (uint32_t line = 0; line < L2_MAP_LINES; line++)
        args.record->load_cycles[line] = issued[line + 1] - issued[line];
}

__global__ void __launch_bounds__(L2_MAP_THREADS) l2_map_read(const l2_map_args args)
{
    hold_place(read_clock(), HOLD_CYCLES);
    if (threadIdx.x == 0 && read_sm_id() % SM_IDS == args.reader &&
        atomicExch(&args.record->claimed, 1) == 0)
        time_loads(args);
}

const void *l2_map_write_kernel(void)
{
    return (const void *)l2_map_write;
}

const void *l2_map_read_kernel(void)
{
    return (const void *)l2_map_read;
}
