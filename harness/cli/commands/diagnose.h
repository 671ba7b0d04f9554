#pragma once

#include "harness/cli/arguments/command.h"

/* Every build has this command, since it can either run a program or read a capture. */
extern const struct command diagnose_command;
