#pragma once

#include "harness/core/base/text.h"
#include "harness/core/model/constants.h"
#include "harness/core/model/prices.h"

/* A card and its host, as one run found them. The cost model asks only for the constants that a
 * workload needs, and the machine remembers which of those the run lacks. */
struct machine {
    const struct constants *constants;
    double sm_count, sm_mhz, l2_bytes, threads_per_sm;
    /* The first constant that the run lacked, and every experiment that would bring one. */
    const char *first_missing;
    const char *experiments_missing[PRICE_COUNT];
    /* The doubts of each price that was asked for. */
    doubt_set doubts[PRICE_COUNT];
};

/* NAN where the run lacks the constant, or has it as zero or less. */
double machine_price(struct machine *machine, enum price price);
/* For a price that refines an answer, and that an older run may lack. */
bool machine_has(const struct machine *machine, enum price price);
/* Fails, naming the experiments to run, if a price was missing. */
bool machine_had_all(const struct machine *machine, struct error *error);

/* The doubts of all prices that were asked for. */
doubt_set machine_doubts(const struct machine *machine);
