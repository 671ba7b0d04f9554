#pragma once

/* A run of one experiment, three points and two constants, for tests to spoil. */

#include "tests/support/program.h"

#include <criterion/criterion.h>
#include <string.h>

/* Writes it into a new scratch folder, and gives its path. */
const char *small_run(const char *name);

/* The program ended with that status, and `part` is in its standard error. */
void expect_told(struct outcome_of_program outcome, int status, const char *part);
