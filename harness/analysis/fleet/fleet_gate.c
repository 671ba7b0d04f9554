#include "harness/analysis/fleet/fleet_gate.h"

#include "harness/analysis/fleet/fleet_words.h"

#include <stdlib.h>

/* A missing constant stops the gate, as it does for two runs, unless the run is spoiled anyway. */
static void pass_member(const struct member *member, struct gate *gate)
{
    char *place = member_place(member);
    for (size_t i = 0; i < member->deviation_count; i++) {
        const struct deviation *deviation = &member->deviations[i];
        if (deviation->departure <= DEPARTURE_FAILED_CHECK)
            gate_fail_check(gate, place, deviation->words);
        else if (deviation->departure == DEPARTURE_LOSS ||
                 (deviation->departure == DEPARTURE_MISSING && !deviation->doubts))
            gate_judge(gate, place, deviation->experiment, deviation->name, deviation->difference,
                       deviation->doubts);
        else
            gate->doubted += deviation->departure != DEPARTURE_MISSING && deviation->doubts;
    }
    free(place);
}

bool fleet_pass_gate(const struct fleet *fleet, struct gate *gate, struct error *error)
{
    for (size_t i = 0; i < fleet->runs.count; i++)
        pass_member(&fleet->members[i], gate);
    if (!gate_is_set(gate) || gate->failures > 0)
        return true;
    size_t unsure = 0;
    bool any_compared = false;
    for (const struct group *group = fleet->groups; group < fleet->groups + fleet->group_count;
         group++) {
        if (group->loss_of_majority > gate->allowed_loss)
            return fail(error,
                        "most runs of %s are %.0f%% behind a few others, so --fail-above cannot "
                        "vouch for them",
                        group->members->model, 100 * group->loss_of_majority);
        unsure += group_count_of(group, CARD_UNSURE);
        any_compared = any_compared || group->count >= FEWEST_IN_GROUP;
    }
    if (unsure > 0)
        return fail(error,
                    "%zu run%s must be measured again, so --fail-above cannot vouch for the fleet",
                    unsure, unsure == 1 ? "" : "s");
    return any_compared ||
           fail(error,
                "no card model has %d runs of one mode, so --fail-above cannot vouch for any",
                FEWEST_IN_GROUP);
}
