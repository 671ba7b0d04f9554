/* The table of where the time would go. */

#include "harness/analysis/advise/advice_text.h"

#include "harness/core/base/text_table.h"

#include <stdlib.h>

static void add_row(struct text_table *table, const char *name, double seconds, char *arithmetic)
{
    TEXT_TABLE_ADD(table, name, isnan(seconds) ? "" : as_duration(seconds).text, "", arithmetic);
    free(arithmetic);
}

static void add_share(struct text_table *table, const char *name, double seconds, double total_s,
                      char *arithmetic)
{
    text_table_add(table, "%s", name);
    text_table_add(table, "%s", as_duration(seconds).text);
    text_table_add(table, "%.0f%%", 100 * seconds / total_s);
    text_table_add(table, "%s", arithmetic);
    free(arithmetic);
}

/* `cause` says what a penalty is for. */
static void add_term(struct text_table *table, const char *name, struct term term, const char *unit,
                     const char *cause)
{
    if (term.amount == 0)
        return;
    char *text = text_format("%s / %s/s", as_decimal(term.amount, unit).text,
                             as_decimal(term.per_second, unit).text);
    if (term.penalty != 1)
        text_append(&text, " ", "x %s for the %s", as_rounded(term.penalty).text, cause);
    text_append(&text, " ", "= %s", as_duration(term.seconds).text);
    add_row(table, name, NO_VALUE, text);
}

static char *times(double count, double seconds, const char *what)
{
    return text_format("%s x %s%s", as_rounded(count).text, as_duration(seconds).text, what);
}

static void add_work(struct text_table *table, const struct work_cost *work)
{
    add_term(table, "  arithmetic", work->arithmetic, "FLOP", "");
    add_term(table, "  lookups", work->lookups, "OP", "");
    if (work->fork_s > 0)
        add_row(table, "  threads", NO_VALUE,
                text_format("%s to start and join", as_duration(work->fork_s).text));
    add_term(table, "  memory", work->memory, "B", "stride");
}

static void add_penalty(struct text_table *table, double penalty, const char *what)
{
    if (penalty > 1)
        add_row(table, "", NO_VALUE,
                text_format("with %s times the %s", as_rounded(penalty).text, what));
}

/* The user's own count against its type's ceiling, with all that is lost as one named share. */
static void add_flop(struct text_table *table, const char *name, const struct workload *workload,
                     const struct kernel_cost *kernel)
{
    const char *unit = number_type_is_integer(workload->type) ? "OP" : "FLOP";
    const double flop = workload_total(workload, workload->flop_per_item),
                 seconds = kernel->load.seconds[kernel->pipeline];
    add_row(table, name, NO_VALUE,
            text_format("%s / %s/s / %s efficiency = %s", as_decimal(flop, unit).text,
                        as_decimal(kernel->ceiling_flop_per_s, unit).text,
                        as_measure(100 * flop / kernel->ceiling_flop_per_s / seconds, "%").text,
                        as_duration(seconds).text));
}

static void add_resources(struct text_table *table, const struct workload *workload,
                          const struct kernel_cost *kernel)
{
    static const char *const units[RESOURCE_COUNT] = {
        [RESOURCE_DRAM] = "B",
        [RESOURCE_L2] = "B",
        [RESOURCE_L1] = "B",
    };
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        const double work = kernel->demand.work[resource];
        const bool has_flop = resource == kernel->pipeline && work > 0,
                   halves = has_flop && workload_has_plain_halves(workload);
        char *name = text_format("  %s", halves ? "fp16" : resource_name(resource));
        if (has_flop)
            add_flop(table, name, workload, kernel);
        else
            add_term(table, name, term_of(work, work / kernel->load.seconds[resource], 1),
                     units[resource] ? units[resource] : "OP", "");
        free(name);
    }
    if (kernel->demand.work[RESOURCE_L2] + kernel->demand.work[RESOURCE_L1] > 0)
        add_row(table, "", NO_VALUE, text_copy("bytes include what an ordinary kernel wastes"));
    if (kernel->waiting_s > 0)
        add_row(table, "  waiting", NO_VALUE,
                text_format("%s with nothing else to run", as_duration(kernel->waiting_s).text));
    if (kernel->ramp_s > 0)
        add_row(
            table, "  ramp", NO_VALUE,
            text_format("%s more, to fill and drain the card", as_duration(kernel->ramp_s).text));
    add_penalty(table, kernel->branch_penalty, "arithmetic, for the branches");
    add_penalty(table, kernel->stride_penalty, "bytes, for the stride");
    if (kernel->imbalance >= 1.1)
        add_row(table, "", NO_VALUE,
                text_format("with items for only %s of the chip",
                            as_measure(100 / kernel->imbalance, "%").text));
}

static void add_transfers(struct text_table *table, const struct gpu_cost *gpu)
{
    add_share(table, "transfers", gpu->transfer_s, gpu->total_s.value,
              gpu->transfer_s > 0
                  ? times(gpu->crossings, gpu->transfer_s / gpu->crossings, ", the sum of")
                  : text_copy("nothing crosses the bus"));
    add_term(table, "  upload", gpu->bus.upload, "B", "");
    add_term(table, "  download", gpu->bus.download, "B", "");
    if (gpu->bus.latency_s > 0)
        add_row(table, "  latency", NO_VALUE, text_copy(as_duration(gpu->bus.latency_s).text));
}

void advice_print_times(const struct advice *advice, FILE *stream)
{
    const struct workload *workload = &advice->workload;
    const struct gpu_cost *gpu = &advice->gpu;
    struct text_table table = {"lrrl"};
    TEXT_TABLE_ADD(&table, "part", "time", "share", "arithmetic");
    add_transfers(&table, gpu);
    add_share(&table, "kernel", gpu->kernel_s, gpu->total_s.value,
              times(workload->iterations, gpu->kernel.seconds.value,
                    !isnan(workload->kernel_s) ? ", as given"
                    : workload->serial         ? " on one thread, the sum of"
                                               : ", with these partly overlapped"));
    add_work(&table, &gpu->kernel.one_thread);
    add_resources(&table, workload, &gpu->kernel);
    char *launches = times(gpu->waited_launches, gpu->launch_wait_s, " waited for");
    if (gpu->queued_launches > 0)
        text_append(&launches, " + ", "%s x %s queued", as_rounded(gpu->queued_launches).text,
                    as_duration(gpu->launch_queued_s).text);
    add_share(&table, "launches", gpu->launch_s, gpu->total_s.value, launches);
    add_row(&table, "GPU", gpu->total_s.value, text_copy("transfers + kernel + launches"));
    add_row(&table, "CPU", advice->cpu_s,
            times(workload->iterations, advice->cpu.seconds,
                  isnan(workload->cpu_s) ? ", the sum of" : ", as given"));
    add_work(&table, &advice->cpu);
    text_table_print(&table, stream);
}
