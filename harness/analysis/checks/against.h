#pragma once

/* A card against a known good one of its model. */

#include "harness/analysis/checks/checklist.h"

/* A key of run.csv in which a card must not fall short of the others of its model. */
struct trait {
    const char *name, *key, *advice;
    /* A value's words are `before`, the value, and `after`. */
    const char *before, *after;
    enum { TRAIT_NUMBER, TRAIT_SIZE, TRAIT_SWITCH } form;
    /* The share by which it may fall short. */
    double slack;
    enum subject subject;
    /* Sound cards of one model differ in it, by their maker or their host. */
    bool may_vary;
    /* Where a setting can raise it: that switching ECC off does, or the key of its default. */
    bool grows_without_ecc;
    const char *default_key;
};

enum { TRAIT_COUNT = 8 };
extern const struct trait traits[TRAIT_COUNT];

/* Adds a check on whether `own` falls short of `good`. Both are cells of run.csv. */
void check_trait(const struct trait *trait, const char *own, const char *good,
                 struct checklist *checklist);

/* Whether a loss in it points to the memory rather than to the SMs. */
bool is_rate_of_dram(const struct constant *constant);

/* Fails unless the good run is of the same model, and passes the selected checks by itself. */
bool check_against(const struct run *run, const struct run *good, const struct selection *selection,
                   struct checklist *checklist, struct error *error);

/* The checks that a run fails and an earlier one does not, without comparing their rates. */
void check_since(const struct run *run, const struct run *earlier, struct checklist *checklist);

/* Whether the glob names a check of a card by itself, of its traits, or of its rates against a good
 * card's. */
bool glob_names_own_check(const char *glob);
bool glob_names_trait(const char *glob);
bool glob_names_rate_check(const char *glob);
