#include "harness/analysis/compare/noise.h"

#include "harness/core/base/units.h"
#include "harness/core/store/caveats.h"
#include "harness/core/store/link.h"

#include <stdlib.h>

/* What a figure depends on. Chips of one model have the same clocks, but differ in which SMs and
 * slices of L2 are switched off, and so in the way from one to another. */
static const double BY_CLOCKS = 0.03, BY_DISTANCE = 0.045, BY_LAYOUT = 0.125;
/* Each chip has its own voltage and leakage. */
static const double BY_VOLTAGE = 0.2;
/* A call that takes twice as long must still be a loss. */
static const double BY_HOST_MEMORY = 0.25, BY_HOST_CALLS = 0.85;
/* What a run saw: a clock that followed the chip's power, or a host that held its copies back. */
static const double AT_POWER_LIMIT = 0.08, ON_SHARED_LINK = 0.55;
/* How finely CUDA events resolve time. */
static const double EVENT_STEP_US = 0.5;
/* A wait that is shorter has not gone far from its SM. */
static const double CYCLES_WITHIN_AN_SM = 500;

static bool counts_cycles(const struct constant *figure)
{
    return text_equal(figure->unit, unit_name(UNIT_CYCLES)) ||
           text_equal(figure->unit, unit_name(UNIT_OP_PER_CYCLE));
}

static bool stays_within_an_sm(const struct constant *figure)
{
    return counts_cycles(figure) ? figure->estimate.value < CYCLES_WITHIN_AN_SM
                                 : words_have(WORDS(bottleneck_names[BOTTLENECK_DIVERGENCE],
                                                    bottleneck_names[BOTTLENECK_TAIL],
                                                    bottleneck_names[BOTTLENECK_COMPUTE]),
                                              figure->bottleneck);
}

static double usual_noise(const struct constant *figure)
{
    const bool is_ceiling = figure->kind == KIND_CEILING, is_rate = figure->better == BETTER_HIGHER;
    if (figure->subject != SUBJECT_CARD)
        return is_rate && (is_ceiling || figure->subject == SUBJECT_HOST) ? BY_HOST_MEMORY
                                                                          : BY_HOST_CALLS;
    if (text_equal(figure->unit, unit_name(UNIT_PJ)))
        return BY_VOLTAGE;
    if ((is_ceiling && is_rate) || stays_within_an_sm(figure))
        return BY_CLOCKS;
    return is_ceiling ? BY_DISTANCE : BY_LAYOUT;
}

double noise_between_runs(const struct constant *figure)
{
    return fmax(usual_noise(figure), figure->spread_pct / 100);
}

double noise_of_timer(const struct table *points, size_t row)
{
    return text_equal(table_text(points, row, "timer"), "events")
               ? EVENT_STEP_US / table_number(points, row, "sample_us")
               : NO_VALUE;
}

/* A link is as fast one way as the other, so the slower way's lag is the host's doing too. */
static double noise_on_shared_link(const struct constants *figures, double rate)
{
    const double faster = fmax(constants_value(figures, "pinned_h2d_gb_per_s"),
                               constants_value(figures, "pinned_d2h_gb_per_s"));
    return fmin(BY_HOST_CALLS, (1 + ON_SHARED_LINK) * faster / rate - 1);
}

bool was_on_shared_link(const struct constant *figure)
{
    return is_rate_of_link(figure) && round(figure->spread_pct) >= round(100 * ON_SHARED_LINK);
}

struct constants run_figures(const struct run *run)
{
    struct constants figures = run_constants(run);
    const bool had_link = had_link_to_itself(&figures);
    bool was_limited = false;
    for (struct constant *figure = figures.items; figure < figures.items + figures.count;
         figure++) {
        if (figure == figures.items || !text_equal(figure[-1].experiment, figure->experiment))
            was_limited = run_met_power_limit(run, figure->experiment);
        const double seen = is_rate_of_link(figure) && !had_link
                                ? noise_on_shared_link(&figures, figure->estimate.value)
                            : was_limited && !counts_cycles(figure) ? AT_POWER_LIMIT
                                                                    : NO_VALUE;
        figure->spread_pct = fmax(figure->spread_pct, 100 * seen);
    }
    return figures;
}
