#pragma once

#include "harness/profiler/rules/rates.h"

/* A program's time on another card. The host's part is taken to stay as it is. */
struct estimate estimate_elsewhere(const struct capture *capture, const struct rates *here,
                                   const struct rates *there);
