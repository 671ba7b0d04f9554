#pragma once

#include "harness/core/store/run_write.h"

struct sampling {
    /* The half-width of the interval at which sampling stops, as a share of the result. */
    double precision;
    uint32_t seed;
    bool once, raw;
    /* For --quick: take a single sample of work that lasts a good part of a second. */
    bool quick;
};

/* A long load after all else, to which the deadline does not apply. */
struct soak {
    const struct experiment *experiment;
    /* Whole seconds; 0 for no soak. */
    double seconds;
    /* Returns once all cards that are to be loaded together are ready, and gives their count. */
    unsigned (*meet)(void);
};

/* A user's file, which has the run's experiments. */
struct source {
    const char *name;
    char *flags;
    /* As 13000 for 13.0. */
    int toolkit_version;
};

struct run_options {
    unsigned device;
    struct destination destination;
    /* In place of `destination`: a folder that the caller has already claimed. */
    const char *claimed_folder;
    struct sampling sampling;
    const char *label;
    /* The options that chose the points, as typed. */
    const char *choices;
    bool anonymous, counters;
    /* The GPUs that the user expects this host to have, or 0. */
    unsigned expected_cards;
    /* If not 0, no point is begun later than this after the start. */
    double deadline_seconds;
    struct soak soak;
    /* Its name is NULL for the suite's own experiments. */
    struct source source;
};
