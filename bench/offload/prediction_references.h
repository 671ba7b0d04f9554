#pragma once

/* What the programs' CPU references share. */

#include "bench/common/task.h"

/* An element of A times B, where B follows A in the input. In FP16, B is stored by columns. */
double product_element(const struct task *task, size_t index, size_t columns, size_t depth);

/* Says which task a reference's cached sums belong to. Making them takes a pass over all items, so
 * they are kept from one call to the next. */
struct tally {
    size_t items;
    uint32_t seed;
};
/* Whether the cached sums belong to another task. The caller must then make them again. */
bool tally_is_stale(struct tally *tally, const struct task *task);
