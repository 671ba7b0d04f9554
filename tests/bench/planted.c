#include "tests/bench/planted.h"

#include "bench/experiments.h"
#include "harness/core/base/text.h"
#include "harness/suite/points/intervals.h"
#include "tests/support/fake/fake.h"

size_t planted_l2_bytes = 126 * MIB;
double planted_interval_share = 0.01;

struct estimate fitted_on(const char *name, bool quick, planter *plant, const char *constant)
{
    struct error error;
    const struct experiment *experiment = suite_find(all_experiments(), name, &error);
    struct point_table table =
        point_table_of(experiment, quick ? experiment->quick : experiment->full);
    for (struct row *row = table.rows; row < table.rows + table.row_count; row++) {
        row->result = estimate_scale(
            (struct estimate){1, 1 - planted_interval_share, 1 + planted_interval_share},
            plant(experiment, row));
        row->status = isnan(row->result.value) ? STATUS_FAILED : STATUS_OK;
        row->tried = true;
    }
    struct constants constants = {0};
    struct card card = fake_b200;
    card.l2_bytes = planted_l2_bytes;
    point_table_fit(&table, &card, &constants);
    intervals_widen(&table, &card, &constants, 0);
    struct estimate estimate = NO_ESTIMATE;
    for (size_t i = 0; i < constants.count; i++)
        if (text_equal(constants.items[i].name, constant))
            estimate = constants.items[i].estimate;
    constants_free(&constants);
    point_table_free(&table);
    return estimate;
}

double fitted(const char *name, planter *plant, const char *constant)
{
    return fitted_on(name, false, plant, constant).value;
}

bool is_variant(const struct experiment *experiment, const struct row *row, const char *name)
{
    return text_equal(experiment->variants[row->point.variant].name, name);
}
