#pragma once

/* The runs' constants side by side, as the page's tables show them. */

#include "harness/analysis/compare/comparison.h"

#include <stdio.h>

struct listed_constant {
    const struct line_up *line;
    /* For each run, the constant's row in its summary.csv; SIZE_MAX where it has none. */
    size_t *rows;
};

struct constant_tables {
    struct comparison comparison;
    /* By experiment, with its chief ceiling first. */
    struct listed_constant *items;
    size_t count;
};

struct constant_tables constant_tables_of(struct runs runs);
void constant_tables_free(struct constant_tables *tables);

bool is_headline_ceiling(const struct line_up *line);
/* One of the few that are named first, such as DRAM read and FP32. */
bool is_chief_ceiling(const struct line_up *line);
/* A slowdown or a speed-up that the overview draws. */
bool is_headline_ratio(const struct line_up *line);

/* Each writes a table for the card, one for its link and one for the host, where it has rows. */
void constant_tables_print_ceilings(FILE *page, const struct constant_tables *tables);
void constant_tables_print_ratios(FILE *page, const struct constant_tables *tables);
void constant_tables_print_differences(FILE *page, const struct constant_tables *tables);
/* False if the experiment has no constants. */
bool constant_tables_print_experiment(FILE *page, const struct constant_tables *tables,
                                      const char *experiment);

/* Of the constants that constant_tables_print_differences lists. */
size_t constant_tables_count_differences(const struct constant_tables *tables);
