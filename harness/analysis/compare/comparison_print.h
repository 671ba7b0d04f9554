#pragma once

#include "harness/analysis/compare/comparison.h"
#include "harness/core/base/text_table.h"

enum text_format { FORMAT_TABLE, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_LATEX };

#define COMPARISON_HEADER "experiment,name,run,value,baseline,ratio,verdict,doubts,subject"

/* What differs in the set-up, the figures, and a count of the verdicts. With CSV and LaTeX, the
 * first and the last go to standard error. `what` is "constant" or "point". */
void comparison_print(const struct comparison *comparison, const char *what,
                      enum text_format format);

/* Such as "61 same, 2 better, 3 unclear", of the card and its link. The caller frees it. */
char *comparison_tally(const struct comparison *comparison, size_t run);
char *comparison_part_tally(const struct comparison *comparison, size_t run, enum part part);

/* Each run's doubts, or that there are none.  */
void print_doubts(struct runs runs, enum text_format format);
/* So that "no doubts" is not taken to cover what a run never looked for. */
void print_unrecorded(struct runs runs, enum text_format format);

/* With CSV or LaTeX, which programs read, the sentence goes to standard error. */
void print_sentence(enum text_format format, const char *sentence);

/* In any format but CSV. */
void print_title(enum text_format format, const char *title);
void print_table(enum text_format format, struct text_table *table);
