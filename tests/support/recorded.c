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

static struct words in_test_data(struct words names)
{
    static struct pool lists;
    const char **paths = pool_allocate(&lists, names.count, sizeof *paths);
    for (size_t i = 0; i < names.count; i++)
        paths[i] = source_path(kept(text_format("tests/data/%s", names.items[i])));
    return (struct words){paths, names.count};
}

struct words sound_h100s(void)
{
    return in_test_data(
        WORDS("release-1.0/h100", "h100-first", "h100-second", "sound/h100-1", "sound/h100-2"));
}

struct words sound_quick_h200s(void)
{
    return in_test_data(WORDS("sound/h200-quick-1", "sound/h200-quick-2"));
}

struct run index_of(const char *folder)
{
    struct run run;
    struct error error;
    cr_assert(run_read(folder, RUN_WITHOUT_POINTS, &run, &error), "%s", error.message);
    return run;
}
