#include "harness/analysis/compare/verdict.h"

#include "harness/core/base/text.h"
#include "harness/core/base/units.h"

#include <stdio.h>

const char *const verdict_names[] = {"same",    "better",  "worse",  "differs",
                                     "unclear", "missing", "failed", "new"};

/* `same` promises that no loss of 5% hides behind the figures. */
static const double SAME_WITHIN = 0.03;
/* What a cure gains by hiding the link varies twofold between sound hosts. */
static const double LEAST_SHARE_OF_GAIN = 1.0 / 3, LEAST_GAIN = 0.1;

/* How far the interval reaches from the value in one direction. */
static double reach(struct estimate estimate, bool upwards)
{
    /* One that misses its value was left behind when the value was edited or rounded. Only its
     * width still says something: its far end would hide the very change that was made. */
    if (estimate.value < estimate.low || estimate.value > estimate.high)
        return fmax(0, fabs(estimate.high - estimate.low) / 2);
    return fmax(0, upwards ? estimate.high - estimate.value : estimate.value - estimate.low);
}

struct difference difference_of(struct estimate baseline, struct estimate other, enum better better,
                                double noise)
{
    if (isnan(baseline.value) || isnan(other.value))
        return (struct difference){isnan(other.value) ? VERDICT_MISSING : VERDICT_NEW, NO_VALUE,
                                   NO_VALUE};
    const double change = other.value - baseline.value, size = fabs(baseline.value);
    const bool rose = change > 0, lost = rose == (better == BETTER_LOWER);
    struct difference difference = {
        .verdict = VERDICT_UNCLEAR,
        .ratio = size > 0 ? other.value / baseline.value : NO_VALUE,
        .loss = better == BETTER_NEITHER || change == 0 ? 0 : (lost ? 1 : -1) * fabs(change) / size,
    };
    /* The three are independent, so they add as squares. */
    const double within_runs = hypot(reach(baseline, rose), reach(other, !rose));
    const double widest = fmax(hypot(reach(baseline, true), reach(other, false)),
                               hypot(reach(baseline, false), reach(other, true)));
    if (fabs(change) > hypot(within_runs, size * (rose ? noise : noise / (1 + noise)))) {
        difference.verdict = better == BETTER_NEITHER ? VERDICT_DIFFERS
                             : lost                   ? VERDICT_WORSE
                                                      : VERDICT_BETTER;
    } else if (change == 0 || fmax(fabs(change), widest) <= SAME_WITHIN * size) {
        difference.verdict = VERDICT_SAME;
    }
    return difference;
}

static bool is_rate(const char *name)
{
    for (enum unit unit = UNIT_COUNT; unit <= UNIT_LAST; unit++)
        if (text_equal(unit_name(unit), name))
            return unit_is_rate(unit);
    return false;
}

static bool has_control(const struct constant *ratio)
{
    return ratio->control > 0 && ratio->estimate.value > 0 &&
           (ratio->kind == KIND_COST || ratio->kind == KIND_CURE);
}

/* The result of the slowed or the cured case. */
static struct estimate result_behind(const struct constant *ratio)
{
    const bool exceeds_control = is_rate(ratio->control_unit) == (ratio->kind == KIND_CURE);
    return exceeds_control ? estimate_scale(ratio->estimate, ratio->control)
                           : estimate_ratio(estimate_exact(ratio->control), ratio->estimate);
}

static bool cure_stopped_working(const struct constant *baseline, const struct constant *other)
{
    const double gain = baseline->estimate.value - reach(baseline->estimate, false) - 1;
    return baseline->kind == KIND_CURE && text_equal(baseline->unit, unit_name(UNIT_RATIO)) &&
           gain > LEAST_GAIN &&
           other->estimate.value + reach(other->estimate, true) - 1 < LEAST_SHARE_OF_GAIN * gain;
}

struct difference difference_between(const struct constant *baseline, const struct constant *other,
                                     double noise)
{
    struct difference difference =
        difference_of(baseline->estimate, other->estimate, baseline->better, noise);
    if (cure_stopped_working(baseline, other)) {
        difference.verdict = VERDICT_WORSE;
        difference.loss = 1 - difference.ratio;
        /* The ratio has already shown that this is no noise of the host's. */
        noise = fmin(noise, SAME_WITHIN);
    }
    const bool is_unclear =
        difference.verdict == VERDICT_UNCLEAR && baseline->better != BETTER_NEITHER;
    if ((difference.verdict != VERDICT_BETTER && difference.verdict != VERDICT_WORSE &&
         !is_unclear) ||
        !has_control(baseline) || !has_control(other) ||
        !text_equal(baseline->control_unit, other->control_unit))
        return difference;
    /* A ratio also moves when only its control does, which is no loss to the case itself. */
    const struct estimate before = result_behind(baseline), after = result_behind(other);
    const struct difference behind = difference_of(
        before, after, is_rate(baseline->control_unit) ? BETTER_HIGHER : BETTER_LOWER, noise);
    const bool moved = behind.verdict == VERDICT_BETTER || behind.verdict == VERDICT_WORSE;
    if (is_unclear && !moved)
        return difference;
    return (struct difference){moved ? behind.verdict : VERDICT_DIFFERS,
                               difference.ratio,
                               behind.loss,
                               {before.value, after.value, baseline->control_unit}};
}

bool difference_is_of_case(struct difference difference)
{
    return difference.behind.unit && difference.verdict != VERDICT_DIFFERS;
}

const char *case_name(enum kind kind)
{
    return kind == KIND_CURE ? "cured case" : "slow case";
}

struct behind_text difference_behind_text(struct difference difference)
{
    struct behind_text behind = {""};
    if (difference.behind.unit)
        snprintf(behind.text, sizeof behind.text, "%s to %s",
                 as_measure(difference.behind.baseline, difference.behind.unit).text,
                 as_measure(difference.behind.other, difference.behind.unit).text);
    return behind;
}

bool difference_fails(struct difference difference, double allowed_loss)
{
    return difference.verdict == VERDICT_MISSING || difference.verdict == VERDICT_FAILED ||
           (difference.verdict == VERDICT_WORSE && difference.loss > allowed_loss + 1e-9);
}
