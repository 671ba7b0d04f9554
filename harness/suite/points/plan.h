#pragma once

/* From what the user asked for to the points that will be measured. Needs no GPU. */

#include "harness/core/base/text.h"
#include "harness/suite/points/point_table.h"

enum { PLAN_LIMIT = 100000 };

struct request {
    /* Names or globs; none means all. */
    struct words experiments;
    struct words variants;
    /* Each is AXIS=VALUES. */
    struct words settings;
    bool quick, once;
};

struct plan {
    struct point_table *tables;
    size_t table_count, point_count;
    enum mode mode;
    /* How far a run has got with it. */
    size_t timed_tables;
};

/* Whether every experiment, variant and axis that the request names is there to be chosen. */
bool request_check(struct suite suite, const struct request *request, struct error *error);

bool plan_make(struct suite suite, const struct request *request, struct plan *plan,
               struct error *error);
void plan_free(struct plan *plan);

/* The points of one of a descriptor's own lists of sweeps. */
struct point_table point_table_of(const struct experiment *experiment, const struct sweep *sweeps);

/* NULL, with the nearest name in the error, if there is none. */
const struct experiment *suite_find(struct suite suite, const char *name, struct error *error);
