#include "harness/analysis/pages/html.h"

#include "harness/analysis/pages/report_style.h"
#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/version.h"
#include "harness/core/store/csv_write.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void print_escaped(FILE *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(page, "&#%d;", *text);
        else
            fputc(iscntrl((unsigned char)*text) ? ' ' : *text, page);
    }
}

void html_fill(FILE *page, const char *markup, struct words texts)
{
    for (size_t used = 0; *markup; markup++) {
        if (*markup == '@' && used < texts.count)
            print_escaped(page, texts.items[used++]);
        else
            fputc(*markup, page);
    }
}

void html_text_with_code(FILE *page, const char *text)
{
    char *copy = text_copy(text);
    bool is_code = false;
    for (char *rest = copy, *part; (part = strsep(&rest, "`")); is_code = !is_code)
        HTML(page, is_code ? "<code>@</code>" : "@", part);
    free(copy);
}

void html_open_page(FILE *page, const char *title)
{
    html_open_styled_page(page, title, "");
}

void html_open_styled_page(FILE *page, const char *title, const char *own_style)
{
    /* The policy makes a browser refuse anything from outside the file. */
    HTML(page,
         "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n"
         "<meta http-equiv=Content-Security-Policy "
         "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src "
         "'unsafe-inline'\">\n"
         "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
         "<title>warpgauge: @</title>\n",
         title);
    fprintf(page, "<style>\n%s%s</style></head><body>\n", report_style, own_style);
    HTML(page, "<h1 id=top>@</h1>\n", title);
}

void html_close_page(FILE *page)
{
    HTML(page, "<footer>" SIGNATURE " @.</footer>\n</body></html>\n", program_version);
}

void html_answer(FILE *page, const char *sentence)
{
    HTML(page, "<p class=answer>@</p>\n", sentence);
}

void html_doubts(FILE *page, struct words doubts)
{
    if (doubts.count == 0) {
        fputs("<p class=no-doubts>No doubts.</p>\n", page);
        return;
    }
    fputs("<div class=doubts><b>Doubts</b><ul>\n", page);
    for (size_t i = 0; i < doubts.count; i++)
        HTML(page, "<li>@\n", doubts.items[i]);
    fputs("</ul></div>\n", page);
}

void html_open_section(FILE *page, const char *id, const char *heading)
{
    HTML(page, "<section id=\"@\"><h2>@</h2>\n", id, heading);
}

void html_close_section(FILE *page)
{
    fputs("</section>\n", page);
}

void html_open_details(FILE *page, const char *summary)
{
    HTML(page, "<details><summary>@</summary>\n", summary);
}

void html_close_details(FILE *page)
{
    fputs("</details>\n", page);
}

static void print_cells(FILE *page, const char *markup, struct words cells)
{
    fputs("<tr>", page);
    for (size_t i = 0; i < cells.count; i++)
        HTML(page, markup, cells.items[i]);
    fputc('\n', page);
}

void html_open_table(FILE *page, enum html_table kind, struct words headings)
{
    HTML(page, "<div class=wide><table class=@><thead>", kind == HTML_WORDS ? "words" : "figures");
    print_cells(page, "<th>@", headings);
    fputs("<tbody>", page);
}

void html_row(FILE *page, struct words cells)
{
    print_cells(page, "<td>@", cells);
}

void html_close_table(FILE *page)
{
    fputs("</table></div>\n", page);
}

/* For a data: address inside double quotes. */
static void print_percent_encoded(FILE *page, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("%#\"&<>", *at))
            fprintf(page, "%%%02X", *at);
        else
            fputc(*at, page);
    }
}

void html_csv_link(FILE *page, const struct table *table, const char *file_name, const char *label)
{
    char *csv = NULL;
    size_t size = 0;
    FILE *stream = must_have(open_memstream(&csv, &size));
    csv_print(table, stream);
    fclose(stream);
    HTML(page, "<a class=save download=\"@\" href=\"data:text/csv;charset=utf-8,", file_name);
    print_percent_encoded(page, csv);
    HTML(page, "\">@</a>\n", label);
    free(csv);
}

void html_run_csv_link(FILE *page, const struct table *table, const char *stem, struct runs runs,
                       size_t run)
{
    /* The number keeps apart two names that have one slug. */
    char *slug = text_slug(runs.items[run].name);
    char *file = runs.count > 1 ? text_format("%s-%zu-%.40s.csv", stem, run + 1, slug)
                                : text_format("%s.csv", stem);
    html_csv_link(page, table, file, runs.items[run].name);
    free(file);
    free(slug);
}
