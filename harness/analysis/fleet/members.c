#include "harness/analysis/fleet/members.h"

void member_note(struct fleet *fleet, struct member *member, struct deviation deviation)
{
    deviation.words = pool_adopt(&fleet->pool, text_copy(deviation.words));
    member->deviations = grow(member->deviations, member->deviation_count, sizeof deviation);
    member->deviations[member->deviation_count++] = deviation;
}

void member_note_check(struct fleet *fleet, struct member *member, const struct card_check *check,
                       enum departure departure)
{
    const enum verdict verdict = departure == DEPARTURE_SETUP     ? VERDICT_DIFFERS
                                 : departure == DEPARTURE_DOUBTED ? VERDICT_UNCLEAR
                                                                  : VERDICT_FAILED;
    member_note(fleet, member,
                (struct deviation){departure,
                                   "check",
                                   check->name,
                                   check->value,
                                   check->reference,
                                   {verdict, check->value / check->reference},
                                   .subject = check->subject,
                                   .doubts = departure == DEPARTURE_DOUBTED ? member->doubts : 0,
                                   .words = check->words,
                                   .advice = check->advice,
                                   .strength = -(double)member->deviation_count});
}

bool make_a_part(size_t some, size_t all)
{
    return some > 1 && 10 * some >= all;
}

bool member_has(const struct member *member, const char *name)
{
    for (size_t i = 0; i < member->deviation_count; i++)
        if (text_equal(member->deviations[i].name, name))
            return true;
    return false;
}

bool fleet_judges(const struct fleet *fleet, const struct constant *figure)
{
    return (fleet->judges_host || figure->subject != SUBJECT_HOST) &&
           selection_takes(&fleet->selection, figure->experiment, figure->name);
}

enum card_verdict member_verdict(const struct member *member)
{
    enum departure gravest = DEPARTURE_GAIN;
    for (size_t i = 0; i < member->deviation_count; i++)
        gravest =
            member->deviations[i].departure < gravest ? member->deviations[i].departure : gravest;
    return gravest <= DEPARTURE_LOSS      ? CARD_BAD
           : gravest <= DEPARTURE_DOUBTED ? CARD_UNSURE
           : gravest == DEPARTURE_SETUP   ? CARD_SET_UP_DIFFERS
                                          : CARD_SOUND;
}

double member_value(const struct member *member, uint32_t figure)
{
    for (size_t i = 0; i < member->reading_count; i++)
        if (member->readings[i].figure == figure)
            return member->readings[i].estimate.value;
    return NO_VALUE;
}

size_t group_count_of(const struct group *group, enum card_verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++)
        count += member_verdict(&group->members[i]) == verdict;
    return count;
}
