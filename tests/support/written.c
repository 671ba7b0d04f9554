#include "tests/support/written.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Criterion's assertions are too slow to make one for each cell. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail(__VA_ARGS__);                                                           \
    } while (0)

static struct pool until_the_end;

static const char *text_at(const char *path)
{
    return file_text(*path == '/' ? path : scratch_path(path));
}

/* Copies one cell, and gives the place of the comma or line break after it. */
static const char *scan_cell(const char *at, char *cell, const char *path)
{
    if (*at != '"') {
        const size_t length = strcspn(at, ",\"\r\n");
        *(char *)mempcpy(cell, at, length) = '\0';
        return at + length;
    }
    for (at++; at[0] != '"' || at[1] == '"'; at += *at == '"' ? 2 : 1) {
        REQUIRE(*at, "%s ends inside quotes", path);
        *cell++ = *at;
    }
    *cell = '\0';
    return at + 1;
}

static struct table parsed(const char *path)
{
    const char *at = text_at(path);
    const size_t size = strlen(at);
    REQUIRE(size > 0 && text_utf8_length(at, size) == size, "%s is empty or not UTF-8", path);
    struct table table = {0};
    char *cell = pool_allocate(&until_the_end, size + 1, 1);
    for (bool header = true; *at; header = false) {
        size_t cells = 0;
        do {
            at = scan_cell(at, cell, path);
            REQUIRE(*at == ',' || *at == '\n', "%s has a cell that does not end: %s", path, cell);
            if (header)
                table_add_column(&table, "%s", cell);
            else
                table_add(&table, cell);
            cells++;
        } while (*at++ == ',');
        REQUIRE(cells == table.column_count, "%s has a row of %zu cells", path, cells);
    }
    return table;
}

const struct table *written_table(const char *path)
{
    struct table *table = pool_allocate(&until_the_end, 1, sizeof *table);
    *table = parsed(path);
    return table;
}

static struct table index_file(const char *folder, const char *name, const char *header)
{
    const char *path = kept(text_format("%s/%s.csv", folder, name));
    REQUIRE(strncmp(text_at(path), header, strlen(header)) == 0, "%s does not begin with %s", path,
            header);
    return parsed(path);
}

static void require_numbers(const struct table *table, const char *column)
{
    for (size_t row = 0; row < table_rows(table); row++) {
        const char *cell = table_text(table, row, column);
        REQUIRE(!*cell || !isnan(parse_number(cell)), "%s holds '%s'", column, cell);
    }
}

static void require_sound_rows(const struct table *points, const char *result)
{
    const char *low = kept(text_format("%s_low", result));
    const char *high = kept(text_format("%s_high", result));
    REQUIRE(table_column(points, low) != NO_COLUMN && table_column(points, high) != NO_COLUMN,
            "%s has no interval", result);
    for (size_t row = 0; row < table_rows(points); row++) {
        const char *status = table_text(points, row, "status");
        const double value = table_number(points, row, result);
        if (text_equal(status, "ok"))
            REQUIRE(!isnan(value) && table_number(points, row, "samples") >= 1 &&
                        !(table_number(points, row, low) > value) &&
                        !(table_number(points, row, high) < value),
                    "row %zu has no %s, or none inside its interval", row + 1, result);
        else
            REQUIRE((text_equal(status, "skipped") || text_equal(status, "failed")) &&
                        isnan(value) && *table_text(points, row, "note"),
                    "row %zu is '%s', and has a number or no reason", row + 1, status);
    }
}

static void require_described(const struct run *run, const char *name, const struct table *points)
{
    const struct table *columns = &run->columns;
    size_t described = 0, results = 0;
    for (size_t row = 0; row < table_rows(columns); row++) {
        if (!text_equal(table_text(columns, row, "experiment"), name))
            continue;
        const char *column = table_text(columns, row, "column");
        REQUIRE(table_column(points, column) == described++, "%s.%s is out of place", name, column);
        if (*table_text(columns, row, "unit"))
            require_numbers(points, column);
        if (text_equal(table_text(columns, row, "role"), "result")) {
            require_sound_rows(points, column);
            results++;
        }
    }
    REQUIRE(described == points->column_count && results == 1 &&
                text_equal(points->names[0], "variant"),
            "columns.csv does not describe %s", name);
}

const struct run *written_run(const char *folder)
{
    struct run *run = pool_allocate(&until_the_end, 1, sizeof *run);
    run->metadata = index_file(folder, "run", "key,value\n");
    run->columns = index_file(folder, "columns", "experiment,column,role,unit,better,description");
    run->experiments =
        index_file(folder, "experiments", "experiment,bottleneck,question,how_to_read");
    run->summary = index_file(folder, "summary",
                              "experiment,name,value,low,high,unit,better,kind,timer,description");
    for (size_t row = 0; row < table_rows(&run->experiments); row++) {
        const char *name = table_text(&run->experiments, row, "experiment");
        run_set_points(run, name, parsed(kept(text_format("%s/%s.csv", folder, name))));
        require_described(run, name, run_points(run, name));
    }
    for (size_t row = 0; row < table_rows(&run->summary); row++) {
        const char *name = table_text(&run->summary, row, "name");
        REQUIRE(run_points(run, table_text(&run->summary, row, "experiment")) &&
                    rows_with(&run->summary, "name", name) == 1 &&
                    !isnan(table_number(&run->summary, row, "value")),
                "%s has no points, no value or a twin", name);
    }
    require_numbers(&run->summary, "low");
    require_numbers(&run->summary, "high");
    return run;
}

struct words written_paths(const char *pattern)
{
    glob_t found = {0};
    glob(scratch_path(pattern), GLOB_BRACE, NULL, &found);
    struct words paths = {pool_allocate(&until_the_end, found.gl_pathc, sizeof *paths.items)};
    for (; paths.count < found.gl_pathc; paths.count++)
        paths.items[paths.count] =
            kept(text_copy(found.gl_pathv[paths.count] + strlen(scratch_path(""))));
    globfree(&found);
    return paths;
}

size_t rows_with(const struct table *table, const char *column, const char *text)
{
    size_t count = 0;
    for (size_t row = 0; table && row < table_rows(table); row++)
        count += text_equal(table_text(table, row, column), text);
    return count;
}

double written_constant(const struct run *run, const char *name)
{
    for (size_t row = 0; row < table_rows(&run->summary); row++)
        if (text_equal(table_text(&run->summary, row, "name"), name))
            return table_number(&run->summary, row, "value");
    return NO_VALUE;
}
