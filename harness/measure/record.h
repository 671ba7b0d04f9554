#pragma once

/* From a sheet's rows to the tables of a run. */

#include "harness/measure/sheet.h"
#include "harness/store/run.h"

/* Adds the experiment's rows to columns.csv and experiments.csv. */
void record_description(struct run *run, const struct experiment *experiment);

/* The rows that were tried. */
struct table record_points(const struct sheet *sheet);
struct table record_samples(const struct sheet *sheet);
