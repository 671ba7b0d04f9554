#pragma once

#include <stdbool.h>
#include <stdio.h>

/* The section "#terms", which defines the page's few terms, and the verdicts if runs are compared.
 */
void glossary_print(FILE *page, bool with_verdicts);
