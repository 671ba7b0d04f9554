#pragma once

#include "harness/analysis/advise/advice.h"
#include "harness/cli/arguments/command.h"

/* From the options of `advise`. Fails on nonsense, naming the option, and warns of what looks
 * like a slip. */
bool question_read(const struct arguments *arguments, struct question *question,
                   struct error *error);
