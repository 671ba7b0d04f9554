#pragma once

/* Asking `advise`, and reading its answer. Options are separated by spaces, and a later value
 * replaces an earlier one. */

#include "tests/support/program.h"

struct outcome_of_program advise_on(const char *run, const char *options);
/* The keys and values of an answer that must succeed. */
const char *csv_on(const char *run, const char *options);

const char *word_at(const char *csv, const char *key);
double number_at(const char *csv, const char *key);

void expect_word(const char *csv, const char *key, const char *wanted);
/* Within a thousandth. */
void expect_near(const char *csv, const char *key, double wanted);
void expect_between(const char *csv, const char *key, double least, double most);
void expect_says(const char *text, const char *wanted);
void expect_first_line(const char *text, const char *wanted);
void expect_silent_on(const char *text, const char *unwanted);
