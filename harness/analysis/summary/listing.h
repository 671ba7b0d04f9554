#pragma once

/* A run's figures in full, as tables for a terminal. */

#include "harness/core/base/text_table.h"
#include "harness/core/store/run.h"

#include <stdio.h>

void listing_print_constants(const struct run *run, FILE *stream);
void listing_print_points(const struct run *run, FILE *stream);

/* One cell, such as "3193 to 3199"; empty where the run has no interval. */
void listing_add_interval(struct text_table *table, struct estimate estimate);
