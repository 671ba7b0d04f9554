#pragma once

#include "harness/cli/arguments/command.h"
#include "harness/suite/runner/runner.h"

/* Reads --out, --into, --label and --anonymous. */
bool read_naming(const struct arguments *arguments, struct run_options *options,
                 struct error *error);
