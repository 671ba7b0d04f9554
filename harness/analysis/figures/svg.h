#pragma once

#include "harness/analysis/figures/figure.h"

#include <stdbool.h>

/* Keeps only what gnuplot's SVG draws, with no ids, links or scripts, so that many figures can
 * stand in one page. A marker that the scripts gave a value gets a <title>, or its bar does, as an
 * unseen shape of the class `area`. False if the SVG is cut short. */
bool svg_tidy(struct figure *figure);
