#pragma once

#include "harness/core/model/constants.h"

#include <stdio.h>

/* For each bottleneck its costs beside its cures, then the ceilings: the constants that have a
 * headline. */
void headlines_print(const struct constants *constants, FILE *stream);
