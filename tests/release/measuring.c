/* The commands that need a GPU, over the fake and its toy experiments. */

#include "tests/cli/toy_command.h"
#include "tests/release/released.h"

TestSuite(measuring, .init = toys_reset);

static const char *output_of(const char *line)
{
    const struct outcome_of_program outcome = toy_command(line);
    ASSERT_STATUS(outcome, 0);
    return outcome.out;
}

Test(measuring, every_option_is_still_offered)
{
    const struct words commands = WORDS("devices", "list", "run", "check", "diagnose");
    for (size_t i = 0; i < commands.count; i++)
        expect_released_options(commands.items[i],
                                output_of(kept(text_format("%s --help", commands.items[i]))));
}

Test(measuring, devices_and_list_keep_their_columns)
{
    expect_released_header("devices", output_of("devices"));
    expect_released_header("list", output_of("list"));
}

static void expect_columns_kept(const struct table *then, const struct table *now, const char *file)
{
    for (size_t i = 0; i < then->column_count; i++)
        cr_expect_neq(table_column(now, then->names[i]), NO_COLUMN, "%s has lost %s", file,
                      then->names[i]);
}

Test(measuring, a_new_run_has_every_column_and_key_of_the_index_files)
{
    output_of("run --raw --out new");
    const struct run *then = written_run(RELEASED "/h100"), *now = written_run("new");
    expect_columns_kept(&then->metadata, &now->metadata, "run.csv");
    expect_columns_kept(&then->columns, &now->columns, "columns.csv");
    expect_columns_kept(&then->experiments, &now->experiments, "experiments.csv");
    expect_columns_kept(&then->summary, &now->summary, "summary.csv");
    for (size_t row = 0; row < table_rows(&then->metadata); row++) {
        const char *key = table_text(&then->metadata, row, "key");
        /* A toy stands in for each real experiment. */
        if (run_points(then, text_after(key, "seconds_")))
            key = "seconds_ramp";
        /* Written only where something held the clock down. */
        if (run_points(then, text_after(key, "throttled_")))
            continue;
        cr_expect_eq(rows_with(&now->metadata, "key", key), 1, "run.csv has lost %s", key);
    }
    expect_released_header("samples", file_text(scratch_path("new/samples/ramp.csv")));
}
