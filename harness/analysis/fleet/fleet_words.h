#pragma once

/* What a terminal and a page both say of a fleet. The caller frees the texts. */

#include "harness/analysis/fleet/fleet.h"

extern const char *const fleet_verdict_names[CARD_VERDICT_COUNT];

/* The model, and the mode unless that is full. */
char *group_name(const struct group *group);
/* Such as "64 runs, 16 outliers.", or "2 cards in 6 runs, 1 outlier." Outliers are cards. */
char *group_tally(const struct group *group);
/* Warns of runs without a UUID, each of which is counted as a card. */
void append_unknown_cards(char **text, const struct member *members, size_t count);

/* Its host, or else its run's name. */
const char *member_name(const struct member *member);
/* That name, and its PCI address. */
char *member_place(const struct member *member);
/* The gravest of its deviations, such as "PCIe x8 of x16; pinned_h2d_gb_per_s 22.1 GB/s, not 44.0
 * GB/s". */
char *member_cause(const struct member *member);
/* What to do about its gravest deviation. Do not free this text. */
const char *member_advice(const struct member *member);

/* A sentence for each doubt, which names the runs that have it. The pool owns the sentences. */
struct words fleet_doubts(const struct fleet *fleet, struct pool *pool);
