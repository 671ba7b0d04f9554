#pragma once

/* The rows of one experiment, as its fit sees them. Whatever was not measured reads as NAN, and a
 * constant that is NAN is not written: so a fit needs no checks, and a cut-down sweep cannot yield
 * a plausible, wrong figure. */

#include "harness/core/base/stats.h"
#include "harness/core/model/card.h"
#include "harness/suite/points/descriptor.h"

struct results;

const struct card *results_card(const struct results *results);
struct estimate results_at(const struct results *results, struct point point);
/* How many times worse the point is than its control. */
struct estimate results_slowdown(const struct results *results, struct point point);
/* What the point's `pct_of_peak` is a share of. */
double results_peak(const struct results *results, struct point point);
double results_detail(const struct results *results, struct point point, const char *name);

/* Measured points in ascending x. The fit may change the arrays, and the harness frees them. */
struct series {
    size_t count;
    struct point *points;
    double *x, *y;
};

/* The points that differ from `like` only on `axis`, where their key lies from `from` to `to`.
 * Empty if one of them failed, or if a point of the quick sweep in that range was not tried. */
struct series results_series(struct results *results, struct point like, unsigned axis, double from,
                             double to);
/* Like results_series, for every point of a set of variants; x is the first key. */
struct series results_all(struct results *results, unsigned variants);

/* Writes a constant named in the descriptor. */
void results_add_constant(struct results *results, const char *name, struct estimate estimate);
void results_add_ceiling(struct results *results, const char *name, struct estimate estimate,
                         double peak);
/* For a ratio of two fitted figures, whose control is no point's result and so cannot be found. */
void results_add_fitted_ratio(struct results *results, const char *name, struct estimate ratio,
                              double control);
/* A whole fit: each constant is the best of the points that stand for it. */
void results_add_best(struct results *results);
/* Gives a constant that was just written other words, where the descriptor's would mislead on this
 * card. The texts must outlive the run. */
void results_reword(struct results *results, const char *name, const char *description,
                    const char *headline);

/* Fills the `model` column, in the result's unit. The model gives NAN where it says nothing. */
typedef double model_function(const struct results *results, struct point point,
                              const void *context);
void results_fill_model(struct results *results, model_function *model, const void *context);
