#pragma once

#include "harness/cli/arguments/command.h"

/* `argv` starts at the command's name. */
bool arguments_parse(int argc, char **argv, struct arguments *arguments, bool *wants_help,
                     struct error *error);
void arguments_free(struct arguments *arguments);

struct words option_values(const struct arguments *arguments, const char *name);
bool option_given(const struct arguments *arguments, const char *name);
/* The last value given. */
const char *option_text(const struct arguments *arguments, const char *name, const char *otherwise);

struct bounds {
    double least, most;
    bool whole;
    /* Such as "above 0 and at most 1". */
    const char *in_words;
};

/* These two leave *value alone where the option was not given. */
bool option_number(const struct arguments *arguments, const char *name, enum quantity quantity,
                   struct bounds bounds, double *value, struct error *error);
/* The choices are those of the option's value in the help, such as "svg|png|pdf". */
bool option_choice(const struct arguments *arguments, const char *name, unsigned *value,
                   struct error *error);
bool options_exclude(const struct arguments *arguments, const char *one, const char *other,
                     struct error *error);
