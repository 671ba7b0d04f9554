#pragma once

/* Many runs, each checked by itself and held against the sound cards of its model. */

#include "harness/analysis/fleet/members.h"

struct fleet fleet_with_room(size_t runs, struct selection selection, bool judges_host);
/* Takes over a run without points, checks it, and keeps only what the fleet needs of it. */
void fleet_add(struct fleet *fleet, struct run run);
/* Once, after the last run. */
void fleet_judge(struct fleet *fleet);
void fleet_free(struct fleet *fleet);

/* Whether the glob names a constant that is judged, an experiment or a check. */
bool fleet_knows(const struct fleet *fleet, const char *glob);
