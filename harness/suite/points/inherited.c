#include "harness/suite/points/inherited.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"

#include <stdlib.h>

static bool has_doubt(const struct row *row, unsigned doubt)
{
    return row->doubts & DOUBT(doubt);
}

static bool has_subject(const struct row *row, unsigned subject)
{
    return row->tried && row->status == STATUS_OK && point_subject(row) == subject;
}

/* The constants as they would be if the points that have the trait had failed. */
static struct constants fit_without(const struct point_table *table, const struct card *card,
                                    bool (*has)(const struct row *row, unsigned trait),
                                    unsigned trait)
{
    struct point_table rest = {table->experiment, allocate(table->row_count, sizeof *rest.rows),
                               table->row_count, .without_model = true};
    for (size_t i = 0; i < table->row_count; i++) {
        rest.rows[i] = table->rows[i];
        if (has(&table->rows[i], trait)) {
            rest.rows[i] = row_at(table->rows[i].point);
            rest.rows[i].tried = true;
            rest.rows[i].status = STATUS_FAILED;
        }
    }
    struct constants constants = {0};
    point_table_fit(&rest, card, &constants);
    free(rest.rows);
    return constants;
}

void inherit_doubts(const struct point_table *table, const struct card *card,
                    struct constants *constants, size_t first)
{
    const doubt_set present = point_table_doubts(table);
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
        if (!(present & DOUBT(doubt)))
            continue;
        struct constants without = fit_without(table, card, has_doubt, doubt);
        for (size_t i = first; i < constants->count; i++)
            if (constants_value(&without, constants->items[i].name) !=
                constants->items[i].estimate.value)
                constants->items[i].doubts |= DOUBT(doubt);
        constants_free(&without);
    }
}

void inherit_subjects(const struct point_table *table, const struct card *card,
                      struct constants *constants, size_t first)
{
    for (enum subject subject = SUBJECT_LINK; subject < SUBJECT_COUNT; subject++) {
        struct constants without = fit_without(table, card, has_subject, subject);
        for (size_t i = first; i < constants->count; i++) {
            struct constant *constant = &constants->items[i];
            if (constant->side == SIDE_HOST && constant->subject < subject &&
                (subject == SUBJECT_LINK ||
                 constants_value(&without, constant->name) != constant->estimate.value))
                constant->subject = subject;
        }
        constants_free(&without);
    }
}

/* Too small to change which point is a median or a maximum, and far above rounding. */
static const double NUDGE = 1e-9;

struct search {
    struct point_table nudged;
    const struct point_table *table;
    const struct card *card;
    const struct constant *ratio;
    /* Over the points of the control: their shares in the ratio, and the logs of their results. */
    double weight, weighted_logs;
    double least, most;
};

/* By what power of the points' speed the ratio moves. Each is nudged by another amount, so that the
 * two sides of a ratio do not cancel. */
static double response_to(struct search *search, size_t first, size_t end)
{
    const double faster = unit_is_rate(search->table->experiment->result.unit) ? 1 : -1;
    for (size_t i = first; i < end; i++)
        search->nudged.rows[i].result.value *= 1 + faster * NUDGE * sqrt((double)(1 + i - first));
    struct constants refitted = {0};
    point_table_fit(&search->nudged, search->card, &refitted);
    const double value = constants_value(&refitted, search->ratio->name);
    constants_free(&refitted);
    for (size_t i = first; i < end; i++)
        search->nudged.rows[i] = search->table->rows[i];
    return (value / search->ratio->estimate.value - 1) / NUDGE;
}

/* A ratio rests on few of many points, so they are ruled out a block at a time. */
static void search_rows(struct search *search)
{
    const size_t count = search->table->row_count, block = (size_t)ceil(sqrt((double)count));
    for (size_t first = 0; first < count; first += block) {
        const size_t end = first + block < count ? first + block : count;
        if (!(fabs(response_to(search, first, end)) > 1e-4))
            continue;
        for (size_t i = first; i < end; i++) {
            /* A faster control makes a slowdown greater, and a speed-up smaller. */
            const double weight =
                (search->ratio->kind == KIND_COST ? 1 : -1) * response_to(search, i, i + 1);
            if (weight > 1e-4) {
                const double result = search->table->rows[i].result.value;
                search->weight += weight;
                search->weighted_logs += weight * log(result);
                search->least = fmin(search->least, result);
                search->most = fmax(search->most, result);
            }
        }
    }
}

/* NAN where the ratio is no plain one of two results: it then rests on unlike points, whose mean is
 * nothing that was measured, or does not move in step with them. */
static double found_control(struct search search)
{
    search_rows(&search);
    return fabs(search.weight - 1) < 0.05 && search.most < 2 * search.least
               ? exp(search.weighted_logs / search.weight)
               : NO_VALUE;
}

static enum unit control_unit_of(const struct experiment *experiment, const char *ratio)
{
    for (size_t i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++) {
        const struct constant_spec *spec = &experiment->constants[i];
        if (text_equal(spec->name, ratio) && spec->control_unit != UNIT_TEXT)
            return spec->control_unit;
    }
    return experiment->result.unit;
}

void inherit_controls(const struct point_table *table, const struct card *card,
                      struct constants *constants, size_t first)
{
    struct point_table nudged = {table->experiment, allocate(table->row_count, sizeof *nudged.rows),
                                 table->row_count, .without_model = true};
    for (size_t i = 0; i < table->row_count; i++)
        nudged.rows[i] = table->rows[i];
    for (size_t i = first; i < constants->count; i++) {
        struct constant *ratio = &constants->items[i];
        if (!text_equal(ratio->unit, unit_name(UNIT_RATIO)) ||
            (ratio->kind != KIND_COST && ratio->kind != KIND_CURE))
            continue;
        if (isnan(ratio->control))
            ratio->control =
                found_control((struct search){nudged, table, card, ratio, .least = HUGE_VAL});
        if (!isnan(ratio->control))
            ratio->control_unit = unit_name(control_unit_of(table->experiment, ratio->name));
    }
    free(nudged.rows);
}
