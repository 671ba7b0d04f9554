#pragma once

#include "harness/core/store/run.h"
#include "harness/profiler/capture/capture.h"

bool is_capture(const char *folder);
/* The files that a capture has beyond those of a run. On failure there is nothing to free. */
bool capture_read(const char *folder, struct capture *capture, struct error *error);
