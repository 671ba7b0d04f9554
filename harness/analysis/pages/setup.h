#pragma once

/* What the page says of the runs themselves. */

#include "harness/core/store/runs.h"

#include <stdio.h>

/* For the first screen: every run's doubts, and which runs are not a full one of a whole card. */
void setup_print_doubts(FILE *page, struct runs runs);
/* The section on each run's card, date and remarks, and on what differs between the set-ups. */
void setup_print(FILE *page, struct runs runs);
