/* What a figure of release 1.0 describes, and the control behind its ratios. */

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/core/reader/release_1_0.h"
#include "harness/core/store/dictionary.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Three numbers of seven digits each. */
static const double ROUNDING = 1.5e-6;
/* Points whose results are so close serve alike as a control. */
static const double ALIKE = 0.01;

static bool describes_host(const char *name)
{
    static const char *const globs[] = {"cpu_*",
                                        "offload_*",
                                        "prediction_*",
                                        "pageable_*",
                                        "pinned_both_gb_per_s",
                                        "pinned_speedup",
                                        "bus_slowdown",
                                        "serial_chase_slowdown",
                                        "round_trip_p99_us"};
    for (size_t i = 0; i < COUNT_OF(globs); i++)
        if (fnmatch(globs[i], name, 0) == 0)
            return true;
    return false;
}

static bool row_describes_host(const struct table *table, size_t row)
{
    return text_equal(table_text(table, row, "timer"), side_names[SIDE_HOST]) &&
           (describes_host(table_text(table, row, "name")) ||
            fnmatch("cpu*", table_text(table, row, "variant"), 0) == 0 ||
            text_equal(table_text(table, row, "memory"), "pageable"));
}

static void add_subjects(struct table *table)
{
    if (table_column(table, "subject") != NO_COLUMN)
        return;
    const size_t column = table_widen(table, "subject");
    for (size_t row = 0; row < table_rows(table); row++)
        table_replace(
            table, row, column,
            subject_names[row_describes_host(table, row) ? SUBJECT_HOST : row_subject(table, row)]);
}

void derive_subjects(struct run *run)
{
    add_subjects(&run->summary);
    for (size_t i = 0; i < run->points_count; i++)
        add_subjects(&run->points[i].table);
}

/* Of the two results whose quotient is the ratio, the lesser. NAN if unlike pairs give it. */
static double lesser_of_pair(const double *sorted, size_t count, double ratio)
{
    double found = NO_VALUE;
    for (size_t lesser = 0, greater = 0; lesser < count; lesser++) {
        const double wanted = sorted[lesser] * ratio;
        while (greater < count && sorted[greater] < wanted * (1 - ROUNDING))
            greater++;
        if (greater == count || sorted[greater] > wanted * (1 + ROUNDING))
            continue;
        if (sorted[lesser] > found * (1 + ALIKE))
            return NO_VALUE;
        found = fmin(found, sorted[lesser]);
    }
    return found;
}

static bool is_plain_ratio(const struct table *summary, size_t row, const char *experiment)
{
    return text_equal(table_text(summary, row, "experiment"), experiment) &&
           text_equal(table_text(summary, row, "unit"), unit_name(UNIT_RATIO)) &&
           words_have(WORDS(kind_names[KIND_COST], kind_names[KIND_CURE]),
                      table_text(summary, row, "kind")) &&
           table_number(summary, row, "value") > 1 + ALIKE;
}

/* The files do not say which two points a ratio came from, but its digits give them away. */
static void add_controls(struct run *run, const struct points *points)
{
    struct table *summary = &run->summary;
    struct dictionary dictionary = dictionary_of(run, points->experiment);
    double *results = allocate(table_rows(&points->table), sizeof *results);
    size_t count = 0;
    for (size_t row = 0; row < table_rows(&points->table); row++) {
        results[count] = table_number(&points->table, row, dictionary.result);
        count += results[count] > 0;
    }
    sort_values(results, count);
    for (size_t row = 0; row < table_rows(summary); row++) {
        if (!is_plain_ratio(summary, row, points->experiment))
            continue;
        const double ratio = table_number(summary, row, "value"),
                     lesser = lesser_of_pair(results, count, ratio);
        /* A slowdown's control is the faster of the two, and a speed-up's the slower. */
        const bool is_greater = (dictionary.better == BETTER_HIGHER) ==
                                text_equal(table_text(summary, row, "kind"), kind_names[KIND_COST]);
        table_replace(summary, row, table_column(summary, "control"),
                      as_cell(is_greater ? lesser * ratio : lesser).text);
        table_replace(summary, row, table_column(summary, "control_unit"),
                      isnan(lesser) ? "" : dictionary.unit);
    }
    free(results);
    dictionary_free(&dictionary);
}

void derive_controls(struct run *run)
{
    if (table_column(&run->summary, "control") != NO_COLUMN ||
        table_column(&run->summary, "control_unit") != NO_COLUMN)
        return;
    table_widen(&run->summary, "control");
    table_widen(&run->summary, "control_unit");
    for (size_t i = 0; i < run->points_count; i++)
        add_controls(run, &run->points[i]);
}
