#pragma once

/* What to look for in a figure's SVG. Each stands once in each such shape. */
#define MARKER " scale("
#define CIRCLE "M0-1A"
#define CROSS "m0-2l"
