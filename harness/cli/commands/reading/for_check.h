#pragma once

/* The half of `check` that needs libcsv. */

#include "harness/core/store/run.h"

bool read_for_check(const char *operand, struct run *run, struct error *error);
