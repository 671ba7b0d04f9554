#pragma once

/* What columns.csv says of one experiment: enough to handle one that this version does not know. */

#include "harness/core/store/run.h"

/* The texts are the run's. */
struct dictionary {
    /* `variant` first, then by name. */
    struct words keys;
    struct words numbers, texts, counters, counter_descriptions, counter_metrics, sizes;
    const char *result, *unit, *description;
    /* The columns of the result's interval. These two texts are the dictionary's own. */
    char *low, *high;
    enum better better;
    size_t result_count;
};

struct dictionary dictionary_of(const struct run *run, const char *experiment);
void dictionary_free(struct dictionary *dictionary);

/* Such as "variant=load element_bytes=4 stride=2". The caller frees it. */
char *dictionary_point_name(const struct dictionary *dictionary, const struct table *points,
                            size_t row);
