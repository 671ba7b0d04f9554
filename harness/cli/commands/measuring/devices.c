#include "harness/cli/commands/measuring/commands.h"
#include "harness/core/base/text_table.h"
#include "harness/suite/gpu/gpu.h"

static enum exit_status list_devices(const struct arguments *arguments, struct error *error)
{
    (void)arguments;
    unsigned count = 0;
    if (!gpu_count(&count, error))
        return exit_status_of(false, error);
    struct text_table table = {"rlrrrrl"};
    TEXT_TABLE_ADD(&table, "device", "name", "capability", "SMs", "memory", "peak", "uuid");
    bool ok = true;
    struct card card;
    for (unsigned i = 0; i < count && (ok = gpu_describe(i, &card, error)); i++) {
        text_table_add(&table, "%u", i);
        TEXT_TABLE_ADD(&table, card.name);
        text_table_add(&table, "%u.%u", card.architecture / 10, card.architecture % 10);
        text_table_add(&table, "%u", card.sm_count);
        TEXT_TABLE_ADD(&table, as_size((double)card.memory_bytes).text,
                       as_measure(card_peak_gb_per_s(&card), unit_name(UNIT_GB_PER_S)).text,
                       card.uuid);
    }
    text_table_print(&table, stdout);
    return exit_status_of(ok, error);
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "list this machine's GPUs",
    .run = list_devices,
};
