#pragma once

#include "harness/profiler/diagnosis/diagnosis.h"

#include <stdio.h>

enum diagnosis_format { DIAGNOSIS_TABLE, DIAGNOSIS_CSV, DIAGNOSIS_MARKDOWN };

/* The table fits one screen. The others have every finding. */
void diagnosis_print(const struct diagnosis *diagnosis, enum diagnosis_format format, FILE *stream);

/* A paragraph; beside CSV it goes to standard error. It takes over the text, which may be NULL. */
void diagnosis_say(char *text, enum diagnosis_format format, FILE *stream);
