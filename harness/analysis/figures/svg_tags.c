#include "harness/analysis/figures/svg_tags.h"

#include <string.h>

#define BLANKS " \t\r\n"

struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

bool span_is(struct span span, const char *text)
{
    return span.start && span.length == strlen(text) && memcmp(span.start, text, span.length) == 0;
}

struct span span_cut(struct span *rest, char separator)
{
    const char *found = memchr(rest->start, separator, rest->length);
    const struct span head = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    const size_t taken = head.length + (found != NULL);
    *rest = (struct span){rest->start + taken, rest->length - taken};
    return head;
}

bool svg_next_tag(const char **at, struct svg_tag *tag)
{
    const char *open = strchr(*at, '<'), *close = open ? strchr(open, '>') : NULL;
    if (!close)
        return false;
    const bool is_end = open[1] == '/';
    const char *name = open + 1 + is_end, *after_name = name + strcspn(name, BLANKS "/>");
    *tag = (struct svg_tag){.text_before = {*at, (size_t)(open - *at)},
                            .name = {name, (size_t)(after_name - name)},
                            .attributes = {after_name, (size_t)(close - after_name)},
                            .opens = !is_end,
                            .closes = is_end || close[-1] == '/' || close[-1] == '?'};
    *at = close + 1;
    return true;
}

struct span svg_attribute(const struct svg_tag *tag, const char *name)
{
    const char *at = tag->attributes.start, *const end = at + tag->attributes.length;
    while (at < end) {
        at += strspn(at, BLANKS);
        const struct span key = {at, strcspn(at, BLANKS "=>")};
        const char *quote = at + strcspn(at, "'\">");
        const char *closing =
            quote < end ? memchr(quote + 1, *quote, (size_t)(end - quote - 1)) : NULL;
        if (!closing)
            break;
        if (span_is(key, name))
            return (struct span){quote + 1, (size_t)(closing - quote - 1)};
        at = closing + 1;
    }
    return (struct span){0};
}
