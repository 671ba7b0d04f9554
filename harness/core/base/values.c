#include "harness/core/base/values.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct range {
    double first, last, step;
    bool multiplies;
};

void values_add(struct values *values, double value)
{
    values->items = grow(values->items, values->count, sizeof *values->items);
    values->items[values->count++] = value;
}

static bool parse_range(char *text, enum quantity quantity, struct range *range,
                        struct error *error)
{
    const char *first = text_trim(strsep(&text, ":"));
    const char *last = text ? text_trim(strsep(&text, ":")) : first;
    const char *step = text ? text_trim(text) : "1";
    range->multiplies = *step == 'x';
    if (!parse_quantity(first, quantity, &range->first, error) ||
        !parse_quantity(last, quantity, &range->last, error) ||
        !parse_quantity(step + range->multiplies, range->multiplies ? QUANTITY_PLAIN : quantity,
                        &range->step, error))
        return false;
    if (range->last < range->first)
        return fail_as(error, ERROR_USAGE, "the range from %s to %s runs backwards", first, last);
    if (range->multiplies ? range->step <= 1 || range->first <= 0 : range->step <= 0)
        return fail_as(error, ERROR_USAGE, "a step of %s never gets from %s to %s", step, first,
                       last);
    return true;
}

static bool add_range(struct range range, struct values *values, struct error *error)
{
    const double steps = range.multiplies ? log(range.last / range.first) / log(range.step)
                                          : (range.last - range.first) / range.step;
    /* The slack keeps the last value of a range such as 0:1:0.1. */
    const double count = floor(steps + 1e-9) + 1;
    if (count + (double)values->count > VALUES_LIMIT)
        return fail_as(error, ERROR_USAGE, "that is %.15g values, and the limit is %d",
                       count + (double)values->count, VALUES_LIMIT);
    for (size_t i = 0; i < (size_t)count; i++) {
        const double value = range.multiplies ? range.first * pow(range.step, (double)i)
                                              : range.first + range.step * (double)i;
        /* As it will read in a file, so that 0.1 + 0.2 and 0.3 are one point. */
        values_add(values, parse_number(as_key(value).text));
    }
    return true;
}

static const char DIGITS[] = "0123456789";

/* The length of a number such as 16,384 or 1,048,576 that begins here, or 0. */
static size_t grouped_length(const char *text)
{
    const size_t first = strspn(text, DIGITS);
    size_t length = first;
    while (text[length] == ',' && strspn(text + length + 1, DIGITS) == 3)
        length += 4;
    return first >= 1 && first <= 3 && *text != '0' && length > first ? length : 0;
}

char *values_ungrouped(const char *text)
{
    char *plain = text_copy(text), *end = plain;
    for (const char *at = text; *at;) {
        const bool begins_number = at == text || strchr(",:x ", at[-1]);
        const size_t length = begins_number ? grouped_length(at) : 0;
        if (length == 0)
            *end++ = *at++;
        for (const char *last = at + length; at < last; at++)
            if (*at != ',')
                *end++ = *at;
    }
    *end = '\0';
    return plain;
}

/* 16,384 is also a list of two values, but nobody writes 96 as the 096 of 4,096. */
static bool check_thousands(const char *text, struct error *error)
{
    for (const char *at = text; *at; at++) {
        const size_t length = at == text || strchr(",:x ", at[-1]) ? grouped_length(at) : 0;
        if (memmem(at, length, ",0", 2))
            return fail_as(error, ERROR_USAGE,
                           "a comma parts two values, so write '%.*s' with no thousands separator",
                           (int)length, at);
    }
    return true;
}

bool values_parse(const char *text, enum quantity quantity, struct values *values,
                  struct error *error)
{
    char *copy = text_copy(text);
    bool ok = check_thousands(text, error);
    for (char *rest = copy; ok && rest;) {
        struct range range = {0};
        ok = parse_range(strsep(&rest, ","), quantity, &range, error) &&
             add_range(range, values, error);
    }
    free(copy);
    return ok;
}

void values_free(struct values *values)
{
    free(values->items);
    *values = (struct values){0};
}
