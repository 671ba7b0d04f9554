#include "harness/analysis/compare/comparison_print.h"

#include "harness/core/base/latex.h"
#include "harness/core/base/units.h"
#include "harness/core/model/title.h"
#include "harness/core/store/caveats.h"
#include "harness/core/store/csv_write.h"

#include <stdlib.h>
#include <string.h>

void print_title(enum text_format format, const char *title)
{
    if (format == FORMAT_MARKDOWN)
        print_markdown_text(stdout, title);
    else
        print_paragraph(stdout, 0, "%s", title);
    fputs(format == FORMAT_MARKDOWN ? "\n\n" : "\n", stdout);
}

void print_table(enum text_format format, struct text_table *table)
{
    if (format == FORMAT_MARKDOWN)
        text_table_print_markdown(table, stdout);
    else if (format == FORMAT_LATEX)
        latex_print_table(table, stdout);
    else
        text_table_print(table, stdout);
    putchar('\n');
}

/* The letters of a table's alignment: `first`, then `each` so many times. */
static char *alignment_of(const char *first, const char *each, size_t times)
{
    char *letters = text_copy(first);
    for (size_t i = 0; i < times; i++)
        text_append(&letters, "", "%s", each);
    return letters;
}

static void print_setup(struct runs runs, struct words keys, enum text_format format)
{
    if (keys.count == 0) {
        print_title(format, "No difference in the set-up is recorded.");
        return;
    }
    char *alignment = alignment_of("l", "l", runs.count);
    struct text_table table = {alignment};
    TEXT_TABLE_ADD(&table, "set-up that differs");
    for (size_t run = 0; run < runs.count; run++)
        TEXT_TABLE_ADD(&table, runs.items[run].name);
    for (size_t i = 0; i < keys.count; i++) {
        TEXT_TABLE_ADD(&table, keys.items[i]);
        for (size_t run = 0; run < runs.count; run++)
            TEXT_TABLE_ADD(&table, run_metadata(&runs.items[run], keys.items[i]));
    }
    print_table(format, &table);
    free(alignment);
}

static void tell_setup(struct runs runs, struct words keys)
{
    for (size_t i = 0; i < keys.count; i++) {
        char *values = NULL;
        for (size_t run = 0; run < runs.count; run++)
            text_append(&values, ", ", "'%s'", run_metadata(&runs.items[run], keys.items[i]));
        tell("the set-up differs in %s: %s", keys.items[i], values);
        free(values);
    }
}

static bool is_for_programs(enum text_format format)
{
    return format == FORMAT_CSV || format == FORMAT_LATEX;
}

void print_sentence(enum text_format format, const char *sentence)
{
    if (is_for_programs(format))
        tell("%s", sentence);
    else if (format == FORMAT_MARKDOWN)
        print_title(format, sentence);
    else
        print_paragraph(stdout, 0, "%s", sentence);
}

void print_unrecorded(struct runs runs, enum text_format format)
{
    const struct run *lacking = NULL;
    size_t count = 0;
    for (const struct run *run = runs.items; run < runs.items + runs.count; run++) {
        if (*run_metadata(run, "not_recorded")) {
            lacking = run;
            count++;
        }
    }
    if (!lacking || is_for_programs(format))
        return;
    char *several = text_format("Each of %zu runs", count),
         *sentence = run_describe_unrecorded(lacking, count > 1 ? several : lacking->name);
    print_sentence(format, sentence);
    free(sentence);
    free(several);
}

void print_doubts(struct runs runs, enum text_format format)
{
    size_t count = 0;
    for (size_t run = 0; run < runs.count; run++) {
        struct caveats caveats = caveats_of(&runs.items[run]);
        for (size_t i = 0; i < caveats.doubts.count; i++, count++) {
            char *sentence =
                text_format("Doubt about %s: %s", runs.items[run].name, caveats.doubts.items[i]);
            print_sentence(format, sentence);
            free(sentence);
        }
        caveats_free(&caveats);
        char *of_tensors = run_describe_mma_only(&runs.items[run], runs.items[run].name);
        if (of_tensors)
            print_sentence(format, of_tensors);
        free(of_tensors);
    }
    if (count == 0 && !is_for_programs(format))
        print_sentence(format, "These runs have no doubts.");
    print_unrecorded(runs, format);
}

static void add_verdict(struct text_table *table, const struct line_up *line, size_t run,
                        enum text_format format)
{
    const struct entry entry = line->entries[run];
    char *text = text_copy(entry.compared ? verdict_names[entry.difference.verdict] : "");
    if (entry.difference.behind.unit && !difference_is_of_case(entry.difference) &&
        format != FORMAT_LATEX)
        text_append(&text, " ", "(%s)", difference_behind_text(entry.difference).text);
    if (entry.compared && line_doubts(line, run))
        text_append(&text, ", ", "doubted");
    if (entry.compared && line_doubts(line, run) && format != FORMAT_LATEX)
        text_append(&text, " ", "(%s)", doubts_text(line_doubts(line, run)).text);
    TEXT_TABLE_ADD(table, text);
    free(text);
}

/* One for the whole line, by the first run that has a value. */
static struct titled_unit unit_of_line(const struct line_up *line, size_t runs)
{
    size_t run = 0;
    while (run + 1 < runs && isnan(line->entries[run].value))
        run++;
    return unit_title(line->unit, line->entries[run].value);
}

/* With its unit, for which a column of a paper has no room apart. */
static void add_title(struct text_table *table, const struct line_up *line, const char *unit)
{
    char *title = figure_title(line->name, line->unit);
    if (*unit && !text_equal(line->unit, unit_name(UNIT_RATIO)))
        text_append(&title, " ", "(%s)", unit);
    if (strchr(line->name, '='))
        text_table_add(table, "%s: %s", line->experiment, title);
    else
        TEXT_TABLE_ADD(table, title);
    free(title);
}

static void add_value(struct text_table *table, struct estimate estimate, struct titled_unit unit,
                      enum text_format format)
{
    if (format == FORMAT_LATEX)
        latex_add_estimate(table, estimate_in(estimate, unit));
    else
        TEXT_TABLE_ADD(table, as_rounded(estimate.value).text);
}

static void add_case_behind(struct text_table *table, const struct line_up *line, size_t runs,
                            enum text_format format)
{
    const struct difference *example = line_first_of_case(line, runs);
    if (!example)
        return;
    const struct titled_unit unit = unit_title(example->behind.unit, example->behind.baseline);
    if (format == FORMAT_LATEX) {
        text_table_add(table, "its %s (%s)", case_name(line->kind), unit.name);
    } else {
        TEXT_TABLE_ADD(table, line->experiment);
        text_table_add(table, "%s, %s", line->name, case_name(line->kind));
        TEXT_TABLE_ADD(table, example->behind.unit);
    }
    add_value(table, estimate_exact(example->behind.baseline), unit, format);
    for (size_t run = 1; run < runs; run++) {
        const struct difference difference = line->entries[run].difference;
        if (!difference_is_of_case(difference)) {
            TEXT_TABLE_ADD(table, "", "", "");
            continue;
        }
        add_value(table, estimate_exact(difference.behind.other), unit, format);
        text_table_add(table, "%.3f", difference.behind.other / difference.behind.baseline);
        add_verdict(table, line, run, format);
    }
}

static void add_line(struct text_table *table, const struct line_up *line, size_t runs,
                     enum text_format format)
{
    const struct titled_unit unit = unit_of_line(line, runs);
    if (format == FORMAT_LATEX)
        add_title(table, line, unit.name);
    else
        TEXT_TABLE_ADD(table, line->experiment, line->name, line->unit);
    for (size_t run = 0; run < runs; run++) {
        const struct entry entry = line->entries[run];
        add_value(table, (struct estimate){entry.value, entry.low, entry.high}, unit, format);
        if (run == 0)
            continue;
        if (isfinite(entry.difference.ratio))
            text_table_add(table, "%.3f", entry.difference.ratio);
        else
            TEXT_TABLE_ADD(table, "");
        if (difference_is_of_case(entry.difference))
            TEXT_TABLE_ADD(table, "");
        else
            add_verdict(table, line, run, format);
    }
    add_case_behind(table, line, runs, format);
}

static bool has_part(const struct comparison *comparison, enum part part)
{
    for (size_t i = 0; i < comparison->line_count; i++)
        if (line_part(&comparison->lines[i]) == part)
            return true;
    return false;
}

static void print_lines(const struct comparison *comparison, enum part part, const char *what,
                        enum text_format format)
{
    const struct runs runs = comparison->runs;
    char *alignment = format == FORMAT_LATEX ? alignment_of("pe", "erl", runs.count - 1)
                                             : alignment_of("lllr", "rrl", runs.count - 1);
    struct text_table table = {alignment};
    if (format != FORMAT_LATEX)
        TEXT_TABLE_ADD(&table, "experiment");
    text_table_add(&table, "%s%s", what, part == PART_HOST ? " of the host" : "");
    if (format != FORMAT_LATEX)
        TEXT_TABLE_ADD(&table, "unit");
    TEXT_TABLE_ADD(&table, runs.items[0].name);
    for (size_t run = 1; run < runs.count; run++)
        TEXT_TABLE_ADD(&table, runs.items[run].name, "ratio", "verdict");
    for (size_t i = 0; i < comparison->line_count; i++)
        if (line_part(&comparison->lines[i]) == part)
            add_line(&table, &comparison->lines[i], runs.count, format);
    print_table(format, &table);
    free(alignment);
}

static void print_csv(const struct comparison *comparison)
{
    struct table table =
        table_with_columns(COMPARISON_HEADER ",unit,low,high,baseline_low,baseline_high,"
                                             "case_value,case_baseline,case_unit");
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line_up *line = &comparison->lines[i];
        for (size_t run = 1; run < comparison->runs.count; run++) {
            const struct entry entry = line->entries[run];
            const char *case_unit = entry.difference.behind.unit;
            if (entry.compared)
                TABLE_ADD(&table, line->experiment, line->name, comparison->runs.items[run].name,
                          as_cell(entry.value).text, as_cell(line->entries[0].value).text,
                          as_cell(entry.difference.ratio).text,
                          verdict_names[entry.difference.verdict],
                          doubts_text(line_doubts(line, run)).text, subject_names[line->subject],
                          line->unit, as_cell(entry.low).text, as_cell(entry.high).text,
                          as_cell(line->entries[0].low).text, as_cell(line->entries[0].high).text,
                          case_unit ? as_cell(entry.difference.behind.other).text : "",
                          case_unit ? as_cell(entry.difference.behind.baseline).text : "",
                          case_unit ? case_unit : "");
        }
    }
    csv_print(&table, stdout);
    table_free(&table);
}

char *comparison_part_tally(const struct comparison *comparison, size_t run, enum part part)
{
    char *tally = NULL;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const size_t count = comparison_count(comparison, run, part, verdict);
        const char *name = verdict == VERDICT_MISSING ? "only in the first run"
                           : verdict == VERDICT_NEW   ? "only in this run"
                                                      : verdict_names[verdict];
        if (count > 0)
            text_append(&tally, ", ", "%zu %s", count, name);
    }
    return tally ? tally : text_copy("nothing to compare");
}

char *comparison_tally(const struct comparison *comparison, size_t run)
{
    return comparison_part_tally(comparison, run, PART_CARD_AND_LINK);
}

static void print_tally(const struct comparison *comparison, size_t run, const char *what,
                        enum text_format format)
{
    char *tally = comparison_tally(comparison, run),
         *host = comparison_part_tally(comparison, run, PART_HOST);
    char *line =
        text_format("The %ss of %s against %s: %s.", what, comparison->runs.items[run].name,
                    comparison->runs.items[0].name, tally);
    if (has_part(comparison, PART_HOST))
        text_append(&line, " ", "The host's, counted apart: %s.", host);
    print_sentence(format, line);
    free(line);
    free(host);
    free(tally);
}

void comparison_print(const struct comparison *comparison, const char *what,
                      enum text_format format)
{
    const struct runs runs = comparison->runs;
    struct words keys = setup_differences(runs);
    if (is_for_programs(format))
        tell_setup(runs, keys);
    else
        print_setup(runs, keys, format);
    words_free(&keys);
    if (format == FORMAT_CSV)
        print_csv(comparison);
    for (enum part part = 0; format != FORMAT_CSV && part < PART_COUNT; part++)
        if (has_part(comparison, part))
            print_lines(comparison, part, what, format);
    for (size_t run = 1; run < runs.count; run++)
        print_tally(comparison, run, what, format);
    print_doubts(runs, format);
}
