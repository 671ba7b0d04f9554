#include "harness/suite/points/descriptor.h"

#include "harness/core/base/stats.h"
#include "harness/core/base/text.h"

#include <stdio.h>

unsigned variant_count(const struct experiment *experiment)
{
    unsigned count = 0;
    while (count < MAX_VARIANTS && experiment->variants[count].name)
        count++;
    return count;
}

unsigned axis_count(const struct experiment *experiment)
{
    unsigned count = 0;
    while (count < MAX_AXES && experiment->axes[count].name)
        count++;
    return count;
}

unsigned detail_count(const struct experiment *experiment)
{
    unsigned count = 0;
    while (count < MAX_DETAILS && experiment->details[count].name)
        count++;
    return count;
}

unsigned counter_count(const struct experiment *experiment)
{
    unsigned count = 0;
    while (count < MAX_COUNTERS && experiment->counters[count])
        count++;
    return count;
}

struct point point_normalised(const struct experiment *experiment, struct point point)
{
    for (unsigned axis = 0; axis < MAX_AXES; axis++)
        if (!experiment->axes[axis].name ||
            experiment->variants[point.variant].without_axes & ONLY(axis))
            point.keys[axis] = NO_VALUE;
    return point;
}

int point_compare(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    if (a->variant != b->variant)
        return a->variant < b->variant ? -1 : 1;
    for (unsigned axis = 0; axis < MAX_AXES; axis++) {
        const double x = isnan(a->keys[axis]) ? -HUGE_VAL : a->keys[axis];
        const double y = isnan(b->keys[axis]) ? -HUGE_VAL : b->keys[axis];
        if (x != y)
            return x < y ? -1 : 1;
    }
    return 0;
}

struct short_text key_text(const struct axis *axis, double key)
{
    struct short_text text = as_key(key);
    if (axis->unit == UNIT_TEXT && !isnan(key))
        snprintf(text.text, sizeof text.text, "%s", axis->choices[(size_t)key]);
    return text;
}

char *point_text(const struct experiment *experiment, struct point point)
{
    char *text = text_copy(experiment->name);
    if (!text_equal(experiment->variants[point.variant].name, ONLY_VARIANT))
        text_append(&text, " ", "%s", experiment->variants[point.variant].name);
    for (unsigned axis = 0; axis < axis_count(experiment); axis++)
        if (!isnan(point.keys[axis]))
            text_append(&text, " ", "%s=%s", experiment->axes[axis].name,
                        key_text(&experiment->axes[axis], point.keys[axis]).text);
    return text;
}
