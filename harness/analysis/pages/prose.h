#pragma once

/* Small pieces of the page's sentences. The caller frees those that are allocated. */

#include "harness/core/base/text.h"
#include "harness/core/base/units.h"

/* as_measure, with ×, µs and TFLOP/s as the figures have them. */
struct short_text as_prose(double value, const char *unit);
const char *prose_unit(const char *unit);
/* as_duration, with µs, and with a space at which no line breaks. */
struct short_text as_prose_time(double seconds);
/* The sentence, with each time in it written so. */
char *prose_with_times(const char *sentence);
/* "12.5%" for 0.125. */
struct short_text as_prose_share(double share);
/* "1 launch", "2 launches". */
struct short_text as_count(double count, const char *one, const char *several);
char *prose_capital(const char *text);

/* "a, b and c". Past `most` items it ends in "and 3 more". */
char *prose_list(struct words items, size_t most);
/* "1 point", "2 points". */
char *prose_count(size_t count, const char *noun);
/* "25 December 2026, 15:19 UTC", from run.csv's form. Any other text is left as it is. */
char *prose_date(const char *stamp);
/* A column's name with spaces for its underscores. */
char *prose_name(const char *column);
