#pragma once

#include "harness/analysis/advise/advice.h"

#include <stdio.h>

/* One card in full, or several as a row each. At least one must have answered. */
void advice_print(const struct advice *advices, size_t count, FILE *stream);
void advice_print_csv(const struct advice *advices, size_t count, FILE *stream);
