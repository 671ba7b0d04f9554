#pragma once

/* CPython's tables from an instruction to its line. Each gives 0 where there is none. */

#include <stddef.h>
#include <stdint.h>

struct line_table {
    const uint8_t *bytes;
    size_t size;
    long first_line;
};

/* `instruction` counts units of two bytes. */
long line_in_3_10(struct line_table table, size_t instruction);
long line_since_3_11(struct line_table table, size_t instruction);
