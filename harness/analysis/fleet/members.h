#pragma once

/* A fleet's runs, their groups, and what has been noted of each. */

#include "harness/analysis/checks/checklist.h"
#include "harness/analysis/compare/verdict.h"
#include "harness/core/base/memory.h"
#include "harness/core/store/runs.h"

/* Of two runs that differ, nobody can say which is the odd one. */
enum { FEWEST_IN_GROUP = 3 };

/* The ways in which a run can depart from its group: the gravest first, and causes before their
 * effects. */
enum departure {
    DEPARTURE_SHORTFALL,
    DEPARTURE_FAILED_CHECK,
    DEPARTURE_LOSS,
    DEPARTURE_MISSING,
    /* An undecided check, or a loss that a doubt may explain. */
    DEPARTURE_DOUBTED,
    /* A difference that is no fault, such as another driver. */
    DEPARTURE_SETUP,
    /* These last two do not make a run an outlier. The first is a doubted loss of the link or the
     * host. */
    DEPARTURE_NOISY_HOST,
    DEPARTURE_GAIN,
};

struct deviation {
    enum departure departure;
    /* Of a constant; or "check" and the check's name. */
    const char *experiment, *name;
    double value, reference;
    struct difference difference;
    enum subject subject;
    doubt_set doubts;
    /* Such as "PCIe x8 of x16". The advice may be empty. */
    const char *words, *advice;
    /* Orders the deviations that have the same departure. The strongest is named as the cause. */
    double strength;
};

/* One run's value of a constant. The constant's description is kept once, in the fleet's `figures`,
 * which `figure` indexes. */
struct reading {
    struct estimate estimate;
    double control;
    doubt_set doubts;
    uint32_t figure;
};

struct member {
    /* Only its `metadata` table is kept for certain. */
    const struct run *run;
    /* From run.csv. Each may be empty. */
    const char *model, *mode, *build, *host, *pci_address, *uuid, *started;
    doubt_set doubts;
    struct reading *readings;
    size_t reading_count;
    struct deviation *deviations;
    size_t deviation_count;
    /* The fleet has a later run of the same card. */
    bool is_superseded;
};

/* The values of one ceiling in all runs of a group. */
struct spread {
    uint32_t figure;
    /* In rising order. */
    const double *values;
    size_t count;
    /* The middle one of the sound runs, and the value beyond which a run has a loss. */
    double reference, limit;
};

/* Runs of one model and mode. */
struct group {
    struct member *members;
    size_t count;
    struct spread *spreads;
    size_t spread_count;
    /* Where the group falls into two, a sentence that says how; else NULL. */
    const char *split;
    /* Where the better part is too small to be the reference: the share that the rest lose to it.
     */
    double loss_of_majority;
};

struct fleet {
    struct selection selection;
    bool judges_host;
    struct runs runs;
    /* Runs that were given, but could not be read. */
    size_t unread;
    /* One for each run. Once judged they are in the order of the groups, and by host within one. */
    struct member *members;
    struct group *groups;
    size_t group_count;
    /* The members with a UUID, by card and then by date. */
    struct member **by_card;
    size_t by_card_count;
    /* Each constant's description, and a tree that finds it by name and unit. */
    struct constant **figures;
    size_t figure_count;
    void *figure_tree;
    struct pool pool;
};

enum card_verdict member_verdict(const struct member *member);
/* NAN where the run lacks it. */
double member_value(const struct member *member, uint32_t figure);
size_t group_count_of(const struct group *group, enum card_verdict verdict);

/* The caller leaves out what the selection does not take. */
void member_note(struct fleet *fleet, struct member *member, struct deviation deviation);
void member_note_check(struct fleet *fleet, struct member *member, const struct card_check *check,
                       enum departure departure);
bool fleet_judges(const struct fleet *fleet, const struct constant *figure);
/* Whether so many of the runs are a second part of their group, rather than stragglers. */
bool make_a_part(size_t some, size_t all);
bool member_has(const struct member *member, const char *name);
