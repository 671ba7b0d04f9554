#pragma once

/* The commands that need a build with CUDA. */

#include "harness/cli/arguments/command.h"

extern const struct command devices_command, list_command, run_command;

/* True if `run` started this process to time a program's start, which it has then done. */
bool act_as_new_program(int argc, char **argv);
