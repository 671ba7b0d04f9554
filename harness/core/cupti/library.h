#pragma once

/* CUPTI, opened at run time so that the program starts where it is missing.
 *
 * This folder is also meant to run inside other people's programs. So it keeps no state of its own,
 * and never aborts or prints: where memory runs out, a function fails. */

#include "harness/core/base/error.h"

#include <cupti_result.h>

struct cupti {
    void *library;
};

bool cupti_load(struct cupti *cupti, struct error *error);

/* Calls a function of CUPTI, with the arguments checked against its prototype. On failure, the
 * error has the cause and the remedy. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `function` is a name. */
#define CUPTI_CALL(cupti, error, function, ...)                                                    \
    (cupti_has(cupti, #function, error) &&                                                         \
     cupti_ok(cupti, ((__typeof__(&function))cupti_find(cupti, #function))(__VA_ARGS__),           \
              #function, error))
/* NOLINTEND(bugprone-macro-parentheses) */

typedef void cupti_function(void);

cupti_function *cupti_find(struct cupti cupti, const char *name);
bool cupti_has(struct cupti cupti, const char *name, struct error *error);
bool cupti_ok(struct cupti cupti, CUptiResult result, const char *name, struct error *error);
