#pragma once

#include "harness/analysis/figures/figure.h"

#include <stdbool.h>

/* Writes gnuplot's SVG again at a fraction of its size, with no ids, links, styles or scripts, so
 * that many figures can stand in one page. A marker that the scripts gave a value gets a <title>.
 * False if the SVG is cut short. */
bool svg_tidy(struct figure *figure);
