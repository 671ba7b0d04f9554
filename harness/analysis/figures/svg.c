#include "harness/analysis/figures/svg.h"

#include "harness/analysis/figures/svg_tags.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum property {
    COLOR,
    FILL,
    STROKE,
    STROKE_WIDTH,
    DASHES,
    OPACITY,
    FILL_OPACITY,
    FONT_SIZE,
    FONT_WEIGHT,
    TEXT_ANCHOR,
    TRANSFORM,
    /* Holds gnuplot's hypertext, which the scripts set to SERIES|X|Y, or SERIES|X|Y|doubted. */
    HOVER,
    PROPERTY_COUNT,
};

static const char *const property_names[PROPERTY_COUNT] = {
    "color",        "fill",      "stroke",      "stroke-width", "stroke-dasharray", "opacity",
    "fill-opacity", "font-size", "font-weight", "text-anchor",  "transform",        "onmousemove"};

/* What an element has, of its own or from the groups round it. */
struct style {
    struct span of[PROPERTY_COUNT];
};

enum { DEEPEST = 16 };

struct writer {
    FILE *out;
    /* The attributes of the open group, which neighbours that look alike share. */
    char *group;
    const char *log;
};

static struct style inherited(struct style style, const struct svg_tag *tag)
{
    for (size_t i = 0; i < PROPERTY_COUNT; i++) {
        const struct span own = svg_attribute(tag, property_names[i]);
        if (own.start)
            style.of[i] = own;
    }
    return style;
}

/* The first few numbers in a text such as "translate(1.5,2) scale(3)"; 0 for those it lacks. */
struct numbers {
    double at[3];
};

static struct numbers numbers_in(struct span text)
{
    struct numbers numbers = {0};
    size_t count = 0;
    for (size_t i = 0; i < text.length && count < COUNT_OF(numbers.at); i++) {
        if (strchr("-0123456789", text.start[i])) {
            char *end;
            numbers.at[count++] = strtod(text.start + i, &end);
            i = (size_t)(end - text.start);
        }
    }
    return numbers;
}

static double tenths(double pixels)
{
    return round(pixels * 10) / 10 + 0.0;
}

static void add_paint(char **group, const char *name, const struct style *style, enum property from)
{
    const struct span paint =
        span_is(style->of[from], "currentColor") ? style->of[COLOR] : style->of[from];
    const struct numbers rgb = numbers_in(paint);
    if (paint.length > 0 && memchr(paint.start, '(', paint.length))
        text_append(group, " ", "%s='#%02x%02x%02x'", name, (unsigned)rgb.at[0],
                    (unsigned)rgb.at[1], (unsigned)rgb.at[2]);
    else if (paint.length > 0)
        text_append(group, " ", "%s='%.*s'", name, SPAN(paint));
}

static void add_as_it_is(char **group, const struct style *style, enum property property)
{
    if (style->of[property].start)
        text_append(group, " ", "%s='%.*s'", property_names[property], SPAN(style->of[property]));
}

/* Takes over the text. NULL only closes the open group. */
static void enter_group(struct writer *writer, char *group)
{
    if (!writer->group || !group || !text_equal(writer->group, group)) {
        if (writer->group)
            fputs("</g>\n", writer->out);
        if (group)
            fprintf(writer->out, "<g %s>", group);
    }
    free(writer->group);
    writer->group = group;
}

static void print_outline(FILE *out, struct span outline)
{
    for (size_t i = 0; i < outline.length; i++) {
        const char *at = outline.start + i;
        if (strchr("-0123456789", *at)) {
            char *end;
            fprintf(out, "%g", tenths(strtod(at, &end)));
            i += (size_t)(end - at) - (end > at);
        } else if (!strchr(" \t\r\n", *at)) {
            fputc(*at, out);
        } else if (strchr("-0123456789", at[1])) {
            fputc(' ', out);
        }
    }
}

static void write_line(struct writer *writer, const struct svg_tag *tag, const struct style *style)
{
    char *group = NULL;
    add_paint(&group, "stroke", style, STROKE);
    add_as_it_is(&group, style, STROKE_WIDTH);
    add_as_it_is(&group, style, DASHES);
    add_as_it_is(&group, style, OPACITY);
    enter_group(writer, group);
    fputs("<path d='", writer->out);
    print_outline(writer->out, svg_attribute(tag, "d"));
    fputs("'/>", writer->out);
}

static void write_area(struct writer *writer, const struct svg_tag *tag, const struct style *style)
{
    char *group = NULL;
    add_paint(&group, "fill", style, FILL);
    add_as_it_is(&group, style, FILL_OPACITY);
    enter_group(writer, group);
    fputs("<polygon points='", writer->out);
    print_outline(writer->out, svg_attribute(tag, "points"));
    fputs("'/>", writer->out);
}

/* gnuplot has escaped the text. */
static void write_text(struct writer *writer, struct span text, const struct style *style)
{
    char *group = NULL;
    add_paint(&group, "fill", style, FILL);
    add_as_it_is(&group, style, FONT_SIZE);
    add_as_it_is(&group, style, FONT_WEIGHT);
    add_as_it_is(&group, style, TEXT_ANCHOR);
    enter_group(writer, group);
    const struct numbers place = numbers_in(style->of[TRANSFORM]);
    const double x = tenths(place.at[0]), y = tenths(place.at[1]), degrees = place.at[2];
    if (degrees != 0)
        fprintf(writer->out, "<text transform='translate(%g,%g)rotate(%g)'>", x, y, degrees);
    else
        fprintf(writer->out, "<text x='%g' y='%g'>", x, y);
    fprintf(writer->out, "%.*s</text>", SPAN(text));
}

static void print_escaped(FILE *out, struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (strchr("&<>", text.start[i]))
            fprintf(out, "&#%d;", text.start[i]);
        else
            fputc(text.start[i], out);
    }
}

/* A label that ends in the mark is that of a size, which reads as on the axis and in the table. */
static void print_value(FILE *out, struct span label, struct span value)
{
    static const char size_mark[] = " (bytes)";
    const size_t mark_length = strlen(size_mark);
    const bool is_size =
        label.length > mark_length &&
        span_is((struct span){label.start + label.length - mark_length, mark_length}, size_mark);
    fputc('\n', out);
    print_escaped(out, (struct span){label.start, label.length - (is_size ? mark_length : 0)});
    fputs(label.length > 0 ? ": " : "", out);
    if (is_size)
        fputs(as_size(strtod(value.start, NULL)).text, out);
    else
        print_escaped(out, value);
}

/* The texts stay out of the hypertext, which gnuplot does not escape. They are in the log, as
 * "series NUMBER", the heading, and the labels of x and y, with tabs between them. */
static void print_title(const struct writer *writer, struct span hover)
{
    span_cut(&hover, '\'');
    struct span values = span_cut(&hover, '\'');
    const struct span number = span_cut(&values, '|');
    char *opening = text_format("\nseries %.*s\t", SPAN(number));
    const char *found = strstr(writer->log, opening);
    if (found) {
        found += strlen(opening);
        struct span texts = {found, strcspn(found, "\n")};
        fputs("<title>", writer->out);
        print_escaped(writer->out, span_cut(&texts, '\t'));
        while (values.length > 0) {
            const struct span label = span_cut(&texts, '\t');
            print_value(writer->out, label, span_cut(&values, '|'));
        }
        fputs("</title>", writer->out);
    }
    free(opening);
}

/* gnuplot's point types from 4 on, in pairs of open and filled. A circle has no corners. */
static const struct shape {
    size_t corners;
    double radius, first_degrees;
} shapes[] = {{4, 1.3, 45}, {0, 1, 0}, {3, 1.4, -90}, {3, 1.4, 90}, {4, 1.35, 0}, {5, 1.2, -90}};

static void write_cross(struct writer *writer, const struct style *style, double x, double y,
                        double size)
{
    char *group = NULL;
    add_paint(&group, "stroke", style, COLOR);
    /* The marker under it has the title. */
    text_append(&group, " ", "stroke-width='.6' pointer-events='none'");
    enter_group(writer, group);
    const double side = tenths(2 * size);
    fprintf(writer->out, "<path d='M%g,%gl%g,%gm0,-%gl-%g,%g'/>", tenths(x - size),
            tenths(y - size), side, side, side, side, side);
}

static void write_marker(struct writer *writer, const struct svg_tag *tag,
                         const struct style *style)
{
    const struct numbers place = numbers_in(style->of[TRANSFORM]);
    const double x = place.at[0], y = place.at[1], size = place.at[2];
    /* Point type 4 is #gpPt3. */
    const double type = numbers_in(svg_attribute(tag, "xlink:href")).at[0] - 3;
    if (size > 0 && span_is(svg_attribute(tag, "xlink:href"), "#gpPt1"))
        write_cross(writer, style, x, y, size);
    if (size <= 0 || type < 0 || (size_t)type / 2 >= COUNT_OF(shapes))
        return;
    const struct shape shape = shapes[(size_t)type / 2];
    const bool is_open = (size_t)type % 2 == 0;
    char *group = NULL;
    add_paint(&group, is_open ? "stroke" : "fill", style, COLOR);
    if (is_open)
        text_append(&group, " ", "stroke-width='.7' pointer-events='all'");
    add_as_it_is(&group, style, OPACITY);
    enter_group(writer, group);
    if (shape.corners == 0)
        fprintf(writer->out, "<circle cx='%g' cy='%g' r='%g", tenths(x), tenths(y), tenths(size));
    else
        fputs("<polygon points='", writer->out);
    for (size_t i = 0; i < shape.corners; i++) {
        const double angle =
            (shape.first_degrees + 360.0 * (double)i / (double)shape.corners) * M_PI / 180;
        fprintf(writer->out, "%s%g,%g", i ? " " : "", tenths(x + size * shape.radius * cos(angle)),
                tenths(y + size * shape.radius * sin(angle)));
    }
    if (style->of[HOVER].start) {
        fputs("'>", writer->out);
        print_title(writer, style->of[HOVER]);
        fputs(shape.corners ? "</polygon>" : "</circle>", writer->out);
    } else {
        fputs("'/>", writer->out);
    }
}

static void write_opening(FILE *out, const struct svg_tag *tag)
{
    const struct span width = svg_attribute(tag, "width"), height = svg_attribute(tag, "height");
    fprintf(
        out,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%.*s' height='%.*s' "
        "viewBox='0 0 %.*s %.*s' fill='none' "
        "font-family='Arial,Helvetica,Liberation Sans,Smaller DejaVu,sans-serif'>\n"
        /* Texts are placed for the widths of Arial. A bare Linux has only this wider font. */
        "<style>@font-face{font-family:Smaller DejaVu;src:local('DejaVu Sans');size-adjust:88%%}"
        "@font-face{font-family:Smaller DejaVu;font-weight:bold;src:local('DejaVu Sans Bold');"
        "size-adjust:88%%}</style>\n"
        "<rect width='100%%' height='100%%' fill='#fff'/>\n",
        SPAN(width), SPAN(height), SPAN(width), SPAN(height));
}

static bool rewrite(struct writer *writer, const char *at)
{
    struct style styles[DEEPEST] = {0};
    size_t depth = 0;
    bool in_definitions = false;
    for (struct svg_tag tag; depth + 1 < DEEPEST && svg_next_tag(&at, &tag);) {
        const struct style style = inherited(styles[depth], &tag);
        if (span_is(tag.name, "defs"))
            in_definitions = !tag.closes;
        if (span_is(tag.name, "svg") && tag.closes)
            return true;
        if (in_definitions)
            continue;
        if (span_is(tag.name, "svg"))
            write_opening(writer->out, &tag);
        else if (span_is(tag.name, "g") && !tag.closes)
            styles[++depth] = style;
        else if (span_is(tag.name, "g") && !tag.opens && depth > 0)
            depth--;
        else if (span_is(tag.name, "path") && tag.opens)
            write_line(writer, &tag, &style);
        else if (span_is(tag.name, "polygon") && tag.opens)
            write_area(writer, &tag, &style);
        else if (span_is(tag.name, "use") && tag.opens)
            write_marker(writer, &tag, &style);
        else if (span_is(tag.name, "text") && tag.closes && tag.text_before.length > 0)
            write_text(writer, tag.text_before, &style);
    }
    return false;
}

bool svg_tidy(struct figure *figure)
{
    char *original = figure->bytes;
    struct writer writer = {.out = must_have(open_memstream(&figure->bytes, &figure->size)),
                            .log = figure->log};
    const bool whole = rewrite(&writer, original);
    enter_group(&writer, NULL);
    fputs("</svg>\n", writer.out);
    const bool written = fclose(writer.out) == 0;
    free(original);
    return whole && written;
}
