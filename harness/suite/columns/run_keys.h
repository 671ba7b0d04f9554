#pragma once

#include "harness/suite/machine/device_context.h"
#include "harness/suite/points/plan.h"
#include "harness/suite/points/run_options.h"

/* Fills run.csv with whatever may explain a difference between two runs. */
void metadata_record(struct run *run, const struct device_context *device,
                     const struct run_options *options, enum mode mode);
