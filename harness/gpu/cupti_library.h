#pragma once

#include "harness/base/error.h"

bool cupti_load(struct error *error);

/* Every function of the profiling API takes one struct of parameters. */
bool cupti_call(const char *function_name, void *parameters, struct error *error);
