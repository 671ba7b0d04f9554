#pragma once

/* The commands over the fake GPU and its toy experiments. */

#include "harness/core/base/files.h"
#include "tests/support/command.h"
#include "tests/support/fake/toys.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

static inline struct outcome_of_program toy_command(const char *line)
{
    return command_run(toy_suite, line);
}

static inline struct outcome_of_program toy_command_after(void (*prepare)(void), const char *line)
{
    return command_finish(command_start(toy_suite, line, prepare));
}

static inline size_t ok_rows(const struct run *run, const char *experiment)
{
    return rows_with(run_points(run, experiment), "status", "ok");
}
