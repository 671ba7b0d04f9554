#include "harness/suite/points/intervals.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/random.h"

#include <stdlib.h>

/* They come in mirrored pairs, so that chance cannot leave one side out. A further pair falls
 * within the range of 32 with a chance of 97%. */
enum { DRAWS = 64 };

/* Normal on either side of the value. It stops at the ends, so that a constant which already spans
 * the ends of its points keeps the interval that it has. */
static double draw_from(struct estimate estimate, bool mirrored, struct random *random)
{
    const double radius = sqrt(-2 * log(1 - random_unit(random)));
    const double normal = radius * cos(2 * M_PI * random_unit(random));
    const double end = (normal < 0) != mirrored ? estimate.low : estimate.high;
    return isnan(end) ? estimate.value
                      : estimate.value + fmin(1, fabs(normal) / 1.96) * (end - estimate.value);
}

/* An end that is NAN is unbounded, and stays so. */
static void widen(struct estimate *estimate, double value)
{
    if (value < estimate->low)
        estimate->low = value;
    if (value > estimate->high)
        estimate->high = value;
}

void intervals_widen(const struct point_table *table, const struct card *card,
                     struct constants *constants, size_t first)
{
    struct point_table drawn = *table;
    drawn.rows = allocate(table->row_count, sizeof *drawn.rows);
    drawn.without_model = true;
    for (unsigned draw = 0; draw < DRAWS && first < constants->count; draw++) {
        struct random random = {draw / 2};
        for (size_t i = 0; i < table->row_count; i++) {
            drawn.rows[i] = table->rows[i];
            drawn.rows[i].result.value = draw_from(table->rows[i].result, draw % 2, &random);
        }
        struct constants refitted = {0};
        point_table_fit(&drawn, card, &refitted);
        for (size_t i = first; i < constants->count; i++)
            widen(&constants->items[i].estimate,
                  constants_value(&refitted, constants->items[i].name));
        constants_free(&refitted);
    }
    free(drawn.rows);
}
