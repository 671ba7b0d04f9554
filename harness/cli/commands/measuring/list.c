#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/measuring/commands.h"
#include "harness/cli/commands/measuring/own_operand.h"
#include "harness/core/base/text_table.h"
#include "harness/suite/columns/point_columns.h"
#include "harness/suite/points/axis.h"
#include "harness/suite/points/plan.h"

#include <stdlib.h>

static void list_all(struct suite suite)
{
    struct text_table table = {"lll"};
    TEXT_TABLE_ADD(&table, "experiment", "bottleneck", "question");
    for (size_t i = 0; i < suite.count; i++) {
        const struct experiment *experiment = suite.experiments[i];
        TEXT_TABLE_ADD(&table, experiment->name, bottleneck_names[experiment->bottleneck],
                       experiment->question);
    }
    text_table_print(&table, stdout);
}

static void print_section(struct text_table *table)
{
    putchar('\n');
    text_table_print(table, stdout);
}

static void list_keys(const struct experiment *experiment)
{
    struct text_table variants = {"ll"}, axes = {"lll"};
    TEXT_TABLE_ADD(&variants, "variant", "");
    for (unsigned i = 0; i < variant_count(experiment); i++)
        TEXT_TABLE_ADD(&variants, experiment->variants[i].name,
                       experiment->variants[i].description);
    print_section(&variants);
    TEXT_TABLE_ADD(&axes, "axis", "--set takes", "");
    for (unsigned i = 0; i < axis_count(experiment); i++) {
        char *limits = axis_limits(&experiment->axes[i]);
        TEXT_TABLE_ADD(&axes, experiment->axes[i].name, limits, experiment->axes[i].description);
        free(limits);
    }
    print_section(&axes);
}

static void list_outputs(const struct experiment *experiment)
{
    struct run run = run_empty();
    record_description(&run, experiment);
    struct text_table columns = {"lll"}, constants = {"lll"};
    TEXT_TABLE_ADD(&columns, "column", "unit", "");
    for (size_t row = 1 + axis_count(experiment); row < table_rows(&run.columns); row++)
        TEXT_TABLE_ADD(&columns, table_text(&run.columns, row, "column"),
                       table_text(&run.columns, row, "unit"),
                       table_text(&run.columns, row, "description"));
    print_section(&columns);
    run_free(&run);
    if (!experiment->constants[0].name)
        return;
    TEXT_TABLE_ADD(&constants, "in summary.csv", "unit", "");
    for (size_t i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++)
        TEXT_TABLE_ADD(&constants, experiment->constants[i].name,
                       unit_name(experiment->constants[i].unit),
                       experiment->constants[i].description);
    print_section(&constants);
}

static enum exit_status list_experiments(const struct arguments *given, struct error *error)
{
    struct arguments arguments;
    struct source source = {0};
    if (!take_own_file(given, "0", 0, &arguments, &source, error))
        return exit_status_of(false, error);
    free(source.flags);
    const struct suite suite = arguments.suite;
    if (arguments.operands.count > 1)
        return exit_status_of(fail_as(error, ERROR_USAGE,
                                      "list takes one experiment at most; '%s' is one too many",
                                      arguments.operands.items[1]),
                              error);
    if (arguments.operands.count == 0 && suite.count > 1) {
        list_all(suite);
        return EXIT_DONE;
    }
    const struct experiment *experiment =
        arguments.operands.count == 0 ? suite.experiments[0]
                                      : suite_find(suite, arguments.operands.items[0], error);
    if (!experiment)
        return EXIT_USAGE;
    print_heading(stdout, "%s: %s", experiment->name, experiment->question);
    putchar('\n');
    print_paragraph(stdout, 0, "%s", experiment->how_to_read);
    list_keys(experiment);
    list_outputs(experiment);
    return EXIT_DONE;
}

const struct command list_command = {
    .name = "list",
    .operands = "[FILE.cu] [EXPERIMENT]",
    .summary = "list the experiments, or describe one",
    .description =
        "An experiment is described by its question, variants, axes, columns and constants. With "
        "FILE.cu, the experiments are that file's, and options for nvcc follow --.",
    .most_operands = SIZE_MAX,
    .run = list_experiments,
};
