#pragma once

/* The half of `check` that needs a GPU. */

#include "harness/cli/arguments/command.h"
#include "harness/core/store/run.h"

/* With --device all, it is called in a process of its own for each card. */
typedef bool run_receiver(const struct run *run, void *context, struct error *error);

/* Measures the cards that --device names, and hands over each run, even one with failed points. */
enum exit_status measure_for_check(const struct arguments *arguments, run_receiver *receive,
                                   void *context, struct error *error);
