#pragma once

#include "kernels/common/kernel.h"

enum tensor_format { TENSOR_FP16, TENSOR_BF16, TENSOR_TF32, TENSOR_FP8, TENSOR_INT8, TENSOR_FP64 };

enum tensor_mode {
    TENSOR_INDEPENDENT,
    /* Each instruction waits for the one before. */
    TENSOR_DEPENDENT,
    /* Independent, and for FP16 alone. `equal_rounds` gets a digest of every element of every
     * round, which is alike in all blocks, and `span` gets nothing. */
    TENSOR_DIGESTED,
    /* Independent, and half of A is zeros that are not stored. A slice of A is as long as ever, and
     * meets a slice of B of twice the length. */
    TENSOR_SPARSE,
};

/* A round computes one tile of A times the transpose of B, from zero, in `steps` steps along k. A
 * slice is the part of a row that one instruction takes, and the steps cycle through the first few
 * slices. Both matrices have this size. */
enum { TENSOR_ROWS = 256, TENSOR_ROW_BYTES = 128 };

/* The most warps in a block. An SM has only that block, so they can use all its registers. */
enum { TENSOR_MOST_WARPS = 8 };

/* For mma.sync, a warp's tile is this many instructions down and across, or just one in a dependent
 * kernel. */
enum { TENSOR_MMA_DOWN = 2, TENSOR_MMA_ACROSS = 4, TENSOR_MMA_SLICES = 2 };
/* The steps in the body of the inner loop. */
enum { TENSOR_MMA_UNROLLED = 8, TENSOR_MMA_DEPENDENT_UNROLLED = 16 };
/* For wgmma, a tile is one instruction, which four warps share. */
enum { TENSOR_WGMMA_SLICES = 4, TENSOR_WGMMA_SPARSE_SLICES = 2, TENSOR_WGMMA_UNROLLED = 4 };
/* Shared memory for B, with room to align it. */
enum { TENSOR_WGMMA_SHARED_BYTES = TENSOR_ROWS * TENSOR_ROW_BYTES + 1024 };

/* Four bits say which two of four elements a sparse A keeps, with the lower index in the lower two
 * bits. A TF32 number counts as two elements. A row has room for the most such groups. */
enum { TENSOR_ROW_GROUPS = TENSOR_ROW_BYTES / 4 };

struct tensor_span {
    uint64_t cycles, nanoseconds;
};

struct tensor_args {
    /* The warps of a block take consecutive rows of A, wrapping round, and the first rows of B. */
    const void *a, *b;
    /* For a sparse A, its groups row by row, four to a word from the lowest bits up. */
    const uint16_t *kept;
    /* For each warp: the sum of its last tile, times `scale`, and how many of its rounds gave the
     * same first element as the first round. */
    double *sums;
    uint32_t *equal_rounds;
    /* How long the rounds of block 0 took. */
    struct tensor_span *span;
    double scale;
    /* Neither is 0, and the steps of a round are a multiple of 16. */
    uint32_t rounds, steps;
    /* Left 0, which the compiler cannot know. */
    uint32_t zero;
};

/* A kernel does nothing where the code that runs is for an architecture without its format or its
 * mode. There is none if the toolkit is too old for them. */
KERNEL_GETTER tensor_mma_kernel(enum tensor_format format, enum tensor_mode mode);
/* Only compute capability 9.0 can load these. */
KERNEL_GETTER tensor_wgmma_kernel(enum tensor_format format, enum tensor_mode mode);
