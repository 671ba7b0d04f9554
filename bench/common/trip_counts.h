#pragma once

/* Distributions of the number of times that a loop runs. */

#include "harness/core/base/random.h"

enum distribution { BINOMIAL, POISSON, UNIFORM, GEOMETRIC, NEGATIVE_BINOMIAL };

/* In every distribution, the chance of more trips than this is under one in 10^11. */
enum { MOST_TRIPS = 511 };

struct trip_counts {
    /* at_most[n] is the chance of at most n trips. */
    double at_most[MOST_TRIPS + 1];
};

struct trip_counts trip_counts_of(enum distribution distribution);
uint32_t trip_counts_draw(const struct trip_counts *counts, struct random *random);
/* The expected largest of `draws` independent draws. For one draw, that is the mean. */
double trip_counts_mean_largest(const struct trip_counts *counts, double draws);
