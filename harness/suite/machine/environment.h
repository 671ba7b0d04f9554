#pragma once

/* Variables that would change the results. Those that the program can do without are taken out of
 * its environment before any library has read them. */

#include "harness/core/base/text.h"

/* What was taken out, each as NAME=VALUE. Do not free the list. */
struct words environment_ignored(void);

/* The variables that were taken out, and those that are still in force: NAME=VALUE with spaces
 * between, or only the name where the value may hold a path. The caller frees the text. */
char *environment_ignored_text(void);
char *environment_text(void);

bool environment_has_profiler(void);
