#pragma once

#include "harness/core/base/error.h"

#include <stddef.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* The unit of a column or a constant. Every unit but UNIT_TEXT marks a number. */
enum unit {
    UNIT_TEXT,
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_CYCLES,
    UNIT_NS,
    UNIT_US,
    UNIT_MS,
    UNIT_MHZ,
    UNIT_GB_PER_S,
    UNIT_GFLOP_PER_S,
    UNIT_GOP_PER_S,
    UNIT_FLOP_PER_BYTE,
    UNIT_RATIO,
    UNIT_PERCENT,
    UNIT_OP_PER_CYCLE,
    UNIT_WATTS,
    UNIT_S,
    UNIT_CELSIUS,
    UNIT_PJ,
    UNIT_LAST = UNIT_PJ,
};

const char *unit_name(enum unit unit);
bool unit_is_rate(enum unit unit);
bool unit_counts_cycles(enum unit unit);
/* NAN for a unit that is not one of time. */
double unit_nanoseconds(enum unit unit);

/* The factor that converts from the unit named `stated` to `unit`: 0.001 from MB/s to GB/s. NAN
 * unless the conversion is exact and certain. */
double unit_factor(const char *stated, enum unit unit);

/* What a user may type. Sizes come back in bytes, times in seconds, rates in bytes a second. */
enum quantity { QUANTITY_PLAIN, QUANTITY_SIZE, QUANTITY_TIME, QUANTITY_RATE, QUANTITY_PERCENT };

bool parse_quantity(const char *text, enum quantity quantity, double *value, struct error *error);
/* A finite decimal number and nothing else; otherwise NAN. */
double parse_number(const char *text);

/* Returned by value, so that it can stand among printf's arguments: `as_size(n).text`. */
struct short_text {
    char text[40];
};

/* For files: whole numbers in full, others to seven digits, and nothing for NAN. */
struct short_text as_cell(double value);
/* For keys, which must read back as the same number. */
struct short_text as_key(double value);
/* For people: three or four digits. */
struct short_text as_rounded(double value);
struct short_text as_measure(double value, const char *unit);
struct short_text as_size(double bytes);
struct short_text as_duration(double seconds);
