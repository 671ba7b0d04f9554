#pragma once

#include "harness/cli/arguments/arguments.h"
#include "harness/suite/points/run_options.h"

/* If the first operand is a user's FILE.cu, compiles it. `chosen` then has the file's experiments
 * as its suite, and neither the file nor nvcc's options among its operands. Else it is `given`. It
 * borrows from `given`, and the caller frees the source's flags. */
bool take_own_file(const struct arguments *given, const char *device, double limit_seconds,
                   struct arguments *chosen, struct source *source, struct error *error);
