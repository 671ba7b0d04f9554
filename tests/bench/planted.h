#pragma once

/* Runs a real experiment's fit on results that a test makes up. */

#include "harness/suite/experiment.h"
#include "harness/suite/points/plan.h"

/* Gives a row's result, or NAN for a point that failed. */
typedef double planter(const struct experiment *experiment, struct row *row);

extern size_t planted_l2_bytes;
/* How far each result's interval reaches, as a share of it. */
extern double planted_interval_share;

struct estimate fitted_on(const char *name, bool quick, planter *plant, const char *constant);
/* The value, on the full sweep. */
double fitted(const char *name, planter *plant, const char *constant);
bool is_variant(const struct experiment *experiment, const struct row *row, const char *name);
