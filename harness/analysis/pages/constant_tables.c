#include "harness/analysis/pages/constant_tables.h"

#include "harness/analysis/pages/html.h"
#include "harness/analysis/pages/prose.h"
#include "harness/core/base/units.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right)
{
    const struct line_up *a = ((const struct listed_constant *)left)->line;
    const struct line_up *b = ((const struct listed_constant *)right)->line;
    const int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->unit, b->unit);
}

/* The ceilings by which cards are best known. */
static const char *const chief_names[] = {"dram_read_gb_per_s", "fp32_gflop_per_s",
                                          "tensor_fp16_gflop_per_s", "pinned_h2d_gb_per_s"};

static unsigned chief_rank(const struct line_up *line)
{
    return term_index(chief_names, COUNT_OF(chief_names), line->name);
}

bool is_chief_ceiling(const struct line_up *line)
{
    return is_headline_ceiling(line) && chief_rank(line) < COUNT_OF(chief_names);
}

static int compare_places(const void *left, const void *right)
{
    const struct line_up *a = ((const struct listed_constant *)left)->line;
    const struct line_up *b = ((const struct listed_constant *)right)->line;
    int order = strcmp(a->experiment, b->experiment);
    order = order ? order : (int)chief_rank(a) - (int)chief_rank(b);
    return order ? order : (a > b) - (a < b);
}

static void find_rows(struct constant_tables *tables, size_t run)
{
    const struct table *summary = &tables->comparison.runs.items[run].summary;
    for (size_t i = 0; i < tables->count; i++)
        tables->items[i].rows[run] = SIZE_MAX;
    for (size_t row = 0; row < table_rows(summary); row++) {
        const struct line_up wanted = {.name = table_text(summary, row, "name"),
                                       .unit = table_text(summary, row, "unit")};
        const struct listed_constant *found =
            bsearch(&(struct listed_constant){&wanted}, tables->items, tables->count, sizeof *found,
                    compare_names);
        if (found)
            found->rows[run] = row;
    }
}

struct constant_tables constant_tables_of(struct runs runs)
{
    struct constant_tables tables = {compare_constants(runs)};
    struct comparison *comparison = &tables.comparison;
    tables.count = comparison->line_count;
    tables.items = pool_allocate(&comparison->pool, tables.count, sizeof *tables.items);
    for (size_t i = 0; i < tables.count; i++)
        tables.items[i] = (struct listed_constant){
            &comparison->lines[i], pool_allocate(&comparison->pool, runs.count, sizeof(size_t))};
    qsort(tables.items, tables.count, sizeof *tables.items, compare_names);
    for (size_t run = 0; run < runs.count; run++)
        find_rows(&tables, run);
    qsort(tables.items, tables.count, sizeof *tables.items, compare_places);
    return tables;
}

void constant_tables_free(struct constant_tables *tables)
{
    comparison_free(&tables->comparison);
    *tables = (struct constant_tables){0};
}

bool is_headline_ceiling(const struct line_up *line)
{
    return *line->headline && line->kind == KIND_CEILING;
}

bool is_headline_ratio(const struct line_up *line)
{
    return *line->headline && (line->kind == KIND_COST || line->kind == KIND_CURE) &&
           text_equal(line->unit, unit_name(UNIT_RATIO));
}

static const char *summary_text(const struct constant_tables *tables, struct listed_constant listed,
                                size_t run, const char *column)
{
    const struct table *summary = &tables->comparison.runs.items[run].summary;
    return listed.rows[run] == SIZE_MAX ? "" : table_text(summary, listed.rows[run], column);
}

enum choice { CEILINGS, RATIOS, DIFFERENCES, OF_EXPERIMENT };

struct listing {
    FILE *page;
    const struct constant_tables *tables;
    enum choice choice;
    const char *experiment;
};

/* The host's figures differ between any two machines, and say nothing of the cards. */
static bool is_difference(const struct line_up *line, size_t run_count)
{
    bool differs = false;
    for (size_t run = 1; run < run_count; run++) {
        const enum verdict verdict = line->entries[run].difference.verdict;
        differs = differs || verdict == VERDICT_BETTER || verdict == VERDICT_WORSE;
    }
    return differs && line->subject != SUBJECT_HOST;
}

size_t constant_tables_count_differences(const struct constant_tables *tables)
{
    size_t count = 0;
    for (size_t i = 0; i < tables->count; i++)
        count += is_difference(tables->items[i].line, tables->comparison.runs.count);
    return count;
}

static bool lists(const struct listing *listing, const struct line_up *line)
{
    switch (listing->choice) {
    case CEILINGS:
        return is_headline_ceiling(line);
    case RATIOS:
        return is_headline_ratio(line);
    case DIFFERENCES:
        return is_difference(line, listing->tables->comparison.runs.count);
    case OF_EXPERIMENT:
        break;
    }
    return text_equal(line->experiment, listing->experiment);
}

static void print_caption(const struct listing *listing, const struct line_up *line)
{
    const bool in_brief = listing->choice == CEILINGS || listing->choice == RATIOS;
    const char *caption = in_brief             ? line->headline
                          : *line->description ? line->description
                                               : line->name;
    if (listing->choice != OF_EXPERIMENT &&
        runs_first_with(listing->tables->comparison.runs, line->experiment))
        HTML(listing->page, "<tr><td><a href=\"#@\">@</a>", line->experiment, caption);
    else
        HTML(listing->page, "<tr><td>@", caption);
    if (listing->choice == RATIOS)
        HTML(listing->page, "<small>@</small>", kind_names[line->kind]);
    else if (!in_brief)
        HTML(listing->page, "<small class=name>@</small>", line->name);
}

static void print_verdict(FILE *page, enum verdict verdict, double ratio)
{
    const char *name = verdict_names[verdict];
    const struct short_text times = as_prose(ratio, unit_name(UNIT_RATIO));
    if (*times.text && verdict != VERDICT_SAME)
        HTML(page, "<small class=@>@, @</small>", name, name, times.text);
    else
        HTML(page, "<small class=@>@</small>", name, name);
}

static void print_value(FILE *page, double value, const char *unit)
{
    if (isnan(value))
        fputs("<td>–", page);
    else
        HTML(page, "<td><data value=\"@\" title=\"@\">@</data>", as_cell(value).text,
             as_cell(value).text, as_prose(value, unit).text);
}

static void print_case_behind(FILE *page, const struct line_up *line, size_t runs)
{
    const struct difference *example = line_first_of_case(line, runs);
    if (!example)
        return;
    HTML(page, "<tr class=case><td>result of its @", case_name(line->kind));
    print_value(page, example->behind.baseline, example->behind.unit);
    for (size_t run = 1; run < runs; run++) {
        const struct difference difference = line->entries[run].difference;
        if (!difference_is_of_case(difference)) {
            fputs("<td>", page);
            continue;
        }
        print_value(page, difference.behind.other, difference.behind.unit);
        print_verdict(page, difference.verdict,
                      difference.behind.other / difference.behind.baseline);
    }
    fputc('\n', page);
}

static void print_cell(const struct listing *listing, struct listed_constant listed, size_t run)
{
    FILE *page = listing->page;
    const struct entry entry = listed.line->entries[run];
    print_value(page, entry.value, listed.line->unit);
    const double pct_of_peak =
        parse_number(summary_text(listing->tables, listed, run, "pct_of_peak"));
    if (!isnan(pct_of_peak))
        HTML(page, "<small>@ of peak</small>", as_prose(pct_of_peak, "%").text);
    /* As where one card's ceiling is only that of an older instruction. */
    const char *headline = summary_text(listing->tables, listed, run, "headline");
    if (listing->choice == CEILINGS && *headline && !text_equal(headline, listed.line->headline))
        HTML(page, "<small>@</small>", headline);
    if (run > 0 && entry.compared && !difference_is_of_case(entry.difference))
        print_verdict(page, entry.difference.verdict, entry.difference.ratio);
    if (entry.doubts)
        HTML(page, "<small><a class=doubt href=#doubts title=\"@\">doubted</a></small>",
             doubts_text(entry.doubts).text);
}

static void open_table(const struct listing *listing, enum subject subject)
{
    static const char *const titles[SUBJECT_COUNT] = {"The card", "Its link to the host",
                                                      "The host, not the card"};
    const struct runs runs = listing->tables->comparison.runs;
    HTML(listing->page, "<div class=wide><table class=\"constants @\"><thead><tr><th>@",
         subject_names[subject], titles[subject]);
    for (size_t run = 0; run < runs.count; run++)
        HTML(listing->page, subject == SUBJECT_HOST ? "<th>host of @" : "<th>@",
             runs.items[run].name);
    fputs("\n<tbody>", listing->page);
}

static size_t print_table(const struct listing *listing, enum subject subject)
{
    size_t printed = 0;
    for (size_t i = 0; i < listing->tables->count; i++) {
        const struct listed_constant listed = listing->tables->items[i];
        if (listed.line->subject != subject || !lists(listing, listed.line))
            continue;
        if (printed++ == 0)
            open_table(listing, subject);
        print_caption(listing, listed.line);
        for (size_t run = 0; run < listing->tables->comparison.runs.count; run++)
            print_cell(listing, listed, run);
        fputc('\n', listing->page);
        print_case_behind(listing->page, listed.line, listing->tables->comparison.runs.count);
    }
    if (printed > 0)
        html_close_table(listing->page);
    return printed;
}

static bool print_tables(struct listing listing)
{
    size_t printed = 0;
    for (enum subject subject = 0; subject < SUBJECT_COUNT; subject++)
        printed += print_table(&listing, subject);
    return printed > 0;
}

void constant_tables_print_ceilings(FILE *page, const struct constant_tables *tables)
{
    print_tables((struct listing){page, tables, CEILINGS});
}

void constant_tables_print_ratios(FILE *page, const struct constant_tables *tables)
{
    print_tables((struct listing){page, tables, RATIOS});
}

void constant_tables_print_differences(FILE *page, const struct constant_tables *tables)
{
    print_tables((struct listing){page, tables, DIFFERENCES});
}

bool constant_tables_print_experiment(FILE *page, const struct constant_tables *tables,
                                      const char *experiment)
{
    return print_tables((struct listing){page, tables, OF_EXPERIMENT, experiment});
}
