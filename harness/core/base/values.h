#pragma once

#include "harness/core/base/units.h"

enum { VALUES_LIMIT = 100000 };

struct values {
    double *items;
    size_t count;
};

void values_add(struct values *values, double value);

/* Appends a comma-separated list of numbers and ranges: "1,2,4", "1:32", "1:32:2", "4KiB:1GiB:x2".
 */
bool values_parse(const char *text, enum quantity quantity, struct values *values,
                  struct error *error);

/* The text without the commas that could be thousands separators. The caller frees it. */
char *values_ungrouped(const char *text);

void values_free(struct values *values);
