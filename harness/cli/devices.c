#include "harness/base/grid.h"
#include "harness/cli/command.h"
#include "harness/gpu/gpu.h"

static enum exit_status list_devices(const struct arguments *arguments, struct error *error)
{
    (void)arguments;
    unsigned count = 0;
    if (!gpu_count(&count, error))
        return exit_status_of(false, error);
    struct grid grid = {"rlrrrrl"};
    GRID_ADD(&grid, "device", "name", "capability", "SMs", "memory", "peak", "uuid");
    bool ok = true;
    struct card card;
    for (unsigned i = 0; i < count && (ok = gpu_describe(i, &card, error)); i++) {
        grid_add(&grid, "%u", i);
        GRID_ADD(&grid, card.name);
        grid_add(&grid, "%u.%u", card.architecture / 10, card.architecture % 10);
        grid_add(&grid, "%u", card.sm_count);
        GRID_ADD(&grid, as_size((double)card.memory_bytes).text,
                 as_measure(card_peak_gb_per_s(&card), unit_name(UNIT_GB_PER_S)).text, card.uuid);
    }
    grid_print(&grid, stdout);
    return exit_status_of(ok, error);
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "list this machine's GPUs",
    .run = list_devices,
};
