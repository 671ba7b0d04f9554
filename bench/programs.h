#pragma once

#include "bench/job.h"
#include "harness/model/workload.h"
#include "kernels/programs.h"

enum program_size { SMALL, MEDIUM, LARGE, PROGRAM_SIZES };

struct job program_job(enum program program, enum program_size size, uint32_t seed);
/* What a user would tell `advise` of that job, with the data on the card. */
struct workload program_workload(enum program program, enum program_size size);
