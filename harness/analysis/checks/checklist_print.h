#pragma once

#include "harness/analysis/checks/checklist.h"

/* All of them print several cards as one document, on standard output. */
void checklists_print_table(const struct checklist *cards, size_t count);
void checklists_print_csv(const struct checklist *cards, size_t count);
/* In the text format that node_exporter's textfile collector reads. */
void checklists_print_prometheus(const struct checklist *cards, size_t count);

/* Whether a check of `target`, a device or a run, came to its end. It is there even with no card.
 */
void print_prometheus_up(const char *target, bool is_up);

/* "pass", "fail" or "inconclusive". */
const char *check_verdict_name(enum card_verdict verdict);
/* The verdict with its first cause, as a sentence with no full stop. The caller frees it. */
char *checklist_conclusion(const struct checklist *card);
