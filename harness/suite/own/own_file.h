#pragma once

/* A user's .cu file as a suite. A process has one such file. */

#include "harness/suite/own/compile.h"
#include "harness/suite/points/descriptor.h"
#include "harness/suite/points/run_options.h"

/* The file's code never runs in the calling process, which can therefore still start others that
 * use CUDA. Its experiments must be measured in such a process, which ends by _exit. */
bool own_file_open(const struct compilation *compilation, struct suite built_in,
                   double limit_seconds, struct suite *suite, struct source *source,
                   struct error *error);
