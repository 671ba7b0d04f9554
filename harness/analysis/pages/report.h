#pragma once

#include "harness/core/store/runs.h"

/* One HTML file that needs nothing else. */
bool report_write(struct runs runs, const char *path, struct error *error);
