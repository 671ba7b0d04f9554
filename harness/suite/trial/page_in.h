#pragma once

#include <stddef.h>

/* Writes to every page of new memory. Untouched pages would all be one shared page of zeros, which
 * is always in the cache. */
void page_in(char *memory, size_t bytes);
