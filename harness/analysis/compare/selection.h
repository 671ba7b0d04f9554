#pragma once

/* Which figures the user asked about. Each glob is tried on a figure's name and its experiment's.
 */

#include "harness/core/base/text.h"

struct selection {
    /* With no glob in `only`, all that are not ignored are taken. */
    struct words only, ignored;
};

bool glob_names(const char *glob, const char *experiment, const char *name);
bool selection_takes(const struct selection *selection, const char *experiment, const char *name);

typedef bool glob_test(const char *glob, const void *context);
/* Refuses a glob of --only that names nothing, and warns of such a one in --ignore. `what` is as in
 * "names no check". */
bool selection_check_globs(const struct selection *selection, glob_test *names_any,
                           const void *context, const char *what, struct error *error);
