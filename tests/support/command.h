#pragma once

/* The program's commands, run in a child of the test so that they meet its fakes. */

#include "harness/suite/points/descriptor.h"
#include "tests/support/program.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/types.h>

struct started_command {
    pid_t pid;
    const char *out_path, *err_path;
};

/* The words of `line` are separated by spaces. The child works in the test's scratch folder, and
 * calls `prepare` first, if there is one. */
struct started_command command_start(struct suite suite, const char *line, void (*prepare)(void));
/* Gives minus the signal's number as the status of a command that a signal ended. */
struct outcome_of_program command_finish(struct started_command command);

struct outcome_of_program command_run(struct suite suite, const char *line);

#define EXPECT_HAS(text, part) cr_expect(strstr(text, part), "no '%s' in: %s", part, text)
#define EXPECT_LACKS(text, part) cr_expect(!strstr(text, part), "'%s' in: %s", part, text)
#define ASSERT_STATUS(outcome, wanted)                                                             \
    cr_assert_eq((outcome).status, wanted, "status %d, after: %s", (outcome).status, (outcome).err)
