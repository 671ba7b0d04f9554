/* The real experiments' points and names. */

#include "bench/experiments.h"
#include "harness/suite/columns/point_columns.h"
#include "harness/suite/points/plan.h"
#include "tests/release/released.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

/* CHANGELOG.md says how to measure these. */
static bool is_retired(const char *point)
{
    return words_have(WORDS("transfer h2d memory=pageable size_bytes=1073741824",
                            "transfer d2h memory=pageable size_bytes=1073741824",
                            "transfer both memory=pageable size_bytes=1073741824",
                            "offload cpu-core flop_per_item=2 items=100000000",
                            "offload cpu-core flop_per_item=32 items=100000000",
                            "offload cpu-core flop_per_item=1024 items=3000000",
                            "offload cpu-core flop_per_item=1024 items=10000000"),
                      point);
}

static void expect_points_kept(const char *file, const char *line)
{
    const struct outcome_of_program planned = command_run(all_experiments(), line);
    ASSERT_STATUS(planned, 0);
    const struct words then = released_lines(file, ""), now = parts_of(planned.out, "\n");
    size_t lost = 0;
    const char *first_lost = "";
    for (size_t i = 0; i < then.count; i++)
        if (!words_have(now, then.items[i]) && !is_retired(then.items[i]) && lost++ == 0)
            first_lost = then.items[i];
    cr_expect_eq(lost, 0, "`%s` has lost %zu points, the first: %s", line, lost, first_lost);
}

Test(experiments, a_full_run_keeps_every_point)
{
    expect_points_kept("points-full.txt", "run --dry-run");
}

Test(experiments, a_quick_run_keeps_every_point)
{
    expect_points_kept("points-quick.txt", "run --dry-run --quick");
}

static const struct experiment *experiment_of(const struct table *table, size_t row)
{
    struct error error;
    const struct experiment *experiment =
        suite_find(all_experiments(), table_text(table, row, "experiment"), &error);
    cr_assert(experiment, "%s", error.message);
    return experiment;
}

/* A column in another role or unit is another column: `compare` no longer matches it. */
static const char *column_at(const struct table *columns, size_t row)
{
    return kept(text_format("%s.%s, a %s in '%s'", table_text(columns, row, "experiment"),
                            table_text(columns, row, "column"), table_text(columns, row, "role"),
                            table_text(columns, row, "unit")));
}

Test(experiments, every_column_keeps_its_name_role_and_unit)
{
    struct run described = run_empty();
    for (size_t i = 0; i < all_experiments().count; i++)
        record_description(&described, all_experiments().experiments[i]);
    struct words now = {0};
    for (size_t row = 0; row < table_rows(&described.columns); row++)
        words_add(&now, column_at(&described.columns, row));
    const struct table *then = written_table(RELEASED "/h100/columns.csv");
    cr_assert_gt(table_rows(then), 0);
    for (size_t row = 0; row < table_rows(then); row++)
        if (!words_have(now, column_at(then, row)))
            cr_expect_fail("there is no longer %s", column_at(then, row));
    words_free(&now);
    run_free(&described);
}

static bool has_constant(const struct experiment *experiment, const char *name, const char *unit)
{
    for (size_t i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++)
        if (text_equal(experiment->constants[i].name, name))
            return text_equal(unit_name(experiment->constants[i].unit), unit);
    return false;
}

Test(experiments, every_constant_keeps_its_name_experiment_and_unit)
{
    const struct table *then = written_table(RELEASED "/h100/summary.csv");
    cr_assert_gt(table_rows(then), 0);
    for (size_t row = 0; row < table_rows(then); row++) {
        const struct experiment *experiment = experiment_of(then, row);
        const char *name = table_text(then, row, "name"), *unit = table_text(then, row, "unit");
        cr_expect(has_constant(experiment, name, unit), "%s no longer gives %s in '%s'",
                  experiment->name, name, unit);
    }
}
