#include "harness/core/store/unlike_units.h"

#include "harness/core/base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TOLD = 10 };

struct statement {
    const char *figure, *unit;
    const struct run *run;
};

struct statements {
    struct statement *items;
    size_t count;
};

static void add(struct statements *all, struct statement statement)
{
    all->items = grow(all->items, all->count, sizeof *all->items);
    all->items[all->count++] = statement;
}

static int compare_statements(const void *left, const void *right)
{
    const struct statement *a = left, *b = right;
    const int order = strcmp(a->figure, b->figure);
    return order ? order : (a->run > b->run) - (a->run < b->run);
}

/* One line for a figure, with the first run that departs from the first. */
static void tell_and_free(struct statements all, const char *prefix)
{
    if (all.count > 1)
        qsort(all.items, all.count, sizeof *all.items, compare_statements);
    size_t unlike = 0;
    for (size_t start = 0, end = 0; start < all.count; start = end) {
        const struct statement *first = &all.items[start], *odd = NULL;
        for (; end < all.count && text_equal(all.items[end].figure, first->figure); end++)
            if (!odd && !text_equal(all.items[end].unit, first->unit))
                odd = &all.items[end];
        if (odd && ++unlike <= MOST_TOLD)
            tell("%s%s is in '%s' in %s, but in '%s' in %s; state both in one unit to compare them",
                 prefix, first->figure, first->unit, first->run->folder, odd->unit,
                 odd->run->folder);
    }
    if (unlike > MOST_TOLD)
        tell("%zu more figures differ in their units", unlike - MOST_TOLD);
    free(all.items);
}

void tell_of_unlike_units(struct runs runs)
{
    struct statements constants = {0}, results = {0};
    for (const struct run *run = runs.items; run < runs.items + runs.count; run++) {
        const struct table *summary = &run->summary, *columns = &run->columns;
        for (size_t row = 0; row < table_rows(summary); row++)
            add(&constants, (struct statement){table_text(summary, row, "name"),
                                               table_text(summary, row, "unit"), run});
        for (size_t row = 0; row < table_rows(columns); row++)
            if (text_equal(table_text(columns, row, "role"), role_names[ROLE_RESULT]))
                add(&results, (struct statement){table_text(columns, row, "experiment"),
                                                 table_text(columns, row, "unit"), run});
    }
    tell_and_free(constants, "");
    tell_and_free(results, "the result of ");
}
