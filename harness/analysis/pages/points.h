#pragma once

/* What the page says of an experiment's points. */

#include "harness/analysis/pages/matched_points.h"

#include <stdio.h>

/* What a page with these tables adds to its style. */
extern const char points_style[];

/* Those that failed, are doubted, were skipped or met the power limit, and the runs that lack the
 * experiment. */
void points_print_troubles(FILE *page, const struct matched_points *matched);
/* Every exact result in a folded table, and each run's file to save. */
void points_print_table(FILE *page, const struct matched_points *matched);
/* The figure in words, for a reader who cannot see it. The caller frees it. */
char *points_in_words(const struct matched_points *matched);
