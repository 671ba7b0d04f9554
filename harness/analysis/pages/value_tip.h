#pragma once

/* Markup for the end of a page with figures. A browser shows a marker's <title> only to a mouse
 * that rests right on it; this script shows it for the marker nearest to a mouse or a finger. */
extern const char value_tip[];
