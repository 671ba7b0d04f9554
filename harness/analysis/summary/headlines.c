#include "harness/analysis/summary/headlines.h"

#include "harness/core/base/text_table.h"
#include "harness/core/base/units.h"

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

/* A doubted figure is followed by a question mark. */
static void add_value(struct text_table *table, const struct constant *constant)
{
    text_table_add(table, "%s%s", as_measure(constant->estimate.value, constant->unit).text,
                   constant->doubts ? " ?" : "");
}

static void add_headline(struct text_table *table, const struct constant *constant)
{
    if (constant) {
        add_value(table, constant);
        TEXT_TABLE_ADD(table, constant->headline);
    } else {
        TEXT_TABLE_ADD(table, "", "");
    }
}

static void print_bottlenecks(const struct constants *constants, FILE *stream)
{
    struct words names = summary_bottlenecks(constants);
    if (names.count == 0)
        return;
    struct text_table table = {"lrlrl"};
    TEXT_TABLE_ADD(&table, "bottleneck", "costs", "", "cure", "");
    for (size_t i = 0; i < names.count; i++) {
        for (size_t nth = 0;; nth++) {
            const struct constant *cost =
                summary_headline(constants, names.items[i], KIND_COST, nth);
            const struct constant *cure =
                summary_headline(constants, names.items[i], KIND_CURE, nth);
            if (!cost && !cure)
                break;
            TEXT_TABLE_ADD(&table, nth == 0 ? names.items[i] : "");
            add_headline(&table, cost);
            add_headline(&table, cure);
        }
    }
    fputc('\n', stream);
    text_table_print(&table, stream);
    words_free(&names);
}

static void print_ceilings(const struct constants *constants, FILE *stream)
{
    struct text_table table = {"lrr"};
    for (size_t i = 0; i < constants->count; i++) {
        const struct constant *constant = &constants->items[i];
        if (!*constant->headline || constant->kind != KIND_CEILING)
            continue;
        if (table.cell_count == 0)
            TEXT_TABLE_ADD(&table, "ceiling", "measured", "of theoretical");
        TEXT_TABLE_ADD(&table, constant->headline);
        add_value(&table, constant);
        TEXT_TABLE_ADD(&table, as_measure(constant->pct_of_peak, "%").text);
    }
    if (table.cell_count > 0)
        fputc('\n', stream);
    text_table_print(&table, stream);
}

void headlines_print(const struct constants *constants, FILE *stream)
{
    print_bottlenecks(constants, stream);
    print_ceilings(constants, stream);
    bool marked = false;
    for (size_t i = 0; i < constants->count; i++)
        marked = marked || (*constants->items[i].headline && constants->items[i].doubts);
    if (marked)
        fputs("\nA figure with a ? is doubted.\n", stream);
}
