#pragma once

#include "harness/core/base/values.h"
#include "harness/suite/points/descriptor.h"

/* Appends the keys written in `text`, and refuses those that the axis does not allow. */
bool axis_parse(const struct axis *axis, const char *text, struct values *values,
                struct error *error);

/* What the axis allows, in words. The caller frees it. */
char *axis_limits(const struct axis *axis);
