#include "harness/model/summary.h"

#include "harness/base/grid.h"
#include "harness/base/units.h"

/* The nth headline constant of a kind under a bottleneck, or NULL. */
static const struct constant *summary_headline(const struct constants *constants,
                                               const char *bottleneck, enum kind kind, size_t nth)
{
    for (size_t i = 0; i < constants->count; i++) {
        const struct constant *constant = &constants->items[i];
        if (*constant->headline && constant->kind == kind &&
            text_equal(constant->bottleneck, bottleneck) && nth-- == 0)
            return constant;
    }
    return NULL;
}

static void offer(struct words *names, const struct constants *constants, const char *bottleneck)
{
    if (!words_have(*names, bottleneck) && (summary_headline(constants, bottleneck, KIND_COST, 0) ||
                                            summary_headline(constants, bottleneck, KIND_CURE, 0)))
        words_add(names, bottleneck);
}

/* Those that have a headline, known ones first. */
static struct words summary_bottlenecks(const struct constants *constants)
{
    struct words names = {0};
    for (size_t i = 0; i < BOTTLENECK_COUNT; i++)
        offer(&names, constants, bottleneck_names[i]);
    for (size_t i = 0; i < constants->count; i++)
        if (*constants->items[i].headline)
            offer(&names, constants, constants->items[i].bottleneck);
    return names;
}

static void add_headline(struct grid *grid, const struct constant *constant)
{
    if (constant)
        GRID_ADD(grid, as_measure(constant->estimate.value, constant->unit).text,
                 constant->headline);
    else
        GRID_ADD(grid, "", "");
}

static void print_bottlenecks(const struct constants *constants, FILE *stream)
{
    struct words names = summary_bottlenecks(constants);
    if (names.count == 0)
        return;
    struct grid grid = {"lrlrl"};
    GRID_ADD(&grid, "bottleneck", "costs", "", "cure", "");
    for (size_t i = 0; i < names.count; i++) {
        for (size_t nth = 0;; nth++) {
            const struct constant *cost =
                summary_headline(constants, names.items[i], KIND_COST, nth);
            const struct constant *cure =
                summary_headline(constants, names.items[i], KIND_CURE, nth);
            if (!cost && !cure)
                break;
            GRID_ADD(&grid, nth == 0 ? names.items[i] : "");
            add_headline(&grid, cost);
            add_headline(&grid, cure);
        }
    }
    fputc('\n', stream);
    grid_print(&grid, stream);
    words_free(&names);
}

static void print_ceilings(const struct constants *constants, FILE *stream)
{
    struct grid grid = {"lrr"};
    for (size_t i = 0; i < constants->count; i++) {
        const struct constant *constant = &constants->items[i];
        if (!*constant->headline || constant->kind != KIND_CEILING)
            continue;
        if (grid.cell_count == 0)
            GRID_ADD(&grid, "ceiling", "measured", "of theoretical");
        GRID_ADD(&grid, constant->headline,
                 as_measure(constant->estimate.value, constant->unit).text,
                 as_measure(constant->pct_of_peak, "%").text);
    }
    if (grid.cell_count > 0)
        fputc('\n', stream);
    grid_print(&grid, stream);
}

void summary_print(const struct constants *constants, FILE *stream)
{
    print_bottlenecks(constants, stream);
    print_ceilings(constants, stream);
}
