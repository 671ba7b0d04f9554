#pragma once

#include "harness/core/base/text.h"
#include "harness/suite/points/descriptor.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_NO_GPU = 3,
    EXIT_WORSE = 4,
    /* Plus the signal's number. */
    EXIT_SIGNAL = 128,
};

enum { MAX_OPTIONS = 40 };

struct option_spec {
    const char *name;
    /* What the value is called in the help; NULL for a flag. */
    const char *value;
    const char *help;
};

struct arguments {
    const struct command *command;
    struct suite suite;
    struct words operands;
    /* How many of the last operands stood after "--". */
    size_t after_dashes;
    /* For each option, every value given; an empty text for each use of a flag. */
    struct words values[MAX_OPTIONS];
};

struct command {
    const char *name, *operands, *summary;
    /* Sentences that follow the summary in the command's help and the man page; may be NULL. */
    const char *description;
    size_t fewest_operands, most_operands;
    struct option_spec options[MAX_OPTIONS];
    /* Fills the error for any status but EXIT_DONE, unless it has said all there is to say. */
    enum exit_status (*run)(const struct arguments *arguments, struct error *error);
    /* Set in place of `run` for a command that this build lacks: what to install to get it. */
    const char *missing;
};

/* The commands of a build, in the order of the help. */
struct commands {
    const struct command *const *items;
    size_t count;
};

/* Chooses the command that the arguments name, and runs it. */
enum exit_status cli_main(int argc, char **argv, struct commands commands, struct suite suite);

/* The last step of a process: checks that its output was written, and prints its error. */
enum exit_status cli_conclude(enum exit_status status, struct error *error);

enum exit_status exit_status_of(bool ok, const struct error *error);
