#include "harness/analysis/compare/selection.h"

#include <fnmatch.h>

bool glob_names(const char *glob, const char *experiment, const char *name)
{
    return fnmatch(glob, name, 0) == 0 || fnmatch(glob, experiment, 0) == 0;
}

static bool any_names(struct words globs, const char *experiment, const char *name)
{
    for (size_t i = 0; i < globs.count; i++)
        if (glob_names(globs.items[i], experiment, name))
            return true;
    return false;
}

bool selection_takes(const struct selection *selection, const char *experiment, const char *name)
{
    return (selection->only.count == 0 || any_names(selection->only, experiment, name)) &&
           !any_names(selection->ignored, experiment, name);
}

bool selection_check_globs(const struct selection *selection, glob_test *names_any,
                           const void *context, const char *what, struct error *error)
{
    /* A mistyped one would leave a gate open. */
    for (size_t i = 0; i < selection->only.count; i++)
        if (!names_any(selection->only.items[i], context))
            return fail_as(error, ERROR_USAGE, "--only '%s' names no %s", selection->only.items[i],
                           what);
    for (size_t i = 0; i < selection->ignored.count; i++)
        if (!names_any(selection->ignored.items[i], context))
            tell("--ignore '%s' names no %s, so it changes nothing", selection->ignored.items[i],
                 what);
    return true;
}
