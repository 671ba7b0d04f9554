#pragma once

/* The sections of a diagnosis that show what the program did. */

#include "harness/profiler/diagnosis/diagnosis.h"

#include <stdio.h>

void capture_print_timeline(FILE *page, const struct diagnosis *diagnosis, struct pool *texts);
void capture_print_kernels(FILE *page, const struct diagnosis *diagnosis, struct pool *texts);
void capture_print_copies(FILE *page, const struct capture *capture);
