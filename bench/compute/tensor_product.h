#pragma once

/* The matrix product that the tensor experiment times: which instruction a card has for it, its
 * operands, and its result on the CPU. */

#include "harness/suite/experiment.h"
#include "kernels/compute/tensor.h"

enum tensor_instruction { TENSOR_MMA_SYNC, TENSOR_WGMMA };

/* The warps that issue one wgmma together. */
enum { TENSOR_GROUP_WARPS = 4 };

struct tensor_choice {
    enum tensor_format format;
    enum tensor_instruction instruction;
    unsigned warps;
    enum tensor_mode mode;
    bool zeros;
    /* Each number below 256 gives other operands. */
    unsigned draw;
};

struct tensor_product {
    struct tensor_args args;
    /* One block on each SM. It points at `args`. */
    struct launch launch;
    /* What one warp does in a round, with a multiply-add as two operations, and a sparse operand's
     * zeros counted. */
    double warp_operations, warp_instructions;
    /* What each warp of a block must store in `sums`, and the error allowed. */
    double sums[TENSOR_MOST_WARPS], tolerance;
};

/* wgmma where the card and this build have it for the format. */
enum tensor_instruction tensor_fastest_instruction(const struct card *card,
                                                   enum tensor_format format);
/* Whether the card may have a faster instruction or shape than the one that this build uses. */
bool tensor_may_fall_short(const struct card *card, enum tensor_format format);

/* Skips the point, with the reason, if the card or the build lacks what was chosen. */
void tensor_product_prepare(struct trial *trial, struct tensor_choice choice,
                            struct tensor_product *product);
/* The measurement of this product. The caller must still set its `amount`. */
struct measurement tensor_product_measurement(const struct tensor_product *product);
