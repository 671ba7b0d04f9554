#include "bench/latency/instructions_cpu.h"

#include "harness/suite/experiment.h"

#include <float.h>

/* To the nearest value of the type. Every chain stays among the normal numbers of FP16. */
static double rounded(double value, enum operand operand)
{
    enum { FP16_BITS = 11 };
    if (operand != OPERAND_FP16)
        return operand == OPERAND_FP64 ? value : (float)value;
    int exponent = 0;
    const double fraction = frexp(value, &exponent);
    return ldexp(rint(fraction * (1 << FP16_BITS)), exponent - FP16_BITS);
}

static double next_real(const struct chains *chains, double x)
{
    const double a = chains->args->real_a, b = chains->args->real_b;
    switch (chains->operation) {
    case OPERATION_ADD:
        return x + a;
    case OPERATION_MULTIPLY:
        return x * a;
    case OPERATION_MULTIPLY_ADD:
        return fma(x, a, b);
    case OPERATION_FLOAT_CONSTANT:
        return fma(x, (float)INSTRUCTIONS_FACTOR, INSTRUCTIONS_TERM);
    case OPERATION_DOUBLE_CONSTANT:
        return fma(x, INSTRUCTIONS_FACTOR, INSTRUCTIONS_TERM);
    case OPERATION_DIVIDE:
    case OPERATION_FAST_DIVIDE:
        return a / x;
    case OPERATION_SQRT:
    case OPERATION_FAST_SQRT:
        return sqrt(x);
    case OPERATION_RSQRT:
    case OPERATION_FAST_RSQRT:
        return 1 / sqrt(x);
    case OPERATION_EXP:
    case OPERATION_FAST_EXP:
        return exp(-x);
    case OPERATION_SIN:
    case OPERATION_FAST_SIN:
        return sin(x);
    default:
        return chains->operand >= OPERAND_INT32 ? trunc(x) : x;
    }
}

static double real_chain(const struct chains *chains, size_t chain)
{
    double x = instructions_real_start(chains->args, chain);
    for (uint32_t step = 0; step < chains->steps; step++)
        x = rounded(next_real(chains, x), chains->operand);
    return x;
}

static double integer_chain(const struct chains *chains, size_t chain)
{
    const uint64_t mask = chains->operand == OPERAND_INT32 ? UINT32_MAX : UINT64_MAX;
    const uint64_t a = chains->args->integer_a & mask, b = chains->args->integer_b;
    uint64_t x = instructions_integer_start(chains->args, chain), before = a;
    for (uint32_t step = 0; step < chains->steps; step++) {
        const uint64_t next = chains->operation == OPERATION_ADD            ? x + before
                              : chains->operation == OPERATION_MULTIPLY     ? x * before
                              : chains->operation == OPERATION_MULTIPLY_ADD ? x * a + b
                                                                            : a / x;
        before = x;
        x = next & mask;
    }
    return instructions_folded(x);
}

static unsigned lane_after(unsigned lane, uint32_t steps)
{
    for (uint32_t step = 0; step < steps; step++)
        lane = instructions_next_lane(lane);
    return lane;
}

/* The first vote gives all lanes one word, and each further vote moves its bits round the ring. */
static double vote_chain(const struct chains *chains, size_t first_lane)
{
    uint32_t word = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        const unsigned voter = lane_after(lane, chains->steps - 1);
        const uint32_t start = instructions_integer_start(chains->args, first_lane + voter);
        word |= (start >> instructions_next_lane(voter) & 1) << lane;
    }
    return word;
}

double chain_reference(size_t chain, const void *context)
{
    const struct chains *chains = context;
    const unsigned lane = chain % WARP_LANES;
    const size_t first_lane = chain - lane;
    if (chains->operation == OPERATION_SHUFFLE)
        return instructions_integer_start(chains->args,
                                          first_lane + lane_after(lane, chains->steps));
    if (chains->operation == OPERATION_VOTE)
        return vote_chain(chains, first_lane);
    if (chains->operand >= OPERAND_INT32 && chains->operation != OPERATION_CONVERT)
        return integer_chain(chains, chain);
    return real_chain(chains, chain);
}

/* None of these chains magnifies an error, so at worst the steps' errors add up. */
double chain_tolerance(const struct chains *chains)
{
    const double ulps_per_step = 8;
    if (chains->operation < OPERATION_RSQRT || chains->operation > OPERATION_FAST_SIN)
        return 0;
    return chains->steps * ulps_per_step *
           (chains->operand == OPERAND_FP64 ? DBL_EPSILON : FLT_EPSILON);
}
