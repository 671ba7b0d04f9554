#include "harness/profiler/inject/python_lines.h"

/* Pairs of a length in bytes and a step in lines. */
long line_in_3_10(struct line_table table, size_t instruction)
{
    long line = table.first_line;
    for (size_t at = 0, end = 0; at + 1 < table.size; at += 2) {
        const long step =
            table.bytes[at + 1] < 0x80 ? table.bytes[at + 1] : table.bytes[at + 1] - 0x100;
        end += table.bytes[at];
        line += step == INT8_MIN ? 0 : step;
        if (2 * instruction < end)
            return step == INT8_MIN ? 0 : line;
    }
    return 0;
}

/* Six bits a byte, the lowest first. The lowest bit of all is the sign. */
static long signed_number_at(struct line_table table, size_t at)
{
    long number = 0;
    for (unsigned shift = 0; at < table.size && shift < 32; at++, shift += 6) {
        number |= (long)(table.bytes[at] & 0x3F) << shift;
        if (!(table.bytes[at] & 0x40))
            break;
    }
    return number & 1 ? -(number >> 1) : number >> 1;
}

/* Only an entry's first byte has its top bit set. It holds the entry's form and its length. */
long line_since_3_11(struct line_table table, size_t instruction)
{
    enum { SAME_LINE = 10, ANY_STEP = 13, NO_LINE = 15 };
    long line = table.first_line;
    for (size_t at = 0, end = 0; at < table.size; at++) {
        if (!(table.bytes[at] & 0x80))
            continue;
        const int form = table.bytes[at] >> 3 & 0xF;
        end += (table.bytes[at] & 7U) + 1;
        if (form > SAME_LINE && form != NO_LINE)
            line += form < ANY_STEP ? form - SAME_LINE : signed_number_at(table, at + 1);
        if (instruction < end)
            return form == NO_LINE ? 0 : line;
    }
    return 0;
}
