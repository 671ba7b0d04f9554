#include "kernels/latency/instructions.h"
#include "harness/core/base/memory.h"
#include "tests/support/sass.h"

/* What every step must hold. */
struct step {
    enum operation operation;
    enum operand operand;
    const char *pattern;
    unsigned count;
    /* The oldest architecture that has it. */
    unsigned least;
};

#define FOR_BOTH_BOUNDS(kernel, step)                                                              \
    for (unsigned chains = 1; chains <= INSTRUCTIONS_RATE_CHAINS;                                  \
         chains *= INSTRUCTIONS_RATE_CHAINS)                                                       \
        FOR_EACH_BUILD (kernel, "instructions_chain.%d.%d.%u", (step).operation, (step).operand,   \
                        chains)                                                                    \
            if ((kernel).architecture >= (step).least)

static size_t wanted(struct step step)
{
    return (size_t)step.count * INSTRUCTIONS_UNROLLED(step.operation);
}

/* The loop's counter, test and branch, and operands that are loaded again. */
enum { LOOP_INSTRUCTIONS = 8 };

Test(instructions, a_step_of_these_is_the_stated_instructions_and_nothing_else)
{
    static const struct step steps[] = {
        {OPERATION_ADD, OPERAND_FP16, "HADD2|HFMA2", 1, 53},
        {OPERATION_ADD, OPERAND_FP32, "FADD", 1},
        {OPERATION_ADD, OPERAND_FP64, "DADD", 1},
        {OPERATION_ADD, OPERAND_INT32, "IADD|IMAD\\.IADD", 1},
        {OPERATION_MULTIPLY, OPERAND_FP16, "HMUL2|HFMA2", 1, 53},
        {OPERATION_MULTIPLY, OPERAND_FP32, "FMUL", 1},
        {OPERATION_MULTIPLY, OPERAND_FP64, "DMUL", 1},
        {OPERATION_MULTIPLY, OPERAND_INT32, "IMAD ", 1, 70},
        {OPERATION_MULTIPLY_ADD, OPERAND_FP16, "HFMA2", 1, 53},
        {OPERATION_MULTIPLY_ADD, OPERAND_FP32, "FFMA", 1},
        {OPERATION_MULTIPLY_ADD, OPERAND_FP64, "DFMA", 1},
        {OPERATION_MULTIPLY_ADD, OPERAND_INT32, "IMAD ", 1, 70},
        {OPERATION_FLOAT_CONSTANT, OPERAND_FP32, "FFMA", 1},
        {OPERATION_DOUBLE_CONSTANT, OPERAND_FP32, "F2F\\.F64\\.F32|DFMA|F2F\\.F32\\.F64", 3},
        {OPERATION_FAST_DIVIDE, OPERAND_FP32, "MUFU\\.RCP|FMUL", 2},
        {OPERATION_FAST_SQRT, OPERAND_FP32, "MUFU\\.SQRT", 1, 52},
        {OPERATION_FAST_RSQRT, OPERAND_FP32, "MUFU\\.RSQ", 1},
        {OPERATION_FAST_EXP, OPERAND_FP32, "MUFU\\.EX2|FMUL", 2, 70},
        {OPERATION_FAST_SIN, OPERAND_FP32, "MUFU\\.SIN|FMUL|RRO", 2},
        {OPERATION_CONVERT, OPERAND_FP64, "F2F\\.(F64\\.F32|F32\\.F64)", 2},
        {OPERATION_CONVERT, OPERAND_INT32, "F2I|I2F", 2},
        {OPERATION_CONVERT, OPERAND_INT64, "(F2I|I2F).*64", 2},
        {OPERATION_SHUFFLE, OPERAND_INT32, "SHFL\\.IDX", 1},
        {OPERATION_VOTE, OPERAND_INT32, "VOTE\\.ANY|LOP", 2},
    };
    for (const struct step *step = steps; step < steps + COUNT_OF(steps); step++) {
        FOR_BOTH_BOUNDS(kernel, *step)
        {
            const struct code loop = sass_loop_with(sass_timed(kernel), step->pattern);
            SASS_EXPECT(kernel, sass_count(loop, step->pattern) >= wanted(*step));
            SASS_EXPECT(kernel,
                        loop.count - sass_count(loop, "NOP") <= wanted(*step) + LOOP_INSTRUCTIONS);
        }
    }
}

/* These take several instructions, which differ between architectures. */
Test(instructions, no_step_of_the_others_is_merged_or_moved_out_of_the_timing)
{
    static const struct step steps[] = {
        {OPERATION_ADD, OPERAND_INT64, "IADD3?\\.(X|64)|IMAD\\.X", 1},
        {OPERATION_MULTIPLY, OPERAND_INT32, "IMAD |XMAD\\.PSL", 1},
        {OPERATION_MULTIPLY, OPERAND_INT64, "IMAD[ .]|XMAD\\.PSL", 3},
        {OPERATION_MULTIPLY_ADD, OPERAND_INT32, "IMAD |XMAD\\.PSL", 1},
        {OPERATION_MULTIPLY_ADD, OPERAND_INT64, "IMAD[ .]|XMAD\\.PSL", 3},
        {OPERATION_DIVIDE, OPERAND_FP32, "FCHK", 1},
        {OPERATION_DIVIDE, OPERAND_FP64, "MUFU\\.RCP64H", 1},
        {OPERATION_DIVIDE, OPERAND_INT32, "MUFU\\.RCP", 1},
        {OPERATION_DIVIDE, OPERAND_INT64, "CAL", 1},
        {OPERATION_SQRT, OPERAND_FP32, "MUFU\\.RSQ ", 1},
        {OPERATION_SQRT, OPERAND_FP64, "MUFU\\.RSQ64H", 1},
        {OPERATION_RSQRT, OPERAND_FP32, "MUFU\\.RSQ ", 1},
        {OPERATION_RSQRT, OPERAND_FP64, "MUFU\\.RSQ64H", 1},
        {OPERATION_EXP, OPERAND_FP32, "MUFU\\.EX2|FFMA", 4},
        {OPERATION_EXP, OPERAND_FP64, "DFMA", 10},
        {OPERATION_SIN, OPERAND_FP32, "FFMA", 6},
        {OPERATION_SIN, OPERAND_FP64, "DFMA", 10},
        {OPERATION_FAST_EXP, OPERAND_FP32, "MUFU\\.EX2", 1},
        {OPERATION_CONVERT, OPERAND_FP16, "HADD2\\.F32|F2F\\.F32\\.F16", 1},
    };
    for (const struct step *step = steps; step < steps + COUNT_OF(steps); step++) {
        FOR_BOTH_BOUNDS(kernel, *step)
        {
            SASS_EXPECT(kernel, sass_count(sass_timed(kernel), step->pattern) >= wanted(*step));
            /* The sine's path for huge angles has an array in local memory. */
            SASS_EXPECT(kernel, step->operation == OPERATION_SIN || !sass_spills(kernel));
        }
    }
}

Test(instructions, a_fast_root_is_two_special_functions_where_the_card_has_none_for_it)
{
    const struct step root = {OPERATION_FAST_SQRT, OPERAND_FP32, "MUFU", 1};
    FOR_BOTH_BOUNDS(kernel, root)
    SASS_EXPECT(kernel, sass_count(sass_timed(kernel), root.pattern) ==
                            wanted(root) * (kernel.architecture < 52 ? 2 : 1));
}
