#include "bench/experiments.h"
#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/suite/columns/point_columns.h"
#include "harness/suite/points/plan.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

#include <criterion/criterion.h>
#include <regex.h>
#include <string.h>

static void for_every_experiment(void (*check)(const struct experiment *experiment))
{
    for (size_t i = 0; i < all_experiments().count; i++)
        check(all_experiments().experiments[i]);
}

static void expect_within(const struct point_table *full, const struct sweep *sweeps, bool needed)
{
    struct point_table part = point_table_of(full->experiment, sweeps);
    cr_expect(part.row_count > 0 || !needed, "%s has an empty sweep", full->experiment->name);
    for (size_t i = 0; i < part.row_count; i++)
        if (!point_table_find(full, part.rows[i].point))
            cr_expect_fail("%s is not in the full sweep",
                           kept(point_text(full->experiment, part.rows[i].point)));
    point_table_free(&part);
}

static void check_sweeps(const struct experiment *experiment)
{
    struct point_table full = point_table_of(experiment, experiment->full);
    expect_within(&full, experiment->quick, true);
    expect_within(&full, experiment->counted, counter_count(experiment) > 0);
    unsigned swept = 0;
    for (size_t i = 0; i < full.row_count; i++)
        swept |= ONLY(full.rows[i].point.variant);
    cr_expect_eq(swept, ONLY(variant_count(experiment)) - 1, "%s never runs a variant",
                 experiment->name);
    point_table_free(&full);
}

Test(descriptors, quick_and_counted_points_are_among_the_full_ones)
{
    for_every_experiment(check_sweeps);
}

static bool is_made_of(const char *name, const char *joiner)
{
    return *name &&
           !name[strspn(name, kept(text_format("abcdefghijklmnopqrstuvwxyz0123456789%s", joiner)))];
}

static void check_columns(const struct experiment *experiment)
{
    struct run run = run_empty();
    record_description(&run, experiment);
    for (size_t row = 0; row < table_rows(&run.columns); row++) {
        const char *name = table_text(&run.columns, row, "column");
        cr_expect(rows_with(&run.columns, "column", name) == 1 && is_made_of(name, "_") &&
                      *table_text(&run.columns, row, "description"),
                  "%s.%s is a twin, oddly spelt or undescribed", experiment->name, name);
    }
    run_free(&run);
}

Test(descriptors, columns_are_unique_and_described)
{
    for_every_experiment(check_columns);
}

/* Tables are sorted and rows are quoted alone, so no description may lean on its neighbour. */
static void expect_alone(const char *name, const char *description)
{
    regex_t leaning;
    cr_assert_eq(regcomp(&leaning,
                         "^(the same|that|for|of) |^the same,|\\<those\\>|(to|beyond) it$",
                         REG_EXTENDED | REG_ICASE | REG_NOSUB),
                 0);
    cr_expect_eq(regexec(&leaning, description, 0, NULL, 0), REG_NOMATCH, "%s: %s", name,
                 description);
    regfree(&leaning);
}

static void check_descriptions(const struct experiment *experiment)
{
    for (unsigned i = 0; i < variant_count(experiment); i++)
        expect_alone(experiment->variants[i].name, experiment->variants[i].description);
    for (unsigned i = 0; i < axis_count(experiment); i++)
        expect_alone(experiment->axes[i].name, experiment->axes[i].description);
    expect_alone(experiment->result.name, experiment->result.description);
    for (unsigned i = 0; i < detail_count(experiment); i++)
        expect_alone(experiment->details[i].name, experiment->details[i].description);
    for (unsigned i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++)
        expect_alone(experiment->constants[i].name, experiment->constants[i].description);
}

Test(descriptors, each_description_stands_alone)
{
    for_every_experiment(check_descriptions);
}

static void check_name(const struct experiment *experiment)
{
    static struct words taken;
    static const char *const index_files[] = {"run", "columns", "experiments", "summary"};
    for (size_t i = taken.count; i < COUNT_OF(index_files); i++)
        words_add(&taken, index_files[i]);
    cr_expect(is_made_of(experiment->name, "-") && !words_have(taken, experiment->name), "%s",
              experiment->name);
    words_add(&taken, experiment->name);
    const char *script = kept(text_format(SOURCE_FOLDER "/plots/%s.gp", experiment->name));
    cr_expect(path_exists(script), "there is no %s", script);
}

Test(descriptors, each_has_a_file_name_of_its_own_and_a_figure)
{
    for_every_experiment(check_name);
}

static size_t constants_named(const char *name)
{
    const struct suite suite = all_experiments();
    size_t count = 0;
    for (size_t i = 0; i < suite.count; i++)
        for (size_t j = 0; j < MAX_CONSTANTS && suite.experiments[i]->constants[j].name; j++)
            count += text_equal(suite.experiments[i]->constants[j].name, name);
    return count;
}

static void check_constants(const struct experiment *experiment)
{
    for (size_t i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++) {
        const struct constant_spec *spec = &experiment->constants[i];
        cr_expect(constants_named(spec->name) == 1 && is_made_of(spec->name, "_") &&
                      spec->description && experiment->fit,
                  "%s is a twin, oddly spelt, undescribed or never fitted", spec->name);
    }
}

static void check_directions(const struct experiment *experiment)
{
    for (size_t i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++) {
        const struct constant_spec *spec = &experiment->constants[i];
        if (unit_is_rate(spec->unit))
            cr_expect_eq(spec->better, BETTER_HIGHER, "%s", spec->name);
        if (unit_nanoseconds(spec->unit) > 0)
            cr_expect_eq(spec->better, BETTER_LOWER, "%s", spec->name);
    }
}

/* One that varies between sound cards states that in spread_pct. */
Test(descriptors, a_higher_rate_and_a_shorter_time_are_always_gains)
{
    for_every_experiment(check_directions);
}

Test(descriptors, constants_are_unique_in_a_run)
{
    for_every_experiment(check_constants);
}

Test(descriptors, what_differs_between_sound_chips_is_allowed_to)
{
    static const struct {
        const char *name;
        double seen_pct;
    } gaps[] = {{"constant_miss_latency_cycles", 15.1},
                {"divergent_energy_ratio", 5},
                {"strided_energy_ratio", 5}};
    const struct suite suite = all_experiments();
    size_t allowed = 0;
    for (size_t i = 0; i < suite.count; i++) {
        const struct constant_spec *specs = suite.experiments[i]->constants;
        for (size_t nth = 0; nth < MAX_CONSTANTS && specs[nth].name; nth++)
            for (size_t gap = 0; gap < COUNT_OF(gaps); gap++)
                allowed += text_equal(specs[nth].name, gaps[gap].name) &&
                           specs[nth].spread_pct > gaps[gap].seen_pct;
    }
    cr_expect_eq(allowed, COUNT_OF(gaps));
}
