#pragma once

/* The style of every page. Beside what html.h writes, markup may use:
 *   <small>           a second line in a cell, or a remark
 *   <code>            a name from a program; it may break anywhere
 *   class=better      and worse, missing, failed: a verdict
 *   class=doubt       text that warns
 *   class=remark      a quiet paragraph
 *   class=links       a paragraph of links within the page, which is not printed
 *   class=topic       a quiet line above a heading
 *   class=bar         on a <span> with a width, a bar for a share
 *   class=pair        two children side by side, and one above the other on a phone */
extern const char report_style[];
