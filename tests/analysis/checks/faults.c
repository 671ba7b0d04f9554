#include "tests/analysis/checks/faults.h"

#include "harness/core/base/units.h"
#include "tests/support/recorded.h"

#include <fnmatch.h>

const struct fault faults[] = {
    {"PCIe x8 of x16", "pcie_width", "8", "pinned_*_gb_per_s", 0.5},
    {"PCIe gen 3 of gen 5", "pcie_generation", "3", "pinned_*_gb_per_s", 0.25},
    {"pinned uploads at", .glob = "pinned_*_gb_per_s", 0.25},
    {"DRAM read at 4", .glob = "dram_*_gb_per_s", 0.5},
    {"throttled by heat", "throttled", "power-limit heat", "@(fp|int)*_per_s", 0.8},
    {"wrong or no result at 3 points", "failed_points", "3"},
    {"FP32 at 5", .glob = "@(fp|int)*_per_s", 0.55},
    {"124 SMs of 132", "sm_count", "124", "@(fp|int|l1_read)*_per_s", 124.0 / 132, true},
    {"dram_", .glob = "dram_*_gb_per_s", 0.9, true},
    {"ECC off, not on", "ecc", "false", .needs_peer = true},
    {"power limit 500 W of 700", "power_limit_w", "500", .needs_peer = true},
};

void plant(struct run *run, const struct fault *fault)
{
    if (fault->key)
        run_set_metadata(run, fault->key, fault->value);
    for (size_t row = 0; fault->glob && row < table_rows(&run->summary); row++)
        if (fnmatch(fault->glob, table_text(&run->summary, row, "name"), FNM_EXTMATCH) == 0)
            scale_constant(run, table_text(&run->summary, row, "name"), fault->factor);
}

static void add_constant(struct table *summary, const char *name, const char *unit,
                         enum better better, double value)
{
    const size_t row = table_rows(summary);
    for (size_t i = 0; i < summary->column_count; i++)
        table_add(summary, "");
    set_cell(summary, row, "experiment", "health");
    set_cell(summary, row, "name", name);
    set_cell(summary, row, "unit", unit);
    set_cell(summary, row, "better", better_names[better]);
    set_cell(summary, row, "timer", side_names[SIDE_DEVICE]);
    set_cell(summary, row, "subject", subject_names[SUBJECT_CARD]);
    set_cell(summary, row, "value", as_cell(value).text);
}

void add_health(struct run *run, double mhz, double slowest_sm)
{
    add_constant(&run->summary, "loaded_sm_mhz", "MHz", BETTER_HIGHER, mhz);
    add_constant(&run->summary, "slowest_sm_slowdown", "x", BETTER_LOWER, slowest_sm);
}
