#include "harness/cli/command.h"

const struct command advise_command = {"advise", "RUN", "advise",
                                       .missing = "it is not written yet"};
