#pragma once

/* A kernel's signature can run to pages. The caller frees these. */

#include "harness/profiler/capture/capture.h"

/* The function alone, which a cure seldom renames. */
char *kernel_function_name(const struct kernel_record *kernel);
/* With what tells it from the other instances of its template, where that is short. */
char *kernel_short_name(const struct kernel_record *kernel);
