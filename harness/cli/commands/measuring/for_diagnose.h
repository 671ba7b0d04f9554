#pragma once

/* The half of `diagnose` that needs a GPU. */

#include "harness/cli/arguments/command.h"
#include "harness/core/store/run.h"
#include "harness/profiler/capture/capture.h"

/* Runs the program, measures the prices unless they are given, and saves both in a new folder.
 * Once the program has run, `capture` and `run` are filled even on failure. */
bool capture_program(const struct arguments *arguments, const struct run *given_prices,
                     struct capture *capture, struct run *run, struct error *error);
