#pragma once

/* The frame that every page shares. A page is one file that needs no other, and reads without
 * scripts. report_style.h lists the classes that its markup may use. */

#include "harness/core/base/text.h"
#include "harness/core/store/runs.h"

#include <stdio.h>

/* Writes the markup, with each '@' replaced by the next text, escaped. So no text can become
 * markup. */
void html_fill(FILE *page, const char *markup, struct words texts);
#define HTML(page, markup, ...) html_fill(page, markup, WORDS(__VA_ARGS__))

/* Escaped, and with what stands between backquotes as code. */
void html_text_with_code(FILE *page, const char *text);

/* The title is also the page's first heading. */
void html_open_page(FILE *page, const char *title);
/* With rules of CSS that only this page needs. */
void html_open_styled_page(FILE *page, const char *title, const char *own_style);
void html_close_page(FILE *page);

/* What the page comes to, in a sentence. It belongs right under the title. */
void html_answer(FILE *page, const char *sentence);
/* A box with the doubts, each a sentence; or a line that says that there are none. */
void html_doubts(FILE *page, struct words doubts);

/* A link to "#id" leads to the section. */
void html_open_section(FILE *page, const char *id, const char *heading);
void html_close_section(FILE *page);

/* A part that stays folded under its summary until the reader opens it. */
void html_open_details(FILE *page, const char *summary);
void html_close_details(FILE *page);

/* The first column of either names the row. Figures are set to the right, words to the left. */
enum html_table { HTML_FIGURES, HTML_WORDS };

void html_open_table(FILE *page, enum html_table kind, struct words headings);
/* A row of plain texts. For one with markup, write "<tr><td>...<td>..." through HTML(). */
void html_row(FILE *page, struct words cells);
void html_close_table(FILE *page);

/* A link that saves the table as a CSV file of that name. */
void html_csv_link(FILE *page, const struct table *table, const char *file_name, const char *label);
/* Such a link for a table of one of the runs, which names the link and, among several, the file. */
void html_run_csv_link(FILE *page, const struct table *table, const char *stem, struct runs runs,
                       size_t run);
