#pragma once

/* The descriptor of a user's experiment, which grows as its body declares things. */

#include "harness/core/base/text.h"
#include "harness/suite/points/descriptor.h"

enum { MOST_OUTLINES = 64, OUTLINE_TEXT_BYTES = 8192 };

enum outline_result {
    RESULT_TIME,
    RESULT_TIME_EACH,
    RESULT_CYCLES,
    RESULT_CYCLES_EACH,
    RESULT_BYTES,
    RESULT_FLOPS
};

/* It holds its own texts, so that one process can fill it for another. */
struct outline {
    /* First, so that a trial's experiment is its outline. */
    struct experiment experiment;
    struct counter counters[MAX_COUNTERS];
    /* The variants, as the body lists them. Their axis is empty if it lists none. */
    struct axis variants;
    const char *variant_words;
    bool has_result;
    /* The points are planned, so no axis can be added. */
    bool is_planned;
    char texts[OUTLINE_TEXT_BYTES];
    size_t text_bytes;
};

/* Those of one file. */
struct outlines {
    /* The program's own experiments, whose names are taken. */
    struct suite built_in;
    struct outline items[MOST_OUTLINES];
    size_t count;
};

bool outlines_add(struct outlines *outlines, const char *name, const char *file,
                  struct error *error);

/* These add what is new, and give the place of what they were given. For the variants, that is
 * MAX_AXES. */
bool outline_axis(struct outline *outline, const char *name, const char *values, bool of_words,
                  unsigned *place, struct error *error);
bool outline_constant(const struct outlines *outlines, struct outline *outline, const char *name,
                      unsigned *place, struct error *error);

bool outline_word(const struct outline *outline, const char *axis, const char *word, size_t *place,
                  struct error *error);
bool outline_counter(struct outline *outline, const char *metric, struct error *error);
bool outline_question(struct outline *outline, const char *text, struct error *error);
bool outline_result(struct outline *outline, enum outline_result result, struct error *error);
