#include "harness/analysis/pages/answer.h"

#include "harness/core/base/units.h"

#include "harness/analysis/pages/prose.h"
#include "harness/analysis/summary/own.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 3 };
/* Drivers differ a little in how much they keep for themselves. */
static const double MEMORY_DIFFERS_FROM = 0.05;

struct answer {
    const struct constant_tables *tables;
    size_t run;
    const char *name;
    char *text;
    /* Of the figures that the text rests on. */
    doubt_set doubts;
    struct pool pool;
};

static const char *own(struct answer *answer, char *text)
{
    return pool_adopt(&answer->pool, text);
}

/* In a list, "FP16, no tensor cores" would read as two things. */
static const char *listed_headline(struct answer *answer, const struct line_up *line)
{
    const char *comma = strstr(line->headline, ", ");
    return comma ? own(answer, text_format("%.*s (%s)", (int)(comma - line->headline),
                                           line->headline, comma + 2))
                 : line->headline;
}

static const char *quoted_value(struct answer *answer, const struct line_up *line)
{
    answer->doubts |= line->entries[0].doubts;
    return own(answer, text_copy(as_prose(line->entries[0].value, line->unit).text));
}

static void say_ceilings(struct answer *answer)
{
    struct words ceilings = {0};
    for (size_t i = 0; i < answer->tables->count; i++) {
        const struct line_up *line = answer->tables->items[i].line;
        if (is_chief_ceiling(line) && !isnan(line->entries[0].value))
            words_add(&ceilings, own(answer, text_format("%s in %s", quoted_value(answer, line),
                                                         listed_headline(answer, line))));
    }
    if (ceilings.count > 0)
        answer->text = text_format("%s reaches %s.", answer->name,
                                   own(answer, prose_list(ceilings, ceilings.count)));
    words_free(&ceilings);
}

static void say_largest_cost(struct answer *answer)
{
    const struct line_up *largest = NULL;
    size_t costs = 0;
    for (size_t i = 0; i < answer->tables->count; i++) {
        const struct line_up *line = answer->tables->items[i].line;
        if (is_headline_ratio(line) && line->kind == KIND_COST && line->subject == SUBJECT_CARD &&
            !isnan(line->entries[0].value)) {
            costs++;
            largest =
                largest && largest->entries[0].value > line->entries[0].value ? largest : line;
        }
    }
    if (costs > 1)
        text_append(
            &answer->text, " ", "Of the bottlenecks inside %s, %s costs most here: %s, with %s.",
            answer->text ? "the card" : answer->name,
            run_about(answer->tables->comparison.runs.items, largest->experiment, "bottleneck"),
            quoted_value(answer, largest), largest->headline);
}

/* For a run of a few experiments. A constant with a headline goes before one without. */
static void say_one_constant(struct answer *answer)
{
    const struct line_up *chosen = NULL;
    for (size_t i = 0; i < answer->tables->count; i++) {
        const struct line_up *line = answer->tables->items[i].line;
        if (!isnan(line->entries[0].value) && (!chosen || (*line->headline && !*chosen->headline)))
            chosen = line;
    }
    answer->text =
        chosen ? text_format("%s: %s on %s%s.",
                             *chosen->description ? chosen->description : chosen->name,
                             quoted_value(answer, chosen),
                             chosen->subject == SUBJECT_HOST ? "the host of " : "", answer->name)
               : text_format("The run of %s gave no constant, so its figures are the finding.",
                             answer->name);
}

/* Such as "faster at DRAM read and DRAM copy (1.40x to 1.45x)". */
static void add_clause(struct answer *answer, enum subject subject, enum verdict verdict,
                       const char *opening, struct words *clauses)
{
    struct words names = {0}, lesser = {0};
    double least = NO_VALUE, most = NO_VALUE;
    for (size_t i = 0; i < answer->tables->count; i++) {
        const struct line_up *line = answer->tables->items[i].line;
        const struct entry entry = line->entries[answer->run];
        if (!is_headline_ceiling(line) || line->subject != subject || !entry.compared ||
            entry.difference.verdict != verdict)
            continue;
        words_add(is_chief_ceiling(line) ? &names : &lesser, listed_headline(answer, line));
        answer->doubts |= line_doubts(line, answer->run);
        least = fmin(least, entry.difference.ratio);
        most = fmax(most, entry.difference.ratio);
    }
    for (size_t i = 0; i < lesser.count; i++)
        words_add(&names, lesser.items[i]);
    if (names.count > 0) {
        char *clause = text_format("%s %s", opening, own(answer, prose_list(names, MOST_NAMED)));
        const struct short_text from = as_prose(least, "x"), to = as_prose(most, "x");
        const bool alike = text_equal(from.text, to.text);
        if ((verdict == VERDICT_BETTER || verdict == VERDICT_WORSE) && *from.text)
            text_append(&clause, " ", "(%s%s%s)", from.text, alike ? "" : " to ",
                        alike ? "" : to.text);
        words_add(clauses, own(answer, clause));
    }
    words_free(&names);
    words_free(&lesser);
}

/* NULL where there is nothing to say. A link is noisy, and is named only if it clearly differs. */
static const char *standing(struct answer *answer, enum subject subject)
{
    struct words clauses = {0};
    add_clause(answer, subject, VERDICT_BETTER, "faster at", &clauses);
    add_clause(answer, subject, VERDICT_WORSE, "slower at", &clauses);
    if (subject == SUBJECT_CARD) {
        add_clause(answer, subject, VERDICT_SAME, "the same at", &clauses);
        add_clause(answer, subject, VERDICT_UNCLEAR, "within the noise at", &clauses);
    }
    char *text = NULL;
    for (size_t i = 0; i < clauses.count; i++)
        text_append(&text, i + 1 < clauses.count ? ", " : ", and ", "%s", clauses.items[i]);
    words_free(&clauses);
    return text ? own(answer, text) : NULL;
}

static const char *counted(struct answer *answer, enum verdict verdict)
{
    const size_t count =
        comparison_count(&answer->tables->comparison, answer->run, PART_CARD_AND_LINK, verdict);
    return own(answer, text_format("%s %s %s", count > 0 ? as_key((double)count).text : "none",
                                   count > 1 ? "are" : "is", verdict_names[verdict]));
}

/* A loss that leaves the ceilings alone must not go unsaid. */
static void say_tally(struct answer *answer)
{
    const struct comparison *comparison = &answer->tables->comparison;
    size_t shared = 0;
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line_up *line = &comparison->lines[i];
        if (line->subject != SUBJECT_HOST && !isnan(line->entries[0].value) &&
            !isnan(line->entries[answer->run].value)) {
            shared++;
            answer->doubts |= line_doubts(line, answer->run);
        }
    }
    const char *baseline = comparison->runs.items[0].name;
    if (shared == 0) {
        answer->text = text_format("%s and %s share no constant of a card or its link.", baseline,
                                   answer->name);
        return;
    }
    char *tally =
        text_format("%s of card and link, %s and %s", own(answer, prose_count(shared, "constant")),
                    counted(answer, VERDICT_BETTER), counted(answer, VERDICT_WORSE));
    if (comparison_count(comparison, answer->run, PART_CARD_AND_LINK, VERDICT_UNCLEAR) > 0)
        text_append(&tally, "; ", "%s", counted(answer, VERDICT_UNCLEAR));
    if (answer->text)
        text_append(&answer->text, " ", "Of %s.", tally);
    else
        answer->text = text_format("%s against %s: of %s.", answer->name, baseline, tally);
    free(tally);
}

/* No constant holds it, yet it may be the reason to choose a card. */
static void say_memory(struct answer *answer)
{
    const struct run *runs = answer->tables->comparison.runs.items;
    const double first = parse_number(run_metadata(&runs[0], "memory_bytes")),
                 bytes = parse_number(run_metadata(&runs[answer->run], "memory_bytes"));
    if (first > 0 && fabs(bytes / first - 1) > MEMORY_DIFFERS_FROM)
        text_append(&answer->text, " ", "It has %s of memory, against %s.",
                    as_prose(bytes, "bytes").text, as_prose(first, "bytes").text);
}

static void say_standing(struct answer *answer)
{
    const char *card = standing(answer, SUBJECT_CARD), *link = standing(answer, SUBJECT_LINK);
    const char *baseline = answer->tables->comparison.runs.items[0].name;
    if (card) {
        answer->text = text_format("Against %s, %s is %s.", baseline, answer->name, card);
        say_memory(answer);
    }
    if (card && link)
        text_append(&answer->text, " ", "Its link is %s.", link);
    else if (link)
        answer->text =
            text_format("Against %s, the link of %s is %s.", baseline, answer->name, link);
    say_tally(answer);
    const size_t missing = comparison_count(&answer->tables->comparison, answer->run,
                                            PART_CARD_AND_LINK, VERDICT_MISSING);
    if (missing > 0)
        text_append(&answer->text, " ", "%s lacks %s that the first run has.", answer->name,
                    own(answer, prose_count(missing, "constant")));
}

static void say_best_points(struct answer *answer)
{
    const struct run *run = &answer->tables->comparison.runs.items[answer->run];
    answer->text = text_format("%s measured %s.", answer->name, run_metadata(run, "source"));
    for (size_t i = 0; i < run->points_count && i < MOST_NAMED; i++) {
        char *best = own_describe_best(run, run->points[i].experiment);
        if (best)
            text_append(&answer->text, " ", "%s", own(answer, best));
    }
}

char *answer_for(const struct constant_tables *tables, size_t run)
{
    struct answer answer = {tables, run, tables->comparison.runs.items[run].name};
    if (run_is_own(&tables->comparison.runs.items[run])) {
        say_best_points(&answer);
    } else if (run > 0) {
        say_standing(&answer);
    } else {
        say_ceilings(&answer);
        say_largest_cost(&answer);
        if (!answer.text)
            say_one_constant(&answer);
    }
    if (answer.doubts)
        text_append(&answer.text, " ", "Some of this rests on doubted numbers.");
    pool_free(&answer.pool);
    return answer.text;
}
