#pragma once

/* For the header of a kernel family, which C and CUDA both read. It holds one plain struct of
 * arguments, and functions that give the kernel for a launch, or NULL where there is none. */

#include "harness/suite/gpu/pattern.h"

#include <stdbool.h>

#ifdef __cplusplus
#define KERNEL_GETTER extern "C" const void *
#else
#define KERNEL_GETTER const void *
#endif
