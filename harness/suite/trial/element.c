#include "harness/suite/trial/element.h"

#include <math.h>
#include <stdint.h>

size_t element_bytes(enum element element)
{
    static const size_t bytes[] = {[ELEMENT_U32] = 4,  [ELEMENT_F32] = 4, [ELEMENT_F64] = 8,
                                   [ELEMENT_I32] = 4,  [ELEMENT_U16] = 2, [ELEMENT_F16] = 2,
                                   [ELEMENT_BF16] = 2, [ELEMENT_U8] = 1,  [ELEMENT_I8] = 1};
    return bytes[element];
}

/* IEEE 754's layout in 16 bits, for which C11 has no type. */
static double short_float(uint16_t bits, int fraction_bits)
{
    const int top_exponent = (1 << (15 - fraction_bits)) - 1, bias = top_exponent / 2;
    const int exponent = bits >> fraction_bits & top_exponent;
    const double fraction = ldexp(bits & ((1 << fraction_bits) - 1), -fraction_bits);
    const double size = exponent == top_exponent ? (fraction > 0 ? (double)NAN : HUGE_VAL)
                        : exponent == 0          ? ldexp(fraction, 1 - bias)
                                                 : ldexp(1 + fraction, exponent - bias);
    return bits >> 15 ? -size : size;
}

double element_value(enum element element, const void *array, size_t index)
{
    switch (element) {
    case ELEMENT_U32:
        return ((const uint32_t *)array)[index];
    case ELEMENT_F32:
        return ((const float *)array)[index];
    case ELEMENT_F64:
        return ((const double *)array)[index];
    case ELEMENT_I32:
        return ((const int32_t *)array)[index];
    case ELEMENT_U16:
        return ((const uint16_t *)array)[index];
    case ELEMENT_F16:
        return short_float(((const uint16_t *)array)[index], 10);
    case ELEMENT_BF16:
        return short_float(((const uint16_t *)array)[index], 7);
    case ELEMENT_U8:
        return ((const uint8_t *)array)[index];
    case ELEMENT_I8:
        return ((const int8_t *)array)[index];
    }
    return (double)NAN;
}
