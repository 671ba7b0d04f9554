#pragma once

/* What goes wrong with real cards, planted in a sound H100's run. */

#include "harness/core/store/run.h"

struct fault {
    /* Must be in what the administrator is told. */
    const char *named;
    /* Set in run.csv, if there is a key. */
    const char *key, *value;
    /* The constants that match the extended glob are multiplied by the factor. */
    const char *glob;
    double factor;
    /* It shows only beside a sound card. */
    bool needs_peer;
};

enum { FAULT_COUNT = 11 };
extern const struct fault faults[FAULT_COUNT];

void plant(struct run *run, const struct fault *fault);
/* Gives a run of 1.0 the constants of `health`. */
void add_health(struct run *run, double mhz, double slowest_sm);
