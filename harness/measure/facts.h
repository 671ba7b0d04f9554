#pragma once

#include "harness/measure/runner.h"

/* Fills run.csv with whatever may explain a difference between two runs. */
void facts_record(struct run *run, const struct rig *rig, const struct run_options *options,
                  enum mode mode);
