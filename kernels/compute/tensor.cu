/* Matrix products by mma.sync, with every operand in registers, so that only the tensor cores limit
 * the rate. Each format uses the largest shape that pays on the architecture; the table in
 * bench/compute/tensor_product.c must agree, or the sums will not match the CPU's. */

#include "kernels/compute/tensor_rounds.cuh"

#define TOOLKIT_HAS_FP8_MMA (TOOLKIT_VERSION >= 1204)

/* Hopper and data-centre Blackwell have no FP8 in mma.sync. */
#if __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1200
#define FP8_IS_EMULATED true
#else
#define FP8_IS_EMULATED false
#endif

/* A format that the architecture lacks has no specialisation. */
template <tensor_format FORMAT, bool SPARSE = false>
struct mma {
    static constexpr bool EXISTS = false;
};

template <typename WordType, typename SumType, unsigned ROWS, unsigned SLICE_WORDS>
struct mma_shape {
    using Word = WordType;
    using Sum = SumType;
    static constexpr bool EXISTS = true;
    static constexpr unsigned M = ROWS, N = 8;
    static constexpr unsigned A_WORDS = M * SLICE_WORDS / WARP_LANES;
    static constexpr unsigned B_WORDS = N * SLICE_WORDS / WARP_LANES, SUMS = M * N / WARP_LANES;

    static __device__ void load_a(Word (&a)[A_WORDS], const tensor_args &args, unsigned row,
                                  unsigned slice)
    {
        tensor_load<M>(a, args.a, row, slice);
    }

    static __device__ void load_b(Word (&b)[B_WORDS], const tensor_args &args, unsigned row,
                                  unsigned slice)
    {
        tensor_load<N>(b, args.b, row, slice);
    }
};

/* The shape that most formats have since Ampere: 16 by 8, with 32 bytes along k. */
#define MMA_16_BY_8(FORMAT, SumType, SUM, shape_and_types)                                         \
    template <>                                                                                    \
    struct mma<FORMAT> : mma_shape<uint32_t, SumType, 16, 8> {                                     \
        static __device__ void add(Sum *d, const Word *a, const Word *b)                           \
        {                                                                                          \
            asm volatile("mma.sync.aligned." shape_and_types                                       \
                         " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"                  \
                         : SUM(d[0]), SUM(d[1]), SUM(d[2]), SUM(d[3])                              \
                         : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));      \
        }                                                                                          \
    }

/* Its sparse twin. A's last register says which elements are kept. */
template <tensor_format FORMAT, typename Sum>
struct sparse_shape : mma_shape<uint32_t, Sum, 16, 16> {
    static constexpr unsigned A_WORDS = 5;

    static __device__ void load_a(uint32_t (&a)[A_WORDS], const tensor_args &args, unsigned row,
                                  unsigned slice)
    {
        uint32_t stored[A_WORDS - 1];
        tensor_load<16>(stored, args.a, row, slice);
#pragma unroll
        for (unsigned i = 0; i < A_WORDS - 1; i++)
            a[i] = stored[i];
        a[A_WORDS - 1] = tensor_load_kept<FORMAT>(args.kept, row, slice);
    }
};

#define SPARSE_16_BY_8(FORMAT, SumType, SUM, shape_and_types)                                      \
    template <>                                                                                    \
    struct mma<FORMAT, true> : sparse_shape<FORMAT, SumType> {                                     \
        static __device__ void add(Sum *d, const Word *a, const Word *b)                           \
        {                                                                                          \
            asm volatile("mma.sp::ordered_metadata.sync.aligned." shape_and_types                  \
                         " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0;"  \
                         : SUM(d[0]), SUM(d[1]), SUM(d[2]), SUM(d[3])                              \
                         : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]),       \
                           "r"(b[2]), "r"(b[3]), "r"(a[4]));                                       \
        }                                                                                          \
    }

#if __CUDA_ARCH__ >= 800 && TOOLKIT_HAS_SPARSE
SPARSE_16_BY_8(TENSOR_FP16, float, "+f", "m16n8k32.row.col.f32.f16.f16.f32");
SPARSE_16_BY_8(TENSOR_BF16, float, "+f", "m16n8k32.row.col.f32.bf16.bf16.f32");
SPARSE_16_BY_8(TENSOR_TF32, float, "+f", "m16n8k16.row.col.f32.tf32.tf32.f32");
SPARSE_16_BY_8(TENSOR_INT8, int32_t, "+r", "m16n8k64.row.col.s32.s8.s8.s32");
#if __CUDA_ARCH__ >= 890 && !FP8_IS_EMULATED
SPARSE_16_BY_8(TENSOR_FP8, float, "+f", "m16n8k64.row.col.f32.e4m3.e4m3.f32");
#endif
#endif

#if __CUDA_ARCH__ >= 800
MMA_16_BY_8(TENSOR_FP16, float, "+f", "m16n8k16.row.col.f32.f16.f16.f32");
MMA_16_BY_8(TENSOR_BF16, float, "+f", "m16n8k16.row.col.f32.bf16.bf16.f32");
MMA_16_BY_8(TENSOR_TF32, float, "+f", "m16n8k8.row.col.f32.tf32.tf32.f32");
MMA_16_BY_8(TENSOR_INT8, int32_t, "+r", "m16n8k32.row.col.s32.s8.s8.s32");
#elif __CUDA_ARCH__ >= 750
template <>
struct mma<TENSOR_FP16> : mma_shape<uint32_t, float, 16, 4> {
    static __device__ void add(Sum *d, const Word *a, const Word *b)
    {
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
                     " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "r"(a[0]), "r"(a[1]), "r"(b[0]));
    }
};

template <>
struct mma<TENSOR_INT8> : mma_shape<uint32_t, int32_t, 8, 4> {
    static __device__ void add(Sum *d, const Word *a, const Word *b)
    {
        asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
                     : "+r"(d[0]), "+r"(d[1])
                     : "r"(a[0]), "r"(b[0]));
    }
};
#elif __CUDA_ARCH__ >= 700
/* Volta's instruction is four products of 8 by 8, each by lanes 4q to 4q + 3 and those 16 higher.
 * Here they are the quarters of one tile of 16 by 16. A lane holds a whole slice of one row. */
template <>
struct mma<TENSOR_FP16> {
    using Word = uint32_t;
    using Sum = float;
    static constexpr bool EXISTS = true;
    static constexpr unsigned M = 16, N = 16, A_WORDS = 2, B_WORDS = 2, SUMS = 8;

    static __device__ void load(Word *words, const void *matrix, unsigned first_row, unsigned slice)
    {
        const unsigned row = (first_row + threadIdx.x % 4 + threadIdx.x / 16 % 2 * 4) % TENSOR_ROWS;
        for (unsigned i = 0; i < 2; i++)
            words[i] =
                static_cast<const Word *>(matrix)[row * TENSOR_ROW_BYTES / 4 + slice * 2 + i];
    }

    static __device__ void load_a(Word *a, const tensor_args &args, unsigned row, unsigned slice)
    {
        load(a, args.a, row + threadIdx.x / 4 % 2 * 8, slice);
    }

    static __device__ void load_b(Word *b, const tensor_args &args, unsigned row, unsigned slice)
    {
        load(b, args.b, row + threadIdx.x / 8 % 2 * 8, slice);
    }

    static __device__ void add(Sum *d, const Word *a, const Word *b)
    {
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32"
                     " {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9}, {%10,%11}, {%0,%1,%2,%3,%4,%5,%6,%7};"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]),
                       "+f"(d[6]), "+f"(d[7])
                     : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1]));
    }
};
#endif

#if __CUDA_ARCH__ >= 890 && TOOLKIT_HAS_FP8_MMA
MMA_16_BY_8(TENSOR_FP8, float, "+f", "m16n8k32.row.col.f32.e4m3.e4m3.f32");
#endif

#if __CUDA_ARCH__ >= 900
template <>
struct mma<TENSOR_FP64> : mma_shape<double, double, 16, 4> {
    static __device__ void add(Sum *d, const Word *a, const Word *b)
    {
        asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                     " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                     : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
                     : "d"(a[0]), "d"(a[1]), "d"(b[0]));
    }
};
#elif __CUDA_ARCH__ >= 800
template <>
struct mma<TENSOR_FP64> : mma_shape<double, double, 8, 4> {
    static __device__ void add(Sum *d, const Word *a, const Word *b)
    {
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                     : "+d"(d[0]), "+d"(d[1])
                     : "d"(a[0]), "d"(b[0]));
    }
};
#endif

/* The compiler emulates FP8 by converting the operands to FP16, multiplying from zero and adding;
 * and for operands that repeat, it keeps the product and only adds. So they must seem new at every
 * step. */
template <unsigned FRAGMENTS, unsigned WORDS>
__device__ __forceinline__ void disguise(uint32_t (&operand)[FRAGMENTS][WORDS], uint32_t zero)
{
#pragma unroll
    for (unsigned i = 0; i < FRAGMENTS * WORDS; i++)
        operand[i / WORDS][i % WORDS] += zero;
}

template <tensor_format FORMAT, tensor_mode MODE>
__device__ __forceinline__ void multiply_tiles(const tensor_args &args)
{
    using Mma = mma<FORMAT, MODE == TENSOR_SPARSE>;
    constexpr bool DEPENDENT = MODE == TENSOR_DEPENDENT;
    constexpr unsigned DOWN = DEPENDENT ? 1 : TENSOR_MMA_DOWN;
    constexpr unsigned ACROSS = DEPENDENT ? 1 : TENSOR_MMA_ACROSS;
    constexpr bool EMULATED = FORMAT == TENSOR_FP8 && FP8_IS_EMULATED;
    /* Enough steps in the loop's body to hide the loop. More of the emulated ones would spill. */
    constexpr unsigned UNROLLED = DEPENDENT  ? TENSOR_MMA_DEPENDENT_UNROLLED
                                  : EMULATED ? TENSOR_MMA_SLICES
                                             : TENSOR_MMA_UNROLLED;
    typename Mma::Word a[TENSOR_MMA_SLICES][DOWN][Mma::A_WORDS];
    typename Mma::Word b[TENSOR_MMA_SLICES][ACROSS][Mma::B_WORDS];
#pragma unroll
    for (unsigned slice = 0; slice < TENSOR_MMA_SLICES; slice++) {
#pragma unroll
        for (unsigned i = 0; i < DOWN; i++)
            Mma::load_a(a[slice][i], args, (threadIdx.x / WARP_LANES * DOWN + i) * Mma::M, slice);
#pragma unroll
        for (unsigned i = 0; i < ACROSS; i++)
            Mma::load_b(b[slice][i], args, i * Mma::N, slice);
    }
    typename Mma::Sum tile[DOWN * ACROSS * Mma::SUMS] = {};
    const auto multiply = [&] {
#pragma unroll
        for (auto &sum : tile)
            sum = 0;
        unsigned done = 0;
#pragma unroll 1
        do {
#pragma unroll
            for (unsigned step = 0; step < UNROLLED; step++) {
                const unsigned slice = step % TENSOR_MMA_SLICES;
                if constexpr (EMULATED) {
                    disguise(a[slice], args.zero);
                    disguise(b[slice], args.zero);
                }
#pragma unroll
                for (unsigned i = 0; i < DOWN * ACROSS; i++)
                    Mma::add(&tile[i * Mma::SUMS], a[slice][i / ACROSS], b[slice][i % ACROSS]);
            }
        } while ((done += UNROLLED) < args.steps);
    };
    tensor_rounds<MODE>(args, tile, multiply);
}

template <tensor_format FORMAT, tensor_mode MODE>
__global__ void __launch_bounds__(TENSOR_MOST_WARPS *WARP_LANES, 1)
    tensor_mma(const tensor_args args)
{
    if constexpr (mma<FORMAT, MODE == TENSOR_SPARSE>::EXISTS)
        multiply_tiles<FORMAT, MODE>(args);
}

struct mma_kernels {
    template <tensor_format FORMAT, tensor_mode MODE>
    static const void *of()
    {
        return FORMAT != TENSOR_FP8 || TOOLKIT_HAS_FP8_MMA ? (const void *)tensor_mma<FORMAT, MODE>
                                                           : nullptr;
    }
};

const void *tensor_mma_kernel(tensor_format format, tensor_mode mode)
{
    return tensor_kernel<mma_kernels>(format, mode);
}
