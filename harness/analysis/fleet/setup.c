/* Cards that are not set up like the best of their group. Most of a group may share a fault, so
 * being common does not make a value right. */

#include "harness/analysis/checks/against.h"
#include "harness/analysis/fleet/survey.h"
#include "harness/core/base/units.h"

#include <stdlib.h>
#include <string.h>

/* More SMs, ECC on and the newer driver come later. */
static int compare_values(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/* What a value needs to be the reference in place of a lesser one that is commoner. */
enum support { SUPPORT_OF_ONE_RUN, SUPPORT_OF_A_PART, SUPPORT_NEVER_ENOUGH };

/* Sorts the values. Of those that are equally common, the greatest counts as the commonest. */
static const char *reference_among(const char **values, size_t count, enum support support)
{
    qsort(values, count, sizeof *values, compare_values);
    const char *found = "";
    for (size_t first = 0, end = 0, most = 0; first < count; first = end) {
        while (end < count && text_equal(values[end], values[first]))
            end++;
        const size_t runs = end - first;
        if (*values[first] && (runs >= most || support == SUPPORT_OF_ONE_RUN ||
                               (support == SUPPORT_OF_A_PART && make_a_part(runs, count)))) {
            most = runs > most ? runs : most;
            found = values[first];
        }
    }
    return found;
}

typedef const char *vote_of(const struct member *member, const struct trait *trait);

static const char *reference_for(const struct group *group, const struct trait *trait,
                                 enum support support, vote_of *vote)
{
    const char **values = allocate(group->count, sizeof *values);
    for (size_t i = 0; i < group->count; i++)
        values[i] = vote(&group->members[i], trait);
    const char *reference = reference_among(values, group->count, support);
    free(values);
    return reference;
}

/* A link that has failed its check has been named already, and has no say. */
static const char *own_value(const struct member *member, const struct trait *trait)
{
    return member_has(member, trait->key) ? "" : run_metadata(member->run, trait->key);
}

/* One card that has more by a setting of its own does not put the others in the wrong: a power
 * limit over the default, or the memory that GDDR frees with ECC off. */
static const char *unboosted_value(const struct member *member, const struct trait *trait)
{
    const char *value = own_value(member, trait),
               *by_default =
                   trait->default_key ? run_metadata(member->run, trait->default_key) : "";
    if (parse_number(value) > parse_number(by_default))
        return by_default;
    return trait->grows_without_ecc && text_equal(run_metadata(member->run, "ecc"), "false")
               ? ""
               : value;
}

static const char *reference_of_trait(const struct group *group, const struct trait *trait)
{
    if (trait->may_vary)
        return reference_for(group, trait, SUPPORT_OF_A_PART, own_value);
    const char *best = reference_for(group, trait, SUPPORT_OF_ONE_RUN, unboosted_value);
    if (!*best)
        return reference_for(group, trait, SUPPORT_OF_ONE_RUN, own_value);
    if (!trait->default_key)
        return best;
    /* A limit that most of the group have raised is meant. */
    const char *usual = reference_for(group, trait, SUPPORT_NEVER_ENOUGH, own_value);
    return compare_values(&usual, &best) > 0 ? usual : best;
}

static void survey_trait(struct fleet *fleet, struct group *group, const struct trait *trait)
{
    const char *reference = reference_of_trait(group, trait), *first_shortfall = NULL;
    size_t shortfalls = 0;
    for (struct member *member = group->members; member < group->members + group->count; member++) {
        const char *value = own_value(member, trait);
        if (text_equal(value, reference))
            continue;
        struct checklist own = {0}, reversed = {0};
        check_trait(trait, value, reference, &own);
        check_trait(trait, reference, value, &reversed);
        const bool falls_short = own.checks->result == RESULT_FAIL;
        if (falls_short || reversed.checks->result == RESULT_FAIL)
            member_note_check(fleet, member, own.checks,
                              falls_short ? DEPARTURE_SHORTFALL : DEPARTURE_SETUP);
        if (falls_short && shortfalls++ == 0)
            first_shortfall = member->deviations[member->deviation_count - 1].words;
    }
    if (!group->split && make_a_part(shortfalls, group->count))
        group->split = pool_adopt(
            &fleet->pool, text_format("The group falls into two: %zu of its %zu runs fall short of "
                                      "the best in %s, as with %s.",
                                      shortfalls, group->count, trait->key, first_shortfall));
}

static void survey_driver(struct fleet *fleet, struct group *group)
{
    static const struct trait driver = {DRIVER_CHECK, "driver_version",
                                        "Install the driver that the other nodes have."};
    const char *usual = reference_for(group, &driver, SUPPORT_NEVER_ENOUGH, own_value);
    struct card_check check = check_named(driver.name, driver.advice);
    check.subject = SUBJECT_LINK;
    for (struct member *member = group->members; member < group->members + group->count; member++) {
        const char *value = own_value(member, &driver);
        if (!*value || text_equal(value, usual))
            continue;
        struct checklist own = {0};
        checklist_add(&own, check, RESULT_FAIL, "driver %s, not %s", value, usual);
        member_note_check(fleet, member, own.checks, DEPARTURE_SETUP);
    }
}

void survey_setup(struct fleet *fleet, struct group *group)
{
    for (const struct trait *trait = traits; trait < traits + TRAIT_COUNT; trait++)
        if (selection_takes_check(&fleet->selection, trait->name))
            survey_trait(fleet, group, trait);
    if (selection_takes_check(&fleet->selection, DRIVER_CHECK))
        survey_driver(fleet, group);
}
