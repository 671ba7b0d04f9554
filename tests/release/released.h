#pragma once

/* What release 1.1 offered, from tests/data/release-1.1. */

#include "harness/core/store/run.h"

#define RELEASED SOURCE_FOLDER "/tests/data/release-1.1"

/* The lines of a file there that begin with `prefix`, without it. There is at least one. */
struct words released_lines(const char *file, const char *prefix);

/* Any of the separators ends a part. Empty parts are left out. */
struct words parts_of(const char *text, const char *separators);

/* `help` is what `warpgauge COMMAND --help` prints. */
void expect_released_options(const char *command, const char *help);
/* `output` is a first word of outputs.txt. */
struct words released_names(const char *output);
void expect_released_names(const char *output, struct words names);
/* The names are the first line of `text`: CSV, or a table for people. */
void expect_released_header(const char *output, const char *text);
