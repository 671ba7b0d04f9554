#pragma once

/* A constant inherits doubts, a subject and a control from the points that it is fitted from. Those
 * points are found by fitting again with some of them changed, so no experiment has to name them.
 * Each function handles the constants from `first` on, which the table's fit has just added. */

#include "harness/suite/points/point_table.h"

void inherit_doubts(const struct point_table *table, const struct card *card,
                    struct constants *constants, size_t first);
void inherit_subjects(const struct point_table *table, const struct card *card,
                      struct constants *constants, size_t first);
/* Gives each slowdown and speed-up the result of the points that it is measured against. */
void inherit_controls(const struct point_table *table, const struct card *card,
                      struct constants *constants, size_t first);
