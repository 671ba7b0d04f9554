#pragma once

#include "harness/core/model/doubt.h"

/* What nvcc's options, beyond the project's own, mean for the kernels. */
doubt_set build_flag_doubts(const char *flags);
