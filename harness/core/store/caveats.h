#pragma once

/* What a reader should know before trusting a run, in sentences that every command shares. */

#include "harness/core/base/memory.h"
#include "harness/core/store/run.h"

struct caveats {
    /* Reasons why figures may be wrong or lost, each with what it touches and its remedy. */
    struct words doubts;
    /* What the run leaves out by choice or by the card's nature. Its figures are still right. */
    struct words remarks;
    struct pool pool;
};

struct caveats caveats_of(const struct run *run);
void caveats_free(struct caveats *caveats);

/* A sentence on the facts that the run lacks, or NULL. The caller frees it. */
char *run_describe_unrecorded(const struct run *run, const char *name);
/* A sentence if its tensor ceilings are not the card's own, or NULL. The caller frees it. */
char *run_describe_mma_only(const struct run *run, const char *name);
/* Whether the power limit held the clock down at any time during that experiment. */
bool run_met_power_limit(const struct run *run, const char *experiment);
/* Whether its caveats hold any doubt, be it only a failed point or an early end. A busy link
 * alone does not count for `points` that all stay on the card; they may be NULL. */
bool run_is_doubted(const struct run *run, const struct table *points);
/* The doubts of all its points and constants. */
doubt_set run_doubts(const struct run *run);
/* By run.csv or by the points that were read, whichever has more. If one was read, *first_note is
 * set, unless it is NULL. */
size_t run_failed_points(const struct run *run, const char **first_note);
