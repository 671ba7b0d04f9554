#pragma once

/* Holding the runs of one group against each other. */

#include "harness/analysis/fleet/members.h"

#define DRIVER_CHECK "same_driver"

/* setup.c, and then constants.c, whose reference leaves out the cards already known to be bad. */
void survey_setup(struct fleet *fleet, struct group *group);
void survey_figures(struct fleet *fleet, struct group *group);
