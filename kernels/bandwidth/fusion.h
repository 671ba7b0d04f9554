#pragma once

#include "kernels/common/advance.h"

enum { FUSION_THREADS = 256, FUSION_THREAD_WORDS = 4 };

/* It takes `advance_args`, whose words must be whole blocks. */
KERNEL_GETTER fusion_kernel(void);
