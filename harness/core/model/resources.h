#pragma once

/* The model of a kernel that `diagnose` and `advise` share. A kernel asks an amount of work of each
 * of the card's resources, and each resource works at the rate that the suite measured for it. */

#include "harness/core/model/machine.h"

/* Beside each is the unit of its work. A multiply-add counts as two operations, and any other
 * instruction of its pipeline takes as long. */
enum resource {
    RESOURCE_DRAM,     /* bytes */
    RESOURCE_L2,       /* bytes */
    RESOURCE_ATOMICS,  /* atomic operations that wait for one another at one address */
    RESOURCE_L1,       /* bytes through L1 and shared memory, 128 for each pass */
    RESOURCE_ISSUE,    /* instructions of warps */
    RESOURCE_FP32,     /* operations */
    RESOURCE_FP64,     /* operations */
    RESOURCE_INTEGER,  /* operations */
    RESOURCE_SPECIAL,  /* special functions and conversions of threads */
    RESOURCE_TENSOR,   /* operations in FP16 */
    RESOURCE_DISPATCH, /* blocks */
    RESOURCE_COUNT,
};

/* Its name in files, and in sentences. */
const char *resource_name(enum resource resource);
const char *resource_in_words(enum resource resource);

/* Work in a second, for the whole card. NAN where the run lacks the price. */
double resource_rate(struct machine *machine, enum resource resource);

struct demand {
    double work[RESOURCE_COUNT];
};

/* How long each resource is busy. */
struct load {
    double seconds[RESOURCE_COUNT];
};

/* It asks for the prices of only those resources that have work. */
struct load load_of(struct machine *machine, struct demand demand);

/* No kernel is faster than its busiest resource. This and load_seconds leave out a resource that
 * has no price. */
enum resource load_busiest(const struct load *load);
/* The time of a kernel that hides all its latency. It is longer than that of the busiest resource
 * where another is nearly as busy, because the two never overlap fully. */
double load_seconds(const struct load *load);
