/* Most of gnuplot's SVG is groups that are empty or hold one shape. Here the shapes are copied as
 * they are, and neighbours that look alike share one group. */

#include "harness/analysis/figures/svg.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Texts are placed for the widths of Arial. A bare Linux has only the wider DejaVu Sans. */
static const char fonts[] =
    "font-family='Arial,Helvetica,Liberation Sans,Smaller DejaVu,sans-serif'>\n"
    "<style>@font-face{font-family:Smaller DejaVu;src:local('DejaVu Sans');size-adjust:88%}"
    "@font-face{font-family:Smaller DejaVu;font-weight:bold;src:local('DejaVu Sans Bold');"
    "size-adjust:88%}</style>\n";

/* gnuplot links each marker to an id that every figure has. Its #gpPt1 is a cross, and from #gpPt3
 * on these shapes come in pairs of open and filled. */
static const char *const outlines[] = {"M-1-1l2 2m0-2l-2 2",
                                       "M-.9-.9H.9V.9H-.9z",
                                       "M0-1A1 1 0 0 0 0 1A1 1 0 0 0 0-1",
                                       "M0-1.4L1.2.7H-1.2z",
                                       "M0 1.4L1.2-.7H-1.2z",
                                       "M0-1.4L1.4 0 0 1.4-1.4 0z",
                                       "M0-1.2L1.1-.4.7 1H-.7L-1.1-.4z"};

struct writer {
    FILE *out;
    const char *log;
    /* The attributes of the group that is open in the output. */
    char *look;
    /* From gnuplot's latest group for lines, for a text, and for a marker's hypertext. */
    char *pen, *lettering, *hypertext;
};

/* What follows the opening, or NULL. */
static char *after(const char *opening, char *text)
{
    return strncmp(text, opening, strlen(opening)) == 0 ? text + strlen(opening) : NULL;
}

static char *without(const char *part, char *text)
{
    for (char *at = text; (at = strstr(at, part));)
        memmove(at, at + strlen(part), strlen(at + strlen(part)) + 1);
    return text;
}

static void look_like(struct writer *writer, const char *attributes, const char *more)
{
    char *look = text_format("%s%s", attributes, more);
    if (!text_equal(writer->look, look))
        fprintf(writer->out, "</g>\n<g %s>", look);
    free(writer->look);
    writer->look = look;
}

static void print_escaped(FILE *out, const char *text)
{
    for (; *text; text++)
        fprintf(out, strchr("&<>", *text) ? "&#%d;" : "%c", *text);
}

/* gnuplot does not escape a hypertext, so the scripts put only AREA|SERIES|X|Y in it, and |doubted.
 * The log has the line "series SERIES", the heading, and the labels of x and y, parted by tabs. */
static void print_title(const struct writer *writer, char *values)
{
    char *opening = text_format("\nseries %s\t", strsep(&values, "|"));
    const char *line = strstr(writer->log, opening);
    line = line ? line + strlen(opening) : "";
    char *copy = text_format("%.*s", (int)strcspn(line, "\n"), line), *labels = copy;
    fputs("<title>", writer->out);
    print_escaped(writer->out, strsep(&labels, "\t"));
    while (values) {
        const char *value = strsep(&values, "|");
        char *label = labels ? strsep(&labels, "\t") : NULL;
        /* A size reads as on its axis and in the table. */
        const bool is_size = label && strstr(label, " (bytes)");
        fputc('\n', writer->out);
        if (label && *label) {
            print_escaped(writer->out, without(" (bytes)", label));
            fputs(": ", writer->out);
        }
        print_escaped(writer->out, is_size ? as_size(strtod(value, NULL)).text : value);
    }
    fputs("</title>", writer->out);
    free(copy);
    free(opening);
}

/* The title is the marker's own or, if AREA is an outline, that of the marker's bar. */
static void end_marker(struct writer *writer, char *hypertext)
{
    const char *area = hypertext ? strsep(&hypertext, "|") : "";
    if (*area) {
        fputs("</path>", writer->out);
        look_like(writer, "pointer-events='all'", "");
        fprintf(writer->out, "<path class='area' d='%s'>", area);
    }
    if (hypertext)
        print_title(writer, hypertext);
    fputs("</path>", writer->out);
}

/* Such as: 6' transform='translate(48.73,139.46) scale(1.69)' color='rgb(  0, 114, 178)'/ */
static void write_marker(struct writer *writer, char *use)
{
    const size_t type = strtoul(use, &use, 10), shape = (type - 1) / 2;
    char *colour = strstr(use, " color=");
    if (shape >= COUNT_OF(outlines) || !colour)
        return;
    *colour = '\0';
    /* The marker under a cross has the title. */
    look_like(writer, without("/", colour + 1),
              type == 1  ? " stroke='currentColor' stroke-width='.18' pointer-events='none'"
              : type % 2 ? " stroke='currentColor' stroke-width='.28' pointer-events='all'"
                         : " fill='currentColor'");
    fprintf(writer->out, "<path d='%s%s>", outlines[shape], use);
    end_marker(writer, strsep(&writer->hypertext, "'"));
    writer->hypertext = NULL;
}

/* gnuplot has escaped the text. Its group begins with its place. */
static void write_text(struct writer *writer, const char *text)
{
    const int place = (int)strcspn(writer->lettering, "\"");
    look_like(writer, writer->lettering + place + strspn(writer->lettering + place, "\" "), "");
    fprintf(writer->out, "<text transform='%.*s'>%s</text>", place, writer->lettering, text);
}

static void write_tag(struct writer *writer, char *tag, const char *text)
{
    char *rest;
    if (after("svg", tag)) {
        text_flatten(tag);
        fprintf(writer->out,
                "<%s fill='none' %s<g><rect width='100%%' height='100%%' fill='#fff'/>", tag,
                fonts);
    } else if ((rest = after("g fill=\"none\" ", tag))) {
        writer->pen = without(" stroke-linecap=\"butt\" stroke-linejoin=\"miter\"", rest);
    } else if ((rest = after("g transform=\"", tag))) {
        writer->lettering = without(" stroke=\"none\"", without(" font-family=\"Arial\"", rest));
    } else if ((rest = after("g onmousemove=\"gnuplot_svg.showHypertext(evt,'", tag))) {
        writer->hypertext = rest;
    } else if ((rest = after("use xlink:href='#gpPt", tag))) {
        write_marker(writer, rest);
    } else if (after("text", tag) && *text && writer->lettering) {
        write_text(writer, text);
    } else if ((after("path", tag) || after("polygon", tag)) && writer->pen) {
        look_like(writer, after("path", tag) ? writer->pen : "stroke='none'", "");
        fprintf(writer->out, "<%s>", without("\t", tag));
    }
}

bool svg_tidy(struct figure *figure)
{
    char *original = figure->bytes;
    struct writer writer = {.out = must_have(open_memstream(&figure->bytes, &figure->size)),
                            .log = figure->log,
                            .look = text_copy("")};
    bool whole = false, in_definitions = false;
    for (char *rest = original, *text; (text = strsep(&rest, "<"));) {
        char *tag = strsep(&text, ">");
        in_definitions = text_equal(tag, "defs") || (in_definitions && !text_equal(tag, "/defs"));
        whole = text_equal(tag, "/svg");
        if (text && !in_definitions)
            write_tag(&writer, tag, text);
    }
    fputs("</g></svg>\n", writer.out);
    free(writer.look);
    free(original);
    return fclose(writer.out) == 0 && whole;
}
