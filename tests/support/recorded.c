#include "tests/support/recorded.h"

#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/core/store/run_write.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

const char *source_path(const char *relative)
{
    return kept(text_format("%s/%s", SOURCE_FOLDER, relative));
}

struct run *loaded(const char *folder)
{
    static struct pool runs;
    struct run *run = pool_allocate(&runs, 1, sizeof *run);
    struct error error;
    cr_assert(run_read(folder, RUN_WITH_POINTS, run, &error), "%s", error.message);
    return run;
}

const char *saved(const struct run *run, const char *name)
{
    struct run elsewhere = *run;
    struct error error;
    elsewhere.folder = (char *)scratch_path(name);
    bool ok = make_folders(elsewhere.folder, &error) && run_write_index(&elsewhere, &error);
    for (size_t i = 0; ok && i < run->points_count; i++)
        ok = run_write_table(&elsewhere, run->points[i].experiment, &run->points[i].table, &error);
    cr_assert(ok, "%s", error.message);
    return elsewhere.folder;
}

const char *copied(const char *folder, const char *name)
{
    const char *copy = scratch_path(name);
    cr_assert_eq(run_program((const char *const[]){"cp", "-R", folder, copy, NULL}).status, 0);
    return copy;
}

void set_cell(struct table *table, size_t row, const char *column, const char *text)
{
    cr_assert_neq(table_column(table, column), NO_COLUMN, "no column %s", column);
    table_replace(table, row, table_column(table, column), text);
}

void scale_constant(struct run *run, const char *name, double factor)
{
    static const char *const columns[] = {"value", "low", "high"};
    size_t row = 0;
    while (row < table_rows(&run->summary) &&
           !text_equal(table_text(&run->summary, row, "name"), name))
        row++;
    cr_assert_lt(row, table_rows(&run->summary), "no constant %s", name);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        set_cell(&run->summary, row, columns[i],
                 as_cell(factor * table_number(&run->summary, row, columns[i])).text);
}

void put_in(const char *folder, const char *file, const char *text)
{
    put_file(kept(text_format("%s/%s", folder, file)), text);
}

void edit_file(const char *folder, const char *file, const char *before, const char *after)
{
    const char *path = kept(text_format("%s/%s", folder, file));
    const char *text = file_text(path), *at = strstr(text, before);
    cr_assert(at, "%s has no '%s'", file, before);
    put_file(path,
             kept(text_format("%.*s%s%s", (int)(at - text), text, after, at + strlen(before))));
}

size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

static void copy_row(struct table *to, const struct table *from, size_t row)
{
    for (size_t column = 0; to->cell_count == 0 && to->column_count < from->column_count; column++)
        table_add_column(to, "%s", from->names[column]);
    for (size_t column = 0; column < from->column_count; column++)
        table_add(to, table_cell(from, row, column));
}

static struct table rows_timed(const struct run *run, const struct table *from)
{
    struct table rows = {0};
    for (size_t row = 0; row < table_rows(from); row++)
        if (run_has_metadata(run,
                             kept(text_format("seconds_%s", table_text(from, row, "experiment")))))
            copy_row(&rows, from, row);
    return rows;
}

struct run *slim(const char *folder)
{
    static struct pool runs;
    static const struct run *lender;
    lender = lender ? lender : loaded(LATEST_H200);
    struct run *run = pool_allocate(&runs, 1, sizeof *run);
    struct error error;
    cr_assert(run_read(folder, RUN_WITHOUT_POINTS, run, &error), "%s", error.message);
    run->without_points = false;
    table_free(&run->experiments);
    run->experiments = rows_timed(run, &lender->experiments);
    run->columns = rows_timed(run, &lender->columns);
    for (size_t row = 0; row < table_rows(&run->experiments); row++) {
        const char *experiment = table_text(&run->experiments, row, "experiment");
        struct table points = {0};
        copy_row(&points, run_points(lender, experiment), 0);
        run_set_points(run, experiment, points);
        if (run_points_written(run, experiment) > 1)
            run_set_number(run, kept(text_format("points_%s", experiment)), 1);
    }
    return run;
}

const char *stored(const struct run *run)
{
    static unsigned serial;
    return saved(run, kept(text_format("run%u", ++serial)));
}

const char *test_data(const char *name)
{
    return source_path(kept(text_format("tests/data/%s", name)));
}
