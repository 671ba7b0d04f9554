#pragma once

#include "harness/store/run.h"

/* The runs of one command. The first is the baseline. */
struct runs {
    struct run *items;
    size_t count;
};

/* By label or else card; where two would be alike, with host, folder or number as well. */
void runs_give_names(struct runs runs);

/* Those that any run has points of, by bottleneck and then by name. The caller frees the list. */
struct words runs_experiments(struct runs runs);
/* The first run that has points of the experiment, or NULL. */
const struct run *runs_first_with(struct runs runs, const char *experiment);

void runs_free(struct runs *runs);
