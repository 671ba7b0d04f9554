#pragma once

#include "harness/suite/machine/host.h"

/* How many of the permitted cores other work keeps busy. It takes some 12 ms on an idle host. The
 * tests link a fake in its place. */
double host_busy_cores(const struct host *host);
