/* Matrix products by Hopper's wgmma, in its largest shape: four warps multiply 64 rows of A, held
 * in registers, by 256 rows of B in shared memory, 32 bytes along k at a time, or 64 if A is
 * sparse. B then takes all of shared memory's bandwidth, so A could not come from there too. */

#include "kernels/compute/tensor.h"

#ifdef BUILT_FOR_SM90A

#include "kernels/compute/tensor_rounds.cuh"

#include <type_traits>

constexpr unsigned WARP_ROWS = 16, SUMS = WARP_ROWS * TENSOR_ROWS / WARP_LANES;
/* Shared memory is described in chunks, and swizzled in groups of eight rows. */
constexpr unsigned CHUNK_BYTES = 16, ROW_CHUNKS = TENSOR_ROW_BYTES / CHUNK_BYTES;
constexpr unsigned GROUP_BYTES = 8 * TENSOR_ROW_BYTES;

#define SUMS_4(AS, i) AS(d[i]), AS(d[i + 1]), AS(d[i + 2]), AS(d[i + 3])
#define SUMS_16(AS, i) SUMS_4(AS, i), SUMS_4(AS, i + 4), SUMS_4(AS, i + 8), SUMS_4(AS, i + 12)
#define SUMS_64(AS, i) SUMS_16(AS, i), SUMS_16(AS, i + 16), SUMS_16(AS, i + 32), SUMS_16(AS, i + 48)
/* clang-format off */
#define TEN(tens) \
    "%" #tens "0,%" #tens "1,%" #tens "2,%" #tens "3,%" #tens "4," \
    "%" #tens "5,%" #tens "6,%" #tens "7,%" #tens "8,%" #tens "9,"
#define WGMMA(AS, sp, k_and_types, sparsity, options) \
    asm volatile("{ .reg .pred keep; setp.ne.u32 keep, %133, 0;" \
                 "wgmma.mma_async" sp ".sync.aligned.m64n256" k_and_types " {" \
                 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) \
                 "%120,%121,%122,%123,%124,%125,%126,%127}," \
                 "{%128,%129,%130,%131}, %132, " sparsity "keep" options "; }" \
                 : SUMS_64(AS, 0), SUMS_64(AS, 64) \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(keep_sums), "r"(kept) \
                 : "memory")
#define DENSE_OR_SPARSE(AS, dense_k, sparse_k, types, options) \
    do { \
        if constexpr (SPARSE) \
            WGMMA(AS, ".sp", sparse_k types, "%134, 0, ", options); \
        else \
            WGMMA(AS, "", dense_k types, "", options); \
    } while (false)
/* clang-format on */

/* The options neither negate nor transpose. */
template <tensor_format FORMAT, bool SPARSE, typename Sum>
__device__ __forceinline__ void start_product(Sum (&d)[SUMS], const uint32_t (&a)[4], uint32_t kept,
                                              uint64_t b, uint32_t keep_sums)
{
    if constexpr (FORMAT == TENSOR_FP16)
        DENSE_OR_SPARSE("+f", "k16", "k32", ".f32.f16.f16", ", 1, 1, 0");
    else if constexpr (FORMAT == TENSOR_BF16)
        DENSE_OR_SPARSE("+f", "k16", "k32", ".f32.bf16.bf16", ", 1, 1, 0");
    else if constexpr (FORMAT == TENSOR_TF32)
        DENSE_OR_SPARSE("+f", "k8", "k16", ".f32.tf32.tf32", ", 1, 1");
    else if constexpr (FORMAT == TENSOR_FP8)
        DENSE_OR_SPARSE("+f", "k32", "k64", ".f32.e4m3.e4m3", ", 1, 1");
    else
        DENSE_OR_SPARSE("+r", "k32", "k64", ".s32.s8.s8", "");
}

__device__ __forceinline__ void wait_for_products()
{
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

/* The compiler does not know that the sums change until the wait, so this pins their uses. */
template <typename Sum>
__device__ __forceinline__ void pin(Sum (&d)[SUMS])
{
    if constexpr (std::is_same_v<Sum, float>)
        asm volatile("" : SUMS_64("+f", 0), SUMS_64("+f", 64)::"memory");
    else
        asm volatile("" : SUMS_64("+r", 0), SUMS_64("+r", 64)::"memory");
}

/* Copies B to shared memory, swizzled so that reading it meets no bank conflict, and gives the
 * descriptor of its first slice. */
__device__ __forceinline__ uint64_t stage(const void *b)
{
    extern __shared__ uint4 shared[];
    const uint32_t base = (uint32_t)__cvta_generic_to_shared(shared);
    const uint32_t padding = -base % GROUP_BYTES;
    for (unsigned chunk = threadIdx.x; chunk < TENSOR_ROWS * ROW_CHUNKS; chunk += blockDim.x)
        shared[padding / CHUNK_BYTES + (chunk ^ (chunk / ROW_CHUNKS % 8))] =
            static_cast<const uint4 *>(b)[chunk];
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    constexpr uint64_t SWIZZLE_128_BYTES = 1ULL << 62;
    constexpr uint64_t GROUP_STRIDE = (uint64_t)(GROUP_BYTES / CHUNK_BYTES) << 32;
    return SWIZZLE_128_BYTES | GROUP_STRIDE | (base + padding) / CHUNK_BYTES % (1 << 14);
}

template <tensor_format FORMAT, tensor_mode MODE>
__global__ void __launch_bounds__(TENSOR_MOST_WARPS *WARP_LANES, 1)
    tensor_wgmma(const tensor_args args)
{
    constexpr bool DEPENDENT = MODE == TENSOR_DEPENDENT, SPARSE = MODE == TENSOR_SPARSE;
    constexpr unsigned SLICES = SPARSE ? TENSOR_WGMMA_SPARSE_SLICES : TENSOR_WGMMA_SLICES;
    const unsigned first_row = threadIdx.x / WARP_LANES * WARP_ROWS;
    uint32_t a[SLICES][4], kept[SLICES] = {};
#pragma unroll
    for (unsigned slice = 0; slice < SLICES; slice++) {
        tensor_load<WARP_ROWS>(a[slice], args.a, first_row, slice);
        if constexpr (SPARSE)
            kept[slice] = tensor_load_kept<FORMAT>(args.kept, first_row, slice);
    }
    uint64_t b = stage(args.b);
    /* Or the compiler works it out anew in the inner loop, from a slow special register. Dense
     * products hide that, but sparse ones lose 3% of their cycles. */
    if constexpr (SPARSE)
        b = __shfl_sync(ALL_LANES, b, 0);
    std::conditional_t<FORMAT == TENSOR_INT8, int32_t, float> tile[SUMS] = {};
    const auto multiply = [&] {
        pin(tile);
        unsigned done = 0;
#pragma unroll 1
        do {
#pragma unroll
            for (unsigned step = 0; step < TENSOR_WGMMA_UNROLLED; step++) {
                const unsigned slice = step % SLICES;
                if (DEPENDENT || step == 0)
                    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
                start_product<FORMAT, SPARSE>(tile, a[slice], kept[slice],
                                              b + slice * ROW_CHUNKS / SLICES,
                                              step > 0 || done > 0);
                if (DEPENDENT || step == TENSOR_WGMMA_UNROLLED - 1)
                    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
                if (DEPENDENT)
                    wait_for_products();
            }
        } while ((done += TENSOR_WGMMA_UNROLLED) < args.steps);
        wait_for_products();
        pin(tile);
    };
    tensor_rounds<MODE>(args, tile, multiply);
}

struct wgmma_kernels {
    template <tensor_format FORMAT, tensor_mode MODE>
    static const void *of()
    {
        if constexpr (FORMAT == TENSOR_FP64)
            return nullptr;
        else
            return (const void *)tensor_wgmma<FORMAT, MODE>;
    }
};

const void *tensor_wgmma_kernel(tensor_format format, tensor_mode mode)
{
    return tensor_kernel<wgmma_kernels>(format, mode);
}

#else

const void *tensor_wgmma_kernel(tensor_format, tensor_mode)
{
    return nullptr;
}

#endif
