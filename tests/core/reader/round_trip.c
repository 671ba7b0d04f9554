#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/random.h"
#include "harness/core/reader/cells.h"
#include "harness/core/store/csv_write.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *header[] = {"first", "second"};
static const struct words required = {header, 2};

static char *awkward_text(struct random *random)
{
    static const char *const parts[] = {",",  ";", "\t", "\"",   "\"\"", "'", "=", "+",
                                        "-",  "@", "\n", "\r\n", "\r",   " ", "é", "`",
                                        "\\", "a", "Z",  "1",    ".",    "e", "#", "first"};
    char *text = text_copy("");
    for (size_t count = random_below(random, 7); count > 0; count--)
        text_append(&text, "", "%s", parts[random_below(random, COUNT_OF(parts))]);
    char *trimmed = text_copy(text_trim(text));
    free(text);
    return trimmed;
}

static struct csv written_and_read(const struct table *table)
{
    struct error error;
    struct csv csv;
    const char *path = scratch_path("table.csv");
    cr_assert(csv_save(table, path, &error) &&
                  csv_read(path, required, CSV_ROW_LIMIT, &csv, &error),
              "%s", error.message);
    cr_assert_eq(csv.table.cell_count, table->cell_count);
    return csv;
}

Test(round_trip, any_text_reads_back_as_it_was_written)
{
    for (uint64_t seed = 1; seed <= 100; seed++) {
        struct random random = {seed};
        struct table table = table_with_columns("first,second,third");
        for (size_t i = 0; i < 90; i++) {
            char *text = awkward_text(&random);
            table_add(&table, i % 3 == 1 ? "not empty" : text);
            free(text);
        }
        struct csv csv = written_and_read(&table);
        for (size_t i = 0; i < table.cell_count; i++)
            cr_assert_str_eq(table_cell(&csv.table, i / 3, i % 3), table_cell(&table, i / 3, i % 3),
                             "seed %lu", seed);
        csv_release(&csv);
        table_free(&table);
    }
}

Test(round_trip, keys_read_back_exactly_and_results_to_seven_digits)
{
    struct random random = {7};
    struct table table = table_with_columns("first,second");
    double values[1000];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = (random_unit(&random) - 0.2) * pow(10, (double)random_below(&random, 22) - 9);
        TABLE_ADD(&table, as_key(round(values[i])).text, as_cell(values[i]).text);
    }
    struct csv csv = written_and_read(&table);
    struct error error;
    cr_assert(cells_as_numbers(&csv, required, &error), "%s", error.message);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        cr_assert_eq(table_number(&csv.table, i, "first"), round(values[i]));
        cr_assert_float_eq(table_number(&csv.table, i, "second"), values[i],
                           fabs(values[i]) * 6e-7);
    }
    csv_release(&csv);
    table_free(&table);
}

Test(round_trip, a_damaged_file_is_read_or_refused_with_its_line)
{
    const char *clean = "title\nfirst,second\n1.5,\"a,\"\"b\"\"\nc\"\n2,d\n3e2,\n",
               *damage = "\",;\t\r\n \xFF\xC3"
                         "0e";
    const char *path = scratch_path("damaged.csv");
    struct random random = {11};
    size_t refused = 0;
    for (size_t attempt = 0; attempt < 1000; attempt++) {
        char bytes[64];
        const size_t size = strlen(clean) - random_below(&random, 8);
        snprintf(bytes, sizeof bytes, "%s", clean);
        for (size_t count = 1 + random_below(&random, 3); count > 0; count--)
            bytes[random_below(&random, size)] = damage[random_below(&random, strlen(damage) + 1)];
        struct error error;
        struct csv csv;
        cr_assert(write_file(path, bytes, size, &error));
        if (!csv_read(path, required, CSV_ROW_LIMIT, &csv, &error)) {
            cr_assert(strstr(error.message, "damaged.csv, line "), "%s", error.message);
            refused++;
        } else {
            cr_assert_eq(csv.table.cell_count % csv.table.column_count, 0);
        }
        csv_release(&csv);
    }
    cr_assert(refused > 100 && refused < 990, "%zu", refused);
}

Test(round_trip, no_text_reaches_a_spreadsheet_as_a_formula)
{
    struct table table = table_with_columns("first,second");
    TABLE_ADD(&table, "=1+1", "-2.5", "@SUM(A1)", "+cmd", "-x", "a=b");
    struct csv csv = written_and_read(&table);
    cr_assert_str_eq(file_text(csv.path), "first,second\n'=1+1,-2.5\n'@SUM(A1),'+cmd\n'-x,a=b\n");
    csv_release(&csv);
    table_free(&table);
}
