#pragma once

#include "harness/profiler/diagnosis/diagnosis.h"

struct table findings_table(const struct diagnosis *diagnosis);

/* Writes the capture and its diagnosis into the folder of the run that holds its prices. */
bool diagnosis_save(const struct diagnosis *diagnosis, struct run *run, struct error *error);
