#pragma once

#include "harness/base/error.h"

#include <stdio.h>

/* Writes the markup, with each '@' replaced by the next text, escaped. So no text can become
 * markup. */
void html_fill(FILE *page, const char *markup, const char *const *texts, size_t count);
#define HTML(page, markup, ...)                                                                    \
    html_fill(page, markup, (const char *const[]){__VA_ARGS__},                                    \
              sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

/* As an image, in which no script can run and no id can clash with another figure's. */
void html_svg_image(FILE *page, const char *svg, const char *alternative_text);
