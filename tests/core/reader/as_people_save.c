/* A run that has been through a spreadsheet gives what the clean one gives. */

#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "tests/support/program.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct habits {
    const char *start, *line_end, *padding;
    char separator;
    bool quoted, decimal_commas, exponents, capitals, reversed, empty_rows;
};

static char *restyled(const char *cell, bool is_name, struct habits habits)
{
    const double number = parse_number(cell);
    const bool short_enough = number == parse_number(kept(text_format("%.1E", number)));
    char *text = habits.exponents && short_enough ? text_format("%.1E", number) : text_copy(cell);
    if (habits.decimal_commas && !isnan(number) && strchr(text, '.'))
        *strchr(text, '.') = ',';
    for (char *at = text; habits.capitals && is_name && *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return text;
}

static void print_cell(FILE *file, const char *cell, bool is_name, struct habits habits)
{
    char *text = restyled(cell, is_name, habits);
    const bool quoted = habits.quoted || strchr(text, habits.separator) || strchr(text, '"');
    fprintf(file, "%s%s", habits.padding, quoted ? "\"" : "");
    for (const char *at = text; *at; at++)
        fprintf(file, *at == '"' ? "\"%c" : "%c", *at);
    fprintf(file, "%s%s", quoted ? "\"" : "", habits.padding);
    free(text);
}

static bool holds_names(const char *column)
{
    const char *columns[] = {"key",     "experiment", "name",      "column", "role",
                             "unit",    "better",     "kind",      "timer",  "status",
                             "variant", "memory",     "bottleneck"};
    return words_have((struct words){columns, COUNT_OF(columns)}, column);
}

static void save_with(const struct table *table, const char *folder, const char *name,
                      struct habits habits)
{
    FILE *file = fopen(kept(text_format("%s/%s.csv", folder, name)), "we");
    const size_t rows = table_rows(table), columns = table->column_count;
    fputs(habits.start, file);
    for (size_t line = 0; line <= rows; line++) {
        for (size_t i = 0; i < columns; i++) {
            const size_t column = habits.reversed ? columns - 1 - i : i;
            const char *heading = table->names[column];
            print_cell(file,
                       line == 0
                           ? heading
                           : table_cell(table, habits.reversed ? rows - line : line - 1, column),
                       line == 0 || holds_names(heading), habits);
            if (i + 1 < columns)
                fputc(habits.separator, file);
        }
        fputs(habits.line_end, file);
        if (habits.empty_rows && line % 5 == 0)
            fprintf(file, "%s%c%c%s", habits.line_end, habits.separator, habits.separator,
                    habits.line_end);
    }
    fclose(file);
}

static const char *outputs_for(const char *folder)
{
    const char *figures = scratch_path("figures");
    const struct outcome_of_program shown = WARPGAUGE("show", "--all", folder);
    const struct outcome_of_program compared =
        WARPGAUGE("compare", "--points", "--format", "csv", H200, folder);
    const struct outcome_of_program drawn =
        WARPGAUGE("plot", "--only", "transfer", "--out", figures, folder);
    cr_assert(shown.status == 0 && compared.status == 0 && drawn.status == 0, "%s", shown.err);
    return kept(text_format("%s%s%s%s", shown.out, compared.out, compared.err,
                            file_text(scratch_path("figures/transfer.svg"))));
}

static void expect_same_result(struct habits habits)
{
    const struct run *run = loaded(H100);
    const char *folder = scratch_path("resaved");
    struct error error;
    cr_assert(make_folders(folder, &error));
    habits.start = habits.start ? habits.start : "";
    habits.padding = habits.padding ? habits.padding : "";
    habits.line_end = habits.line_end ? habits.line_end : "\n";
    habits.separator = (char)(habits.separator ? habits.separator : ',');
    save_with(&run->metadata, folder, "run", habits);
    save_with(&run->columns, folder, "columns", habits);
    save_with(&run->experiments, folder, "experiments", habits);
    save_with(&run->summary, folder, "summary", habits);
    for (size_t i = 0; i < run->points_count; i++)
        save_with(&run->points[i].table, folder, run->points[i].experiment, habits);
    cr_assert(text_equal(outputs_for(folder), outputs_for(H100)));
}

Test(as_people_save, on_windows)
{
    expect_same_result(
        (struct habits){.start = "\xEF\xBB\xBF", .line_end = "\r\n", .quoted = true});
}

Test(as_people_save, in_a_german_spreadsheet)
{
    expect_same_result((struct habits){
        .start = "sep=;\r\n", .separator = ';', .decimal_commas = true, .exponents = true});
}

Test(as_people_save, with_tabs_under_a_title)
{
    expect_same_result((struct habits){
        .start = "Our \"best\" card, 5\" tall\t\t\n\n", .separator = '\t', .line_end = "\r"});
}

Test(as_people_save, sorted_spaced_and_in_capitals)
{
    expect_same_result((struct habits){
        .padding = " ", .capitals = true, .reversed = true, .empty_rows = true, .exponents = true});
}
