#pragma once

/* Two captures of one program, side by side. */

#include "harness/profiler/diagnosis/print.h"

void before_after_print(const struct diagnosis *before, const struct diagnosis *after,
                        enum diagnosis_format format, FILE *stream);
