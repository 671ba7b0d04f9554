#include "harness/measure/sheet.h"

#include "harness/base/text.h"

#include <stdlib.h>

struct row row_at(struct point point)
{
    struct row row = {.point = point, .result = NO_ESTIMATE, .sensors = {NO_VALUE, NO_VALUE}};
    row.lower_quartile = row.upper_quartile = row.time_us = row.model = row.pct_of_peak = NO_VALUE;
    for (size_t i = 0; i < MAX_DETAILS; i++)
        row.details[i] = NO_VALUE;
    for (size_t i = 0; i < MAX_COUNTERS; i++)
        row.counters[i] = NO_VALUE;
    return row;
}

void row_free(struct row *row)
{
    free(row->note);
    values_free(&row->raw_results);
    values_free(&row->raw_times_us);
    *row = row_at(row->point);
}

struct row *sheet_find(const struct sheet *sheet, struct point point)
{
    point = point_normalised(sheet->experiment, point);
    return bsearch(&point, sheet->rows, sheet->row_count, sizeof *sheet->rows, point_compare);
}

struct estimate sheet_result(const struct sheet *sheet, struct point point)
{
    const struct row *row = sheet_find(sheet, point);
    return row ? row->result : NO_ESTIMATE;
}

struct estimate sheet_slowdown(const struct sheet *sheet, struct point point)
{
    const struct experiment *experiment = sheet->experiment;
    if (!experiment->control)
        return NO_ESTIMATE;
    const struct estimate own = sheet_result(sheet, point);
    const struct estimate control = sheet_result(sheet, experiment->control(point));
    return unit_is_rate(experiment->result.unit) ? estimate_ratio(control, own)
                                                 : estimate_ratio(own, control);
}

void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->row_count; i++)
        row_free(&sheet->rows[i]);
    free(sheet->rows);
    *sheet = (struct sheet){0};
}

unsigned detail_index(const struct experiment *experiment, const char *name)
{
    for (unsigned i = 0; i < detail_count(experiment); i++)
        if (text_equal(experiment->details[i].name, name))
            return i;
    tell("%s uses the detail '%s', which its descriptor lacks", experiment->name, name);
    abort();
}
