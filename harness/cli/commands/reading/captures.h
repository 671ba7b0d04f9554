#pragma once

/* What `compare` and `report` do with the captures of `diagnose`. */

#include "harness/cli/arguments/command.h"

/* False if any operand is a plain run. A capture is then read as the run that holds its prices. */
bool operands_are_captures(const struct arguments *arguments);

bool compare_captures(const struct arguments *arguments, struct error *error);
bool report_capture(const struct arguments *arguments, const char *out, struct error *error);
