#include "tests/support/counted.h"

#include "harness/core/base/memory.h"

#include <string.h>

static bool has_a_counter(const struct row *row)
{
    for (size_t i = 0; i < MAX_COUNTERS; i++)
        if (isfinite(row->counters[i]))
            return true;
    return false;
}

const struct row *first_uncounted(const struct point_table *table)
{
    for (const struct row *row = table->rows; row < table->rows + table->row_count; row++)
        if (row->counted && row->tried && row->status == STATUS_OK && !has_a_counter(row))
            return row;
    return NULL;
}

bool counters_are_withheld(const char *state)
{
    /* CUPTI's codes, then the messages for a CUPTI that is absent or too old, and for an old card.
     */
    static const char *const causes[] = {
        "INSUFFICIENT_PRIVILEGES", "HARDWARE_BUSY",       "_NOT_SUPPORTED",
        "INVALID_CHIP_NAME",       "built without CUPTI", "set WARPGAUGE_CUPTI_DIR",
        "this CUPTI lacks",        "need a Volta card",
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strstr(state, causes[i]))
            return true;
    return false;
}
