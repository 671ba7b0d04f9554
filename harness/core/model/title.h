#pragma once

/* Names for a table that people read, such as one in a paper. */

#include "harness/core/base/stats.h"

/* "DRAM read" for dram_read_gb_per_s: in words, and without the unit. The caller frees it. */
char *figure_title(const char *name, const char *unit);

struct titled_unit {
    const char *name;
    /* What one of the stored unit is in this one. */
    double factor;
};

/* The unit in which a value of this size reads well, such as TFLOP/s, MiB or µs. It is "ratio" for
 * x, and nothing for a count. */
struct titled_unit unit_title(const char *unit, double value);
struct estimate estimate_in(struct estimate estimate, struct titled_unit unit);
