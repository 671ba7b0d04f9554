#include "harness/suite/points/axis.h"

#include "harness/core/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static enum quantity quantity_of(const struct axis *axis)
{
    return axis->unit == UNIT_BYTES ? QUANTITY_SIZE : QUANTITY_PLAIN;
}

static struct short_text limit_text(const struct axis *axis, double value)
{
    return axis->unit == UNIT_BYTES ? as_size(value) : as_key(value);
}

char *axis_limits(const struct axis *axis)
{
    if (axis->allowed)
        return text_copy(axis->allowed);
    char *text = NULL;
    for (size_t i = 0; i < MAX_CHOICES && axis->choices[i]; i++)
        text_append(&text, ", ", "%s", axis->choices[i]);
    if (text || isinf(axis->max))
        return text ? text : text_copy(axis->unit == UNIT_BYTES ? "any size" : "any number");
    text =
        text_format("%s to %s", limit_text(axis, axis->min).text, limit_text(axis, axis->max).text);
    if (axis->step > 0)
        text_append(&text, " ", "in steps of %s", limit_text(axis, axis->step).text);
    return text;
}

static bool refuse(const struct axis *axis, const char *value, struct error *error)
{
    char *limits = axis_limits(axis);
    fail_as(error, ERROR_USAGE, "%s cannot be '%s'; it takes %s", axis->name, value, limits);
    free(limits);
    return false;
}

static bool parse_choices(const struct axis *axis, const char *text, struct values *values,
                          struct error *error)
{
    char *copy = text_copy(text);
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        const char *word = text_trim(strsep(&rest, ","));
        size_t index = 0;
        while (index < MAX_CHOICES && axis->choices[index] &&
               !text_equal(axis->choices[index], word))
            index++;
        ok = (index < MAX_CHOICES && axis->choices[index]) || refuse(axis, word, error);
        values_add(values, (double)index);
    }
    free(copy);
    return ok;
}

static bool allows(const struct axis *axis, struct values listed, double value)
{
    for (size_t i = 0; i < listed.count; i++)
        if (listed.items[i] == value)
            return true;
    return !axis->allowed && value >= axis->min && value <= axis->max &&
           (axis->step == 0 || fmod(value, axis->step) == 0);
}

bool axis_parse(const struct axis *axis, const char *text, struct values *values,
                struct error *error)
{
    if (axis->unit == UNIT_TEXT)
        return parse_choices(axis, text, values, error);
    struct values listed = {0};
    bool ok = values_parse(text, quantity_of(axis), values, error) &&
              (!axis->allowed || values_parse(axis->allowed, quantity_of(axis), &listed, error));
    for (size_t i = 0; ok && i < values->count; i++)
        ok = allows(axis, listed, values->items[i]) ||
             refuse(axis, as_key(values->items[i]).text, error);
    values_free(&listed);
    return ok;
}
