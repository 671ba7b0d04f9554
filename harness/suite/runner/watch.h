#pragma once

/* Watches for other work on the card and on the host, by taking a look from time to time. If a look
 * finds some, all points between the previous look and the next are doubted. */

#include "harness/suite/machine/device_context.h"
#include "harness/suite/points/point_table.h"

struct lookout {
    /* What the last look found, and when. */
    double found, seconds;
    /* The first row of the current table that was timed after it. */
    size_t first_row;
};

struct watch {
    struct device_context *device;
    /* Processes on the card, and busy cores. */
    struct lookout card, host;
    /* The most that any look found. The first is NAN where NVML cannot tell. */
    double most_processes, most_busy_cores;
};

struct watch watch_start(struct device_context *device);
/* Call these in order: before a table's rows are timed, after each, and at the end. watch_until
 * always takes a look, however recent the last one was. */
void watch_from(struct watch *watch, size_t row);
void watch_after(struct watch *watch, struct point_table *table, size_t row);
void watch_until(struct watch *watch, struct point_table *table, size_t end);

/* The doubts that the row would get if it were timed now, by the latest looks. */
doubt_set watch_would_doubt(const struct watch *watch, const struct row *row);
void watch_look_now(struct watch *watch);
