#pragma once

/* The half of `diagnose` that needs libcsv. */

#include "harness/core/store/run.h"
#include "harness/profiler/capture/capture.h"

bool read_prices(const char *operand, struct run *run, struct error *error);
/* On failure there is nothing to free. */
bool read_capture(const char *folder, struct capture *capture, struct run *prices,
                  struct error *error);
