#pragma once

#include <stdbool.h>

/* A bar on a terminal's standard error, and nothing elsewhere. Work is in expected seconds. */
struct progress {
    double total, done;
    double start_seconds, drawn_seconds;
    bool visible;
};

struct progress progress_start(double total);
void progress_advance(struct progress *progress, double work, const char *activity);
/* Before anything else is printed. */
void progress_clear(struct progress *progress);
