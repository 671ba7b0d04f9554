#pragma once

#include "harness/cli/command.h"
#include "harness/store/run_read.h"

struct runs {
    struct run *items;
    size_t count;
};

/* Reads the runs that the command's operands name, gives them distinct names, and warns of any
 * that is not whole and full. */
bool runs_read(const struct arguments *arguments, enum run_depth depth, struct runs *runs,
               struct error *error);
void runs_free(struct runs *runs);
