#pragma once

#include "harness/cli/arguments/command.h"

/* Every build has this command, since it can either measure a card or read a run. */
extern const struct command check_command;
