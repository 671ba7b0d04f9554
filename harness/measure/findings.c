#include "harness/measure/findings.h"

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "harness/measure/plan.h"

#include <stdlib.h>

struct findings {
    struct sheet *sheet;
    struct sheet needed;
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

const struct card *findings_card(const struct findings *findings)
{
    return findings->card;
}

struct estimate findings_result(const struct findings *findings, struct point point)
{
    return sheet_result(findings->sheet, point);
}

struct estimate findings_slowdown(const struct findings *findings, struct point point)
{
    return sheet_slowdown(findings->sheet, point);
}

double findings_detail(const struct findings *findings, struct point point, const char *name)
{
    const unsigned index = detail_index(findings->sheet->experiment, name);
    const struct row *row = sheet_find(findings->sheet, point);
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

static bool is_whole(const struct findings *findings, struct selection selection)
{
    for (size_t i = 0; i < findings->needed.row_count; i++) {
        const struct point point = findings->needed.rows[i].point;
        if (selects(selection, point) && !sheet_find(findings->sheet, point))
            return false;
    }
    for (size_t i = 0; i < findings->sheet->row_count; i++) {
        const struct row *row = &findings->sheet->rows[i];
        if (selects(selection, row->point) && (!row->tried || row->status == STATUS_FAILED))
            return false;
    }
    return true;
}

static struct series select_series(struct findings *findings, struct selection selection)
{
    const size_t most = is_whole(findings, selection) ? findings->sheet->row_count : 0;
    struct series series = {0, pool_allocate(&findings->pool, most, sizeof *series.points),
                            pool_allocate(&findings->pool, most, sizeof *series.x),
                            pool_allocate(&findings->pool, most, sizeof *series.y)};
    for (size_t i = 0; i < most; i++) {
        const struct row *row = &findings->sheet->rows[i];
        if (selects(selection, row->point) && row->status == STATUS_OK) {
            series.points[series.count] = row->point;
            series.x[series.count] = row->point.keys[selection.axis];
            series.y[series.count++] = row->result.value;
        }
    }
    return series;
}

struct series findings_series(struct findings *findings, struct point like, unsigned axis,
                              double from, double to)
{
    like = point_normalised(findings->sheet->experiment, like);
    return select_series(findings, (struct selection){0, &like, axis, from, to});
}

struct series findings_all(struct findings *findings, unsigned variants)
{
    return select_series(findings, (struct selection){.variants = variants});
}

static const struct constant_spec *find_spec(const struct experiment *experiment, const char *name)
{
    for (size_t i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++)
        if (text_equal(experiment->constants[i].name, name))
            return &experiment->constants[i];
    tell("%s writes the constant '%s', which its descriptor lacks", experiment->name, name);
    abort();
}

void findings_ceiling(struct findings *findings, const char *name, struct estimate estimate,
                      double peak)
{
    const struct experiment *experiment = findings->sheet->experiment;
    const struct constant_spec *spec = find_spec(experiment, name);
    if (!isfinite(estimate.value))
        return;
    constants_add(findings->constants, (struct constant){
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
                                       });
}

void findings_constant(struct findings *findings, const char *name, struct estimate estimate)
{
    findings_ceiling(findings, name, estimate, NO_VALUE);
}

void findings_model(struct findings *findings, model_function *model, const void *context)
{
    for (size_t i = 0; i < findings->sheet->row_count; i++) {
        struct row *row = &findings->sheet->rows[i];
        if (row->tried && row->status == STATUS_OK)
            row->model = model(findings, row->point, context);
    }
}

void sheet_fit(struct sheet *sheet, const struct card *card, struct constants *constants)
{
    const struct experiment *experiment = sheet->experiment;
    if (!experiment->fit)
        return;
    struct findings findings = {sheet, sheet_of(experiment, experiment->quick), card, constants};
    experiment->fit(&findings);
    sheet_free(&findings.needed);
    pool_free(&findings.pool);
}
