#pragma once

/* What `compare` and `report` do with the captures of `diagnose`. */

#include "harness/cli/arguments/command.h"

/* False if any operand is a plain run. A capture is then read as the run that holds its prices. */
size_t count_captures(struct words operands);

/* Without a gate, `allowed_loss` is NAN. */
enum exit_status compare_captures(const struct arguments *arguments, double allowed_loss,
                                  struct error *error);
bool report_capture(const struct arguments *arguments, const char *out, struct error *error);
