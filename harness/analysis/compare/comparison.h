#pragma once

/* Runs side by side, each judged against the first. */

#include "harness/analysis/compare/selection.h"
#include "harness/analysis/compare/verdict.h"
#include "harness/core/base/memory.h"
#include "harness/core/store/runs.h"

struct entry {
    double value;
    /* Means nothing for the first run, or where `compared` is false: neither run has the figure. */
    struct difference difference;
    bool compared;
    /* The doubts of this run's own figure. */
    doubt_set doubts;
    /* The ends of the value's interval. */
    double low, high;
};

/* One constant, or one point, with an entry for each run. */
struct line_up {
    const char *experiment, *name, *unit, *description;
    struct entry *entries;
    enum subject subject;
    enum kind kind;
    /* Empty for a point, and for a constant that the short summary leaves out. */
    const char *headline;
};

/* It borrows texts from the runs. */
struct comparison {
    struct runs runs;
    struct line_up *lines;
    size_t line_count;
    struct pool pool;
};

struct comparison compare_constants(struct runs runs);
/* Matched on their key columns. A point that was skipped is one that the run does not have. */
struct comparison compare_points(struct runs runs);
void comparison_free(struct comparison *comparison);

/* The doubts of the two figures that a verdict rests on. */
doubt_set line_doubts(const struct line_up *line, size_t run);

/* The host is no part of a card, so its figures are counted apart. */
enum part { PART_CARD_AND_LINK, PART_HOST, PART_COUNT };

enum part line_part(const struct line_up *line);

size_t comparison_count(const struct comparison *comparison, size_t run, enum part part,
                        enum verdict verdict);

/* Drops the lines that the selection does not take. */
void comparison_narrow(struct comparison *comparison, const struct selection *selection);

/* The keys of run.csv that describe the set-up and differ among the runs. The caller frees the
 * list. */
struct words setup_differences(struct runs runs);
/* The first difference whose verdict is on the line's slow or cured case, or NULL. */
const struct difference *line_first_of_case(const struct line_up *line, size_t runs);
