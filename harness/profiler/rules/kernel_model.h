#pragma once

/* From a kernel's counters to the time of each resource, and to its time after a cure. */

#include "harness/profiler/rules/rates.h"
#include "harness/profiler/rules/residency.h"

enum { LANES = 32, SECTOR_BYTES = 32, SECTORS_IN_LINE = 4 };

/* With its busiest resource at the first share a kernel is at a ceiling. Below the second it waits
 * for something. */
static const double AT_CEILING = 0.75, STARVED = 0.6;

/* What one launch does. A cure takes its waste out of this. */
struct effort {
    /* 0 where the chip lacks the counter. */
    double counts[KERNEL_COUNTER_COUNT];
    double blocks;
    /* How long one turn of an atomic unit takes. */
    double atomic_turn_s;
    /* What is left of the time in which no resource was the limit: 1 until a cure shortens it. */
    double waiting;
};

struct kernel_model {
    const struct kernel_record *kernel;
    const struct captured_card *card;
    const struct rates *rates;
    struct residency residency;
    struct effort effort;
    struct load load;
    /* Of one launch, and without the time that even an empty kernel takes. */
    double seconds, working_s;
    enum resource busiest;
    /* Of its ceiling, while the kernel works. */
    double busiest_share;
    /* DRAM may be the busiest, but was not counted. */
    bool busiest_is_unknown;
};

struct kernel_model kernel_model_of(const struct kernel_record *kernel,
                                    const struct captured_card *card, const struct rates *rates);

/* The share of a launch's time that is saved if its effort falls to `cured`. */
struct estimate share_saved(const struct kernel_model *model, const struct effort *cured);

/* A launch's time on a card of other rates, as a multiple of its time here. */
double time_elsewhere(const struct kernel_model *model, const struct rates *there);
