#pragma once

/* Just enough of an XML reader for the SVG that gnuplot writes. */

#include <stdbool.h>
#include <stddef.h>

/* A part of a longer text. Print it with "%.*s" and SPAN. */
struct span {
    const char *start;
    size_t length;
};
#define SPAN(span) (int)(span).length, (span).start

struct span span_of(const char *text);
bool span_is(struct span span, const char *text);
/* Takes what comes before the separator off the front of *rest, or all if there is none. */
struct span span_cut(struct span *rest, char separator);

struct svg_tag {
    /* What stands between the previous tag and this one. */
    struct span text_before;
    struct span name, attributes;
    /* Both hold for <name/>. */
    bool opens, closes;
};

/* Moves *at past the next tag. False at the end. */
bool svg_next_tag(const char **at, struct svg_tag *tag);
/* Its start is NULL where the tag has no such attribute. */
struct span svg_attribute(const struct svg_tag *tag, const char *name);
