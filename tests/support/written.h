#pragma once

/* What the measuring half wrote, read by a parser that forgives nothing: the product's own reader
 * mends too much to be a judge of it. Relative paths are within the test's scratch folder. */

#include "harness/core/store/run.h"

/* Fails the test unless the file is whole RFC 4180 in UTF-8. */
const struct table *written_table(const char *path);

/* Fails the test unless the folder holds a run that keeps the format's promises. */
const struct run *written_run(const char *folder);

/* Paths that match a glob, sorted. */
struct words written_paths(const char *pattern);

/* The rows that have this text in this column. */
size_t rows_with(const struct table *table, const char *column, const char *text);
/* NAN where summary.csv has no such constant. */
double written_constant(const struct run *run, const char *name);
