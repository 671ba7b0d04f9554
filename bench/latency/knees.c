#include "bench/latency/knees.h"

enum { FEWEST_ON_PLATEAU = 3, FEWEST_BEYOND = 2 };

struct estimate knee_crossing(struct series curve, double level)
{
    for (size_t above = curve.count; above-- > 1;) {
        const double *x = &curve.x[above - 1], *y = &curve.y[above - 1];
        if (y[0] < level && y[1] >= level) {
            const double share = (level - y[0]) / (y[1] - y[0]);
            return (struct estimate){round(x[0] * pow(x[1] / x[0], share)), x[0], x[1]};
        }
    }
    return NO_ESTIMATE;
}

struct estimate knee_of_climb(struct series curve, double share)
{
    const double least_ratio = 1.5, most_last_step = 0.15;
    if (curve.count < 3)
        return NO_ESTIMATE;
    const double first = curve.y[0], last = curve.y[curve.count - 1];
    const bool flattens = fabs(last - curve.y[curve.count - 2]) <= most_last_step * (last - first);
    return last >= least_ratio * first && flattens
               ? knee_crossing(curve, first + share * (last - first))
               : NO_ESTIMATE;
}

struct range {
    double least, most;
};

static struct range range_of(const double *values, size_t count)
{
    struct range range = {HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < count; i++)
        range = (struct range){fmin(range.least, values[i]), fmax(range.most, values[i])};
    return range;
}

struct estimate knee_after_plateau(struct series curve)
{
    /* The gap above the plateau, against the plateau's own scatter and against its height. */
    const double least_scatters = 2, least_share = 0.01;
    for (size_t flat = FEWEST_ON_PLATEAU; flat + FEWEST_BEYOND <= curve.count; flat++) {
        const struct range plateau = range_of(curve.y, flat);
        const double gap = range_of(curve.y + flat, curve.count - flat).least - plateau.most;
        if (gap > least_scatters * (plateau.most - plateau.least) &&
            gap > least_share * plateau.most)
            return (struct estimate){curve.x[flat - 1], curve.x[flat - 1], curve.x[flat]};
    }
    return NO_ESTIMATE;
}

struct estimate knee_of_ramp(struct series curve)
{
    /* The first ring beyond a TLB's reach makes half of the climb or more. In some processes the
     * last one within it makes a quarter. */
    const double share = 0.4, most_scatter = 0.125, least_ratio = 1.02;
    if (curve.count == 0 || curve.y[curve.count - 1] < least_ratio * curve.y[0])
        return NO_ESTIMATE;
    const double climb = curve.y[curve.count - 1] - curve.y[0];
    const struct estimate knee = knee_crossing(curve, curve.y[0] + share * climb);
    size_t flat = 1;
    while (curve.x[flat - 1] < knee.low)
        flat++;
    const struct range level = range_of(curve.y, flat - 1);
    return flat >= FEWEST_ON_PLATEAU && flat + FEWEST_BEYOND <= curve.count &&
                   level.most - level.least < most_scatter * climb
               ? knee
               : NO_ESTIMATE;
}

struct estimate knee_of_step(struct series curve, unsigned nth)
{
    const double most_uneven = 1.25, least_rise = 1.5, still_climbing = 1.05, widest_climb = 2;
    const double *x = curve.x, *y = curve.y;
    for (size_t first = 0; first < curve.count;) {
        size_t beyond = first;
        double level = y[first];
        while (beyond < curve.count && y[beyond] <= most_uneven * level)
            level = fmin(level, y[beyond++]);
        size_t top = beyond;
        while (top + 1 < curve.count && y[top + 1] > still_climbing * y[top])
            top++;
        if (beyond - first < FEWEST_ON_PLATEAU || top + 1 >= curve.count ||
            x[top] > widest_climb * x[beyond - 1] ||
            range_of(y + top, curve.count - top).least < least_rise * level)
            break;
        if (nth-- == 0)
            return (struct estimate){x[beyond - 1], x[beyond - 1], x[beyond]};
        first = top;
    }
    return NO_ESTIMATE;
}

struct two_groups two_groups_of(double *values, size_t count)
{
    /* The gap, against the value below it. */
    const double least_gap = 0.1;
    const size_t fewest = count / 10 + 1;
    sort_values(values, count);
    size_t lower = fewest;
    for (size_t i = fewest; i + fewest <= count; i++)
        if (values[i] - values[i - 1] > values[lower] - values[lower - 1])
            lower = i;
    if (lower + fewest > count || values[lower] <= (1 + least_gap) * values[lower - 1])
        return (struct two_groups){NO_VALUE, NO_VALUE, NO_VALUE};
    /* The highest few may hold an interruption, which would outweigh all the rest. */
    const size_t upper = count - lower, interrupted = count / 100;
    return (struct two_groups){mean_of(values, lower), mean_of(values + lower, upper - interrupted),
                               (double)upper / (double)count};
}
