#include "harness/cli/command.h"

const struct command report_command = {"report", "RUN", "report",
                                       .missing = "it is not written yet"};
