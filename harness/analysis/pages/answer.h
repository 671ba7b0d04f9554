#pragma once

#include "harness/analysis/pages/constant_tables.h"

/* What the page comes to. Of a lone run, what its card reaches and what costs it most; of any run
 * after the first, what it is faster and slower at. The caller frees it. */
char *answer_for(const struct constant_tables *tables, size_t run);
