#pragma once

#include "harness/base/text.h"
#include "harness/model/constants.h"

#include <stdio.h>

/* For each bottleneck its costs beside its cures, then the ceilings: the constants that have a
 * headline. */
void summary_print(const struct constants *constants, FILE *stream);

/* The bottlenecks that have a headline, known ones first. The caller frees the list. */
struct words summary_bottlenecks(const struct constants *constants);
/* The nth headline constant of a kind under a bottleneck, or NULL. */
const struct constant *summary_headline(const struct constants *constants, const char *bottleneck,
                                        enum kind kind, size_t nth);
