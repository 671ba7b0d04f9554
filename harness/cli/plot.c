#include "harness/cli/command.h"

const struct command plot_command = {"plot", "RUN", "plot", .missing = "it is not written yet"};
