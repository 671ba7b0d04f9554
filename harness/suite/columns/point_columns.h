#pragma once

/* From an experiment's measured points to the tables of a run. */

#include "harness/core/store/run.h"
#include "harness/suite/points/point_table.h"

/* Adds the experiment's rows to columns.csv and experiments.csv. */
void record_description(struct run *run, const struct experiment *experiment);

/* The rows that were tried. */
struct table record_points(const struct point_table *measured);
struct table record_samples(const struct point_table *measured);
