#include "harness/cli/command.h"

const struct command compare_command = {"compare", "RUN", "compare",
                                        .missing = "it is not written yet"};
