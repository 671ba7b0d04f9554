#include "harness/suite/points/point_table.h"

#include "harness/core/base/text.h"

#include <stdlib.h>

struct row row_at(struct point point)
{
    struct row row = {.point = point, .result = NO_ESTIMATE, .sensors = {NO_VALUE, NO_VALUE}};
    row.lower_quartile = row.upper_quartile = row.time_us = row.model = row.pct_of_peak = NO_VALUE;
    for (size_t i = 0; i < MAX_DETAILS; i++)
        row.details[i] = NO_VALUE;
    for (size_t i = 0; i < MAX_COUNTERS; i++)
        row.counters[i] = row.counters_least[i] = row.counters_most[i] = NO_VALUE;
    return row;
}

void row_free(struct row *row)
{
    free(row->note);
    values_free(&row->raw_results);
    values_free(&row->raw_times_us);
    *row = row_at(row->point);
}

enum subject point_subject(const struct row *row)
{
    if (row->timer != TIMER_HOST)
        return SUBJECT_CARD;
    /* A copy from pageable memory goes at the speed of one core. */
    return !row->used_card || row->used_all_cores || row->used_pageable ? SUBJECT_HOST
                                                                        : SUBJECT_LINK;
}

struct row *point_table_find(const struct point_table *table, struct point point)
{
    point = point_normalised(table->experiment, point);
    return bsearch(&point, table->rows, table->row_count, sizeof *table->rows, point_compare);
}

struct estimate point_table_result(const struct point_table *table, struct point point)
{
    const struct row *row = point_table_find(table, point);
    return row ? row->result : NO_ESTIMATE;
}

struct estimate point_table_slowdown(const struct point_table *table, struct point point)
{
    const struct experiment *experiment = table->experiment;
    if (!experiment->control)
        return NO_ESTIMATE;
    const struct estimate own = point_table_result(table, point);
    const struct estimate control = point_table_result(table, experiment->control(point));
    return unit_is_rate(experiment->result.unit) ? estimate_ratio(control, own)
                                                 : estimate_ratio(own, control);
}

doubt_set point_table_doubts(const struct point_table *table)
{
    doubt_set doubts = 0;
    for (size_t i = 0; i < table->row_count; i++)
        doubts |= table->rows[i].doubts;
    return doubts;
}

void point_table_free(struct point_table *table)
{
    for (size_t i = 0; i < table->row_count; i++)
        row_free(&table->rows[i]);
    free(table->rows);
    *table = (struct point_table){0};
}

unsigned detail_index(const struct experiment *experiment, const char *name)
{
    for (unsigned i = 0; i < detail_count(experiment); i++)
        if (text_equal(experiment->details[i].name, name))
            return i;
    tell("%s uses the detail '%s', which its descriptor lacks", experiment->name, name);
    abort();
}
