#include "tests/support/on_gpu.h"

#include "bench/experiments.h"
#include "harness/suite/runner/runner.h"
#include "tests/support/counted.h"
#include "tests/support/scratch.h"

#include <stdlib.h>
#include <string.h>

static void expect_sound(const struct points *points)
{
    const struct table *table = &points->table;
    for (size_t row = 0; row < table_rows(table); row++) {
        const char *note = table_text(table, row, "note");
        cr_expect(!text_equal(table_text(table, row, "status"), "failed") &&
                      !(row_doubts(table, row) & DOUBT(DOUBT_COUNTER_MISMATCH)),
                  "%s, row %zu: %s", points->experiment, row + 1, note);
    }
}

static void expect_counted(const struct plan *plan, const struct run *run)
{
    const char *state = run_metadata(run, "counters");
    for (size_t i = 0; i < plan->table_count && !counters_are_withheld(state); i++) {
        const struct row *row = first_uncounted(&plan->tables[i]);
        if (row)
            cr_expect_fail("no counter was read for %s; run.csv says of counters: %s",
                           kept(point_text(plan->tables[i].experiment, row->point)), state);
    }
}

const struct run *measured_on_gpu(const char *experiments)
{
    static struct run run;
    static unsigned calls;
    run_free(&run);
    struct error error;
    unsigned count = 0;
    if (!gpu_count(&count, &error) && error.kind == ERROR_NO_GPU)
        cr_skip_test("needs a GPU: %s", error.message);

    struct request request = {.quick = true};
    for (char *rest = (char *)kept(text_copy(experiments)); rest;)
        words_add(&request.experiments, strsep(&rest, " "));
    struct plan plan;
    cr_assert(plan_make(all_experiments(), &request, &plan, &error), "%s", error.message);
    const struct run_options options = {
        .destination = {scratch_path(kept(text_format("run%u", ++calls)))},
        .sampling = {0.005, 7},
        .label = "",
        .choices = "",
        .counters = true};
    cr_assert(runner_run(&plan, &options, &run, &error), "%s", error.message);
    for (size_t i = 0; i < run.points_count; i++)
        expect_sound(&run.points[i]);
    expect_counted(&plan, &run);
    plan_free(&plan);
    words_free(&request.experiments);
    return &run;
}

double constant_of(const struct run *run, const char *name)
{
    struct constants constants = run_constants(run);
    const double value = constants_value(&constants, name);
    constants_free(&constants);
    cr_assert(!isnan(value), "the run has no %s", name);
    return value;
}

double figure_of_card(const struct run *run, const char *key)
{
    return parse_number(run_metadata(run, key));
}

static bool has_keys(const struct table *table, size_t row, const char *keys)
{
    for (char *rest = (char *)kept(text_copy(keys)); rest;) {
        char *value = strsep(&rest, " ");
        const char *name = strsep(&value, "=");
        if (!text_equal(table_text(table, row, name), value))
            return false;
    }
    return true;
}

double cell_of(const struct run *run, const char *experiment, const char *keys, const char *column)
{
    const struct table *table = run_points(run, experiment);
    double value = NO_VALUE;
    for (size_t row = 0; table && row < table_rows(table) && isnan(value); row++)
        if (has_keys(table, row, keys))
            value = table_number(table, row, column);
    cr_assert(!isnan(value), "%s has no %s at %s", experiment, column, keys);
    return value;
}
