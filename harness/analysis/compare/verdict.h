#pragma once

/* Whether two figures really differ. */

#include "harness/analysis/compare/noise.h"

#include <stdbool.h>

enum verdict {
    VERDICT_SAME,
    VERDICT_BETTER,
    VERDICT_WORSE,
    /* A clear change that is not judged. */
    VERDICT_DIFFERS,
    /* The noise is too large to say. */
    VERDICT_UNCLEAR,
    /* The baseline has the figure, and the other run has none. */
    VERDICT_MISSING,
    VERDICT_FAILED,
    /* The other run has the figure, and the baseline has none. */
    VERDICT_NEW,
    VERDICT_COUNT,
};

extern const char *const verdict_names[VERDICT_COUNT];

struct difference {
    enum verdict verdict;
    double ratio;
    /* How much worse than the baseline, as a share of it; negative for a gain. */
    double loss;
    /* A slowdown or a speed-up is judged by the result of its slow or cured case. This is that
     * result in the two runs. For any other figure the unit is NULL. */
    struct {
        double baseline, other;
        const char *unit;
    } behind;
};

struct difference difference_of(struct estimate baseline, struct estimate other, enum better better,
                                double noise);
/* Also judges a ratio by the results behind it, and notices a cure that has stopped working. */
struct difference difference_between(const struct constant *baseline, const struct constant *other,
                                     double noise);

/* Whether the verdict is on the result behind a ratio. It must then be shown beside that result:
 * beside the ratio, a slowdown that grew would read as "better". */
bool difference_is_of_case(struct difference difference);
/* "slow case" or "cured case". */
const char *case_name(enum kind kind);

/* Whether `compare --fail-above` stops at it. */
bool difference_fails(struct difference difference, double allowed_loss);

struct behind_text {
    char text[96];
};

/* Such as "126 GB/s to 155 GB/s"; empty where the figure was judged by itself. */
struct behind_text difference_behind_text(struct difference difference);
