/* The CPU's side of the cost model: code on all cores runs on one where that is quicker. */

#include "harness/core/model/cost.h"

static const double LINE_BYTES = 64;

const struct cpu_rung cpu_rungs[CPU_RUNGS] = {
    {8e4, PRICE_CPU_80KB_GB_PER_S}, {8e5, PRICE_CPU_800KB_GB_PER_S}, {8e6, PRICE_CPU_8MB_GB_PER_S},
    {8e7, PRICE_CPU_80MB_GB_PER_S}, {8e8, PRICE_CPU_GB_PER_S},
};

/* A cache keeps a fixed amount, and each byte beyond it costs the same. So the time is a straight
 * line between the two nearest footprints that were measured, and no cache's size need be known. */
static double memory_rate(struct machine *machine, double footprint_bytes)
{
    size_t above = 0;
    while (above < CPU_RUNGS - 1 && cpu_rungs[above].bytes < footprint_bytes)
        above++;
    const struct cpu_rung *high = &cpu_rungs[above];
    if (above == 0 || footprint_bytes >= high->bytes)
        return price_per_s(machine, high->price);
    const struct cpu_rung *low = high - 1;
    const double share = (footprint_bytes - low->bytes) / (high->bytes - low->bytes);
    return footprint_bytes / ((1 - share) * low->bytes / price_per_s(machine, low->price) +
                              share * high->bytes / price_per_s(machine, high->price));
}

static bool on_one_core(const struct workload *workload)
{
    return workload->serial || workload->cpu_code != CPU_CODE_ALL;
}

/* The smallest rung is one core's. Beyond the next, one core waits for main memory. */
static double memory_rate_of(struct machine *machine, const struct workload *workload,
                             double footprint_bytes)
{
    const double rate = memory_rate(machine, footprint_bytes);
    if (!on_one_core(workload))
        return rate;
    return fmin(rate,
                price_per_s(machine, footprint_bytes > cpu_rungs[1].bytes ? PRICE_CPU_CORE_GB_PER_S
                                                                          : cpu_rungs[0].price));
}

/* As measured, so that threads which share a core count as they should. */
static double cores_of(struct machine *machine)
{
    return machine_price(machine, PRICE_CPU_FP32_GFLOP_PER_S) /
           machine_price(machine, PRICE_CPU_CORE_GFLOP_PER_S);
}

static double core_flop_rate(struct machine *machine, const struct workload *workload)
{
    if (workload->serial)
        return price_per_s(machine, PRICE_CPU_SERIAL_GFLOP_PER_S);
    if (workload->cpu_code == CPU_CODE_SCALAR)
        return price_per_s(machine, PRICE_CPU_SCALAR_GFLOP_PER_S);
    return price_per_s(machine, workload->type == TYPE_FP64 ? PRICE_CPU_FP64_GFLOP_PER_S
                                                            : PRICE_CPU_FP32_GFLOP_PER_S) /
           cores_of(machine);
}

/* Vectors do not help with gathers and counters: each takes as long as a scalar multiply-add. */
static void add_instructions(struct machine *machine, const struct workload *workload,
                             struct work_cost *cost)
{
    const double flop = workload_total(workload, workload->flop_per_item),
                 lookups = workload_total(workload,
                                          workload->gathers_per_item + workload->atomics_per_item);
    if (flop > 0)
        cost->arithmetic = term_of(flop, core_flop_rate(machine, workload), 1);
    if (lookups > 0)
        cost->lookups = term_of(lookups, price_per_s(machine, PRICE_CPU_SCALAR_GFLOP_PER_S) / 2, 1);
    const double one_core_s = cost->arithmetic.seconds + cost->lookups.seconds;
    if (on_one_core(workload) || one_core_s == 0)
        return;
    const double cores = cores_of(machine), fork_s = price_s(machine, PRICE_CPU_FORK_US);
    if (fork_s + one_core_s / cores >= one_core_s)
        return;
    cost->fork_s = fork_s;
    if (flop > 0)
        cost->arithmetic = term_of(flop, cores * cost->arithmetic.per_second, 1);
    if (lookups > 0)
        cost->lookups = term_of(lookups, cores * cost->lookups.per_second, 1);
}

/* Each lookup in an array that outgrows a core's own cache fetches a line. The rest of a row is
 * read wherever it lies. */
static double fetched_bytes(const struct workload *workload, double per_item, double array_bytes)
{
    return array_bytes > cpu_rungs[1].bytes ? workload_total(workload, per_item) * LINE_BYTES : 0;
}

static void add_memory(struct machine *machine, const struct workload *workload,
                       struct work_cost *cost)
{
    const double streamed = workload_total(workload, workload->bytes_per_item),
                 strided = streamed * workload_stride_factor(workload, LINE_BYTES),
                 counter_bytes = workload_counter_bytes(workload);
    const double fetched =
        fetched_bytes(workload, workload->gathers_per_item, workload->table_bytes) +
        workload_total(workload, workload->gathers_per_item) *
            workload_row_rest_bytes(workload, LINE_BYTES) +
        fetched_bytes(workload, workload->atomics_per_item, counter_bytes);
    if (streamed + fetched > 0)
        cost->memory = term_of(
            streamed + fetched,
            memory_rate_of(machine, workload, strided + workload->table_bytes + counter_bytes),
            (strided + fetched) / (streamed + fetched));
}

struct work_cost cost_on_cpu(struct machine *machine, const struct workload *workload)
{
    struct work_cost cost = {.seconds = workload->cpu_s};
    if (!isnan(workload->cpu_s))
        return cost;
    add_instructions(machine, workload, &cost);
    add_memory(machine, workload, &cost);
    /* A core has no other warps to switch to, so it hides little of the one behind the other. The
     * bandwidths were measured with the fork in them. */
    cost.fork_s = fmax(0, cost.fork_s - cost.memory.seconds);
    cost.seconds =
        cost.arithmetic.seconds + cost.lookups.seconds + cost.memory.seconds + cost.fork_s;
    return cost;
}
