#include "harness/suite/points/results.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/suite/points/plan.h"

#include <stdlib.h>

struct results {
    struct point_table *table;
    struct point_table needed;
    const struct card *card;
    struct constants *constants;
    struct pool pool;
};

struct selection {
    unsigned variants;
    /* NULL for every point of the variants. */
    const struct point *like;
    unsigned axis;
    double from, to;
};

const struct card *results_card(const struct results *results)
{
    return results->card;
}

struct estimate results_at(const struct results *results, struct point point)
{
    return point_table_result(results->table, point);
}

struct estimate results_slowdown(const struct results *results, struct point point)
{
    return point_table_slowdown(results->table, point);
}

double results_peak(const struct results *results, struct point point)
{
    const struct row *row = point_table_find(results->table, point);
    return row ? 100 * row->result.value / row->pct_of_peak : NO_VALUE;
}

double results_detail(const struct results *results, struct point point, const char *name)
{
    const unsigned index = detail_index(results->table->experiment, name);
    const struct row *row = point_table_find(results->table, point);
    return row ? row->details[index] : NO_VALUE;
}

static bool selects(struct selection selection, struct point point)
{
    if (!selection.like)
        return selection.variants & ONLY(point.variant);
    const double x = point.keys[selection.axis];
    point.keys[selection.axis] = selection.like->keys[selection.axis];
    return x >= selection.from && x <= selection.to && point_compare(&point, selection.like) == 0;
}

static bool is_whole(const struct results *results, struct selection selection)
{
    for (size_t i = 0; i < results->needed.row_count; i++) {
        const struct point point = results->needed.rows[i].point;
        if (selects(selection, point) && !point_table_find(results->table, point))
            return false;
    }
    for (size_t i = 0; i < results->table->row_count; i++) {
        const struct row *row = &results->table->rows[i];
        if (selects(selection, row->point) && (!row->tried || row->status == STATUS_FAILED))
            return false;
    }
    return true;
}

static struct series select_series(struct results *results, struct selection selection)
{
    const size_t most = is_whole(results, selection) ? results->table->row_count : 0;
    struct series series = {0, pool_allocate(&results->pool, most, sizeof *series.points),
                            pool_allocate(&results->pool, most, sizeof *series.x),
                            pool_allocate(&results->pool, most, sizeof *series.y)};
    for (size_t i = 0; i < most; i++) {
        const struct row *row = &results->table->rows[i];
        if (selects(selection, row->point) && row->status == STATUS_OK) {
            series.points[series.count] = row->point;
            series.x[series.count] = row->point.keys[selection.axis];
            series.y[series.count++] = row->result.value;
        }
    }
    return series;
}

struct series results_series(struct results *results, struct point like, unsigned axis, double from,
                             double to)
{
    like = point_normalised(results->table->experiment, like);
    return select_series(results, (struct selection){0, &like, axis, from, to});
}

struct series results_all(struct results *results, unsigned variants)
{
    return select_series(results, (struct selection){.variants = variants});
}

static const struct constant_spec *find_spec(const struct experiment *experiment, const char *name)
{
    for (size_t i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++)
        if (text_equal(experiment->constants[i].name, name))
            return &experiment->constants[i];
    tell("%s writes the constant '%s', which its descriptor lacks", experiment->name, name);
    abort();
}

void results_add_ceiling(struct results *results, const char *name, struct estimate estimate,
                         double peak)
{
    const struct experiment *experiment = results->table->experiment;
    const struct constant_spec *spec = find_spec(experiment, name);
    if (!isfinite(estimate.value))
        return;
    constants_add(results->constants, (struct constant){
                                          .experiment = experiment->name,
                                          .name = spec->name,
                                          .unit = unit_name(spec->unit),
                                          .description = spec->description,
                                          .headline = spec->headline ? spec->headline : "",
                                          .bottleneck = bottleneck_names[experiment->bottleneck],
                                          .estimate = estimate,
                                          .pct_of_peak = 100 * estimate.value / peak,
                                          .better = spec->better,
                                          .kind = spec->kind,
                                          .side = spec->side,
                                          .subject = spec->subject,
                                          .control = NO_VALUE,
                                          .spread_pct = spec->spread_pct,
                                      });
}

void results_add_constant(struct results *results, const char *name, struct estimate estimate)
{
    results_add_ceiling(results, name, estimate, NO_VALUE);
}

void results_add_fitted_ratio(struct results *results, const char *name, struct estimate ratio,
                              double control)
{
    const size_t index = results->constants->count;
    results_add_constant(results, name, ratio);
    if (index < results->constants->count)
        results->constants->items[index].control = control;
}

void results_add_best(struct results *results)
{
    const struct point_table *table = results->table;
    const struct constant_spec *specs = table->experiment->constants;
    for (unsigned i = 0; i < MAX_CONSTANTS && specs[i].name; i++) {
        const double sign = specs[i].better == BETTER_HIGHER ? 1 : -1;
        struct estimate best = NO_ESTIMATE;
        for (const struct row *row = table->rows; row < table->rows + table->row_count; row++)
            if (row->stands_for & ONLY(i) && !(sign * row->result.value <= sign * best.value))
                best = row->result;
        results_add_constant(results, specs[i].name, best);
    }
}

void results_reword(struct results *results, const char *name, const char *description,
                    const char *headline)
{
    for (size_t i = 0; i < results->constants->count; i++) {
        struct constant *constant = &results->constants->items[i];
        if (text_equal(constant->name, name)) {
            constant->description = description;
            constant->headline = headline;
        }
    }
}

void results_fill_model(struct results *results, model_function *model, const void *context)
{
    for (size_t i = 0; i < results->table->row_count && !results->table->without_model; i++) {
        struct row *row = &results->table->rows[i];
        if (row->tried && row->status == STATUS_OK)
            row->model = model(results, row->point, context);
    }
}

void point_table_fit(struct point_table *table, const struct card *card,
                     struct constants *constants)
{
    const struct experiment *experiment = table->experiment;
    if (!experiment->fit)
        return;
    struct results results = {table, point_table_of(experiment, experiment->quick), card,
                              constants};
    experiment->fit(&results);
    point_table_free(&results.needed);
    pool_free(&results.pool);
}
