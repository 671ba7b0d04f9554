/* Each constant against the sound runs of its group. A bad batch may be half of the group, so both
 * the reference and the allowance come from the better side, which a fault does not reach. */

#include "harness/analysis/checks/against.h"
#include "harness/analysis/checks/physics.h"
#include "harness/analysis/fleet/survey.h"
#include "harness/core/base/units.h"

#include <stdlib.h>

/* A thousand runs have a hundred thousand constants, so a mere three deviations would name many. */
static const double DEVIATIONS = 6;
/* Of normal noise, between the quantiles 5/8 and 7/8. */
static const double DEVIATIONS_IN_UPPER_OCTILES = 0.83;
/* However a group is spread, it widens the noise between runs no further than both of these. */
static const double MOST_WIDENING = 2, WIDEST_NOISE = 0.15;
/* A spread that is estimated from fewer runs says more of luck than of the group. */
enum { FEWEST_FOR_SPREAD = 8 };

struct sighting {
    const struct reading *reading;
    struct member *member;
    /* No check and no set-up speaks against its card. */
    bool is_trusted;
};

/* One constant of one group. */
struct column {
    struct fleet *fleet;
    struct group *group;
    const struct constant *figure;
    const struct sighting *sightings;
    size_t count;
    struct constant reference;
    double noise;
};

static struct constant constant_of(const struct column *column, const struct reading *reading)
{
    struct constant constant = *column->figure;
    constant.estimate = reading->estimate;
    constant.control = reading->control;
    return constant;
}

static int compare_worst_first(const void *left, const void *right, void *lower_is_better)
{
    const double a = ((const struct reading *)left)->estimate.value,
                 b = ((const struct reading *)right)->estimate.value;
    return *(const bool *)lower_is_better ? (a < b) - (a > b) : (a > b) - (a < b);
}

static size_t gather_trusted(const struct column *column, struct reading *readings)
{
    size_t count = 0;
    for (size_t i = 0; i < column->count; i++)
        if (column->sightings[i].is_trusted && !excuses_among(column->sightings[i].reading->doubts))
            readings[count++] = *column->sightings[i].reading;
    if (count > 0)
        return count;
    for (size_t i = 0; i < column->count; i++)
        readings[i] = *column->sightings[i].reading;
    return column->count;
}

static void find_reference(struct column *column)
{
    struct reading *readings = allocate(column->count, sizeof *readings);
    const size_t count = gather_trusted(column, readings), last = count - 1;
    bool lower_is_better = column->figure->better == BETTER_LOWER;
    qsort_r(readings, count, sizeof *readings, compare_worst_first, &lower_is_better);
    const size_t upper = count == 2 ? 1 : last * 3 / 4;
    const double good = readings[upper].estimate.value;
    /* A ratio has the noise of two results. */
    const double results = text_equal(column->figure->unit, unit_name(UNIT_RATIO)) ? 2 : 1;
    column->noise =
        fmax(noise_between_runs(column->figure), sqrt(results) * LEAST_LOSS_OF_A_BAD_CARD);
    if (count >= FEWEST_FOR_SPREAD && good != 0) {
        const double deviation =
            fabs((readings[last * 7 / 8].estimate.value - readings[last * 5 / 8].estimate.value) /
                 good) /
            DEVIATIONS_IN_UPPER_OCTILES;
        column->noise =
            fmax(column->noise,
                 fmin(DEVIATIONS * deviation, fmin(MOST_WIDENING * column->noise, WIDEST_NOISE)));
    }
    size_t first_sound = 0;
    while (first_sound < upper &&
           difference_of(estimate_exact(good), estimate_exact(readings[first_sound].estimate.value),
                         BETTER_NEITHER, column->noise)
                   .verdict == VERDICT_DIFFERS)
        first_sound++;
    column->reference = constant_of(column, &readings[(first_sound + count) / 2]);
    column->reference.estimate = estimate_exact(column->reference.estimate.value);
    free(readings);
}

static void note(const struct column *column, struct member *member, enum departure departure,
                 const struct reading *reading, struct difference difference)
{
    const struct constant *figure = column->figure;
    const double value = reading ? reading->estimate.value : NO_VALUE,
                 reference = column->reference.estimate.value;
    const bool is_throttled = reading && (reading->doubts & DOUBT(DOUBT_THROTTLED));
    char *words = reading ? text_format("%s%s %s, not %s", is_throttled ? "throttled: " : "",
                                        figure->name, as_measure(value, figure->unit).text,
                                        as_measure(reference, figure->unit).text)
                          : text_format("%s is missing", figure->name);
    /* A ceiling says more plainly what is wrong than a ratio that rests on it. */
    const double strength =
        reading ? fabs(difference.loss) / column->noise * (figure->kind == KIND_CEILING ? 100 : 1)
                : 0;
    member_note(column->fleet, member,
                (struct deviation){
                    departure, figure->experiment, figure->name, value, reference, difference,
                    figure->subject, reading ? reading->doubts : excuses_among(member->doubts),
                    words, reading && is_rate_of_dram(figure) ? DRAM_ADVICE : "", strength});
    free(words);
}

/* The values of one side of the reference. */
struct side_values {
    double *values;
    size_t count;
};

/* It keeps the losses and gains that no doubt explains. */
static void judge_readings(const struct column *column, struct side_values *lost,
                           struct side_values *gained)
{
    for (const struct sighting *seen = column->sightings; seen < column->sightings + column->count;
         seen++) {
        const struct constant own = constant_of(column, seen->reading);
        const struct difference difference =
            difference_between(&column->reference, &own, column->noise);
        if (difference.verdict != VERDICT_WORSE && difference.verdict != VERDICT_BETTER)
            continue;
        const enum departure departure = difference.verdict == VERDICT_BETTER    ? DEPARTURE_GAIN
                                         : !excuses_among(seen->reading->doubts) ? DEPARTURE_LOSS
                                         : own.subject == SUBJECT_CARD           ? DEPARTURE_DOUBTED
                                                                       : DEPARTURE_NOISY_HOST;
        note(column, seen->member, departure, seen->reading, difference);
        struct side_values *side = departure == DEPARTURE_GAIN ? gained : lost;
        if (!excuses_among(seen->reading->doubts))
            side->values[side->count++] = own.estimate.value;
    }
}

/* Among the runs of one build, since another may never have had the constant. Those are neighbours.
 */
static void find_missing(const struct column *column)
{
    struct member *const members = column->group->members, *const members_end =
                                                               members + column->group->count;
    for (size_t first = 0, end = 0; first < column->count; first = end) {
        struct member *from = column->sightings[first].member, *to = from;
        while (from > members && text_equal(from[-1].build, from->build))
            from--;
        while (to < members_end && text_equal(to->build, from->build))
            to++;
        while (end < column->count && column->sightings[end].member < to)
            end++;
        if (2 * (end - first) <= (size_t)(to - from))
            continue;
        for (size_t next = first; from < to; from++) {
            if (next < end && column->sightings[next].member == from)
                next++;
            else if (run_covers(from->run, column->figure->experiment))
                note(column, from, DEPARTURE_MISSING, NULL,
                     (struct difference){VERDICT_MISSING, NO_VALUE, NO_VALUE});
        }
    }
}

static void add_spread(const struct column *column)
{
    struct group *group = column->group;
    double *values = pool_allocate(&column->fleet->pool, column->count, sizeof *values);
    for (size_t i = 0; i < column->count; i++)
        values[i] = column->sightings[i].reading->estimate.value;
    sort_values(values, column->count);
    const double reference = column->reference.estimate.value;
    group->spreads = grow(group->spreads, group->spread_count, sizeof *group->spreads);
    group->spreads[group->spread_count++] = (struct spread){
        column->sightings->reading->figure, values, column->count, reference,
        column->count < FEWEST_IN_GROUP
            ? NO_VALUE
            : reference * pow(1 + column->noise, column->figure->better == BETTER_LOWER ? 1 : -1)};
}

static void describe_split(const struct column *column, double near, size_t runs)
{
    const struct constant *figure = column->figure;
    column->group->split = pool_adopt(
        &column->fleet->pool,
        text_format("The group falls into two: %s is near %s in %zu runs, and near %s in the "
                    "other %zu.",
                    figure->name, as_measure(near, figure->unit).text, runs,
                    as_measure(column->reference.estimate.value, figure->unit).text,
                    column->count - runs));
}

/* Under a quarter of the group cannot be the reference. Where so few are clearly ahead in a ceiling
 * of the card, either they are another variant or all the others have a fault. */
static void weigh_gains(const struct column *column, struct side_values gained,
                        double clearest_split)
{
    const struct constant *figure = column->figure;
    if (figure->kind != KIND_CEILING || figure->subject != SUBJECT_CARD ||
        !make_a_part(gained.count, column->count))
        return;
    const double near = median_of(gained.values, gained.count).value,
                 loss = difference_of(estimate_exact(near), column->reference.estimate,
                                      figure->better, 0)
                            .loss;
    if (loss <= column->group->loss_of_majority)
        return;
    column->group->loss_of_majority = loss;
    if (clearest_split == 0)
        describe_split(column, near, gained.count);
}

/* The constant in which most runs have a loss describes a split, and of those a ceiling. */
static void survey_column(struct column *column, double *clearest_split)
{
    const struct constant *figure = column->figure;
    find_reference(column);
    if (figure->kind == KIND_CEILING)
        add_spread(column);
    if (column->group->count >= FEWEST_IN_GROUP && figure->better != BETTER_NEITHER)
        find_missing(column);
    if (column->count < FEWEST_IN_GROUP)
        return;
    struct side_values lost = {allocate(column->count, sizeof(double))},
                       gained = {allocate(column->count, sizeof(double))};
    judge_readings(column, &lost, &gained);
    const double clearness = (double)lost.count + (figure->kind == KIND_CEILING ? 0.5 : 0);
    if (make_a_part(lost.count, column->count) && clearness > *clearest_split) {
        *clearest_split = clearness;
        describe_split(column, median_of(lost.values, lost.count).value, lost.count);
    }
    weigh_gains(column, gained, *clearest_split);
    free(lost.values);
    free(gained.values);
}

static int compare_sightings(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    if (a->reading->figure != b->reading->figure)
        return a->reading->figure < b->reading->figure ? -1 : 1;
    return (a->member > b->member) - (a->member < b->member);
}

void survey_figures(struct fleet *fleet, struct group *group)
{
    size_t total = 0;
    for (size_t i = 0; i < group->count; i++)
        total += group->members[i].reading_count;
    struct sighting *sightings = allocate(total, sizeof *sightings), *next = sightings;
    for (struct member *member = group->members; member < group->members + group->count; member++) {
        const bool is_trusted = member_verdict(member) != CARD_BAD;
        for (size_t i = 0; i < member->reading_count; i++)
            *next++ = (struct sighting){&member->readings[i], member, is_trusted};
    }
    qsort(sightings, total, sizeof *sightings, compare_sightings);
    /* A split in the set-up is the cause of those in the figures. */
    double clearest_split = group->split ? HUGE_VAL : 0;
    for (size_t first = 0, end = 0; first < total; first = end) {
        while (end < total && sightings[end].reading->figure == sightings[first].reading->figure)
            end++;
        const struct constant *figure = fleet->figures[sightings[first].reading->figure];
        if (fleet_judges(fleet, figure))
            survey_column(&(struct column){fleet, group, figure, &sightings[first], end - first},
                          &clearest_split);
    }
    free(sightings);
}
