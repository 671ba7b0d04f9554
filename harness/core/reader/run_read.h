#pragma once

#include "harness/core/store/run.h"

enum run_depth { RUN_WITHOUT_POINTS, RUN_WITH_POINTS };

/* `path` is a run's folder, or an experiment's CSV file in one, which then stands for the whole.
 * Whatever a spreadsheet did to the files is undone: the tables come back as the writer had them.
 * On failure there is nothing to free. */
bool run_read(const char *path, enum run_depth depth, struct run *run, struct error *error);

/* The path of STEM.csv in the folder. The caller frees it. */
char *run_file_in(const char *folder, const char *stem);
