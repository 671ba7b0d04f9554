/* The time of one launch: the load on the card's resources, and the waiting that nothing hides. */

#include "harness/core/model/cost.h"
#include "harness/core/model/cost_demand.h"

static const double LANES = 32, LINE_BYTES = 128;
/* A warp for each of an SM's four schedulers. */
static const double FEWEST_THREADS = 128;
/* For a run that does not say. */
static const double USUAL_THREADS_PER_SM = 2048;
/* From the end of a block until its successor's first load, and from one instruction of a warp to
 * its next. */
static const double TURNAROUND_CYCLES = 600, INSTRUCTION_CYCLES = 1.5;
/* A thread waits this long for each of its first rereads. In a longer loop they overlap. */
static const double REREAD_CYCLES = 32, MOST_REREADS = 32;
/* Until the first loads arrive and the last stores have landed, in latencies of a load. */
static const double RAMP_LOADS = 3;
/* A library cuts a product into tiles of at least this side, and a long K into parts this long. */
static const double TILE_SIDE = 64, TILE_DEPTH = 512;
/* For its kernel to fill its pipeline of tiles, and to write the last ones out. */
static const double LIBRARY_START_CYCLES = 3000;

static double threads_of(const struct workload *workload)
{
    return fmax(1, workload->items / workload->items_per_thread);
}

/* The kernel ends with its busiest SM, which holds whole pieces. */
static double imbalance_of(const struct machine *machine, double pieces)
{
    return ceil(pieces / machine->sm_count) * machine->sm_count / pieces;
}

static double kernel_imbalance(const struct machine *machine, const struct workload *workload,
                               const struct craft *craft)
{
    const struct gemm *gemm = &workload->gemm;
    if (gemm->k > 0) {
        const double tiles = ceil(gemm->m / TILE_SIDE) * ceil(gemm->n / TILE_SIDE);
        return imbalance_of(
            machine, tiles * fmax(1, floor(fmin(machine->sm_count / tiles, gemm->k / TILE_DEPTH))));
    }
    const double threads = threads_of(workload);
    return imbalance_of(
        machine,
        threads / (craft->at_best || threads <= FEWEST_THREADS ? FEWEST_THREADS : BLOCK_THREADS));
}

/* DRAM, the atomic units and the starting of blocks serve any SM at their full rate. */
static struct load spread_unevenly(struct load load, double imbalance)
{
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (resource != RESOURCE_DRAM && resource != RESOURCE_ATOMICS &&
            resource != RESOURCE_DISPATCH)
            load.seconds[resource] *= imbalance;
    return load;
}

static double load_cycles(struct machine *machine, double miss_share)
{
    return (1 - miss_share) * machine_price(machine, PRICE_L2_LATENCY_CYCLES) +
           miss_share * machine_price(machine, PRICE_DRAM_LATENCY_CYCLES);
}

/* The card holds only so many threads. Each must start, wait for its loads, then for its rereads
 * and gathers, and issue its instructions one by one, before another takes its place. This is why a
 * kernel with one small element a thread does not reach the ceiling of DRAM. */
static void add_waiting(struct machine *machine, const struct workload *workload,
                        const struct craft *craft, struct kernel_cost *cost)
{
    if (!machine_has(machine, PRICE_L2_LATENCY_CYCLES) ||
        !machine_has(machine, PRICE_DRAM_LATENCY_CYCLES))
        return;
    const double cycles_per_s = machine->sm_mhz * 1e6,
                 load = workload->bytes_per_item > 0
                            ? load_cycles(machine, stream_miss_share(machine, workload,
                                                                     cost->stride_penalty))
                            : 0;
    cost->ramp_s = RAMP_LOADS * load / cycles_per_s;
    if (workload->gemm.k > 0) {
        cost->ramp_s += LIBRARY_START_CYCLES / cycles_per_s;
        return;
    }
    const double threads = threads_of(workload),
                 rereads =
                     workload->reread_bytes_per_item * workload->items_per_thread / sizeof(float),
                 places =
                     craft->occupancy * machine->sm_count *
                     (machine->threads_per_sm > 0 ? machine->threads_per_sm : USUAL_THREADS_PER_SM);
    double cycles = load + INSTRUCTION_CYCLES * cost->demand.work[RESOURCE_ISSUE] * LANES / threads;
    if (rereads > 0)
        cycles += load + REREAD_CYCLES * fmin(rereads, MOST_REREADS);
    if (workload->gathers_per_item > 0)
        cycles += load_cycles(machine, random_miss_share(machine, workload->table_bytes));
    const double waves = fmax(1, threads / places);
    cost->waiting_s = (waves * cycles + (waves - 1) * TURNAROUND_CYCLES) / cycles_per_s;
}

static struct kernel_cost parallel_kernel(struct machine *machine, const struct workload *workload,
                                          const struct craft *craft)
{
    struct kernel_cost cost = {
        .demand = demand_of(machine, workload, craft),
        .imbalance = kernel_imbalance(machine, workload, craft),
        .branch_penalty = branch_penalty(machine, workload),
        .stride_penalty = stride_penalty(machine, workload),
    };
    cost.pipeline = flop_pipeline(machine, workload);
    if (workload->flop_per_item > 0)
        cost.ceiling_flop_per_s = flop_ceiling_per_s(machine, workload);
    cost.load = spread_unevenly(load_of(machine, cost.demand), cost.imbalance);
    if (craft->at_best) {
        cost.seconds = estimate_exact(cost.load.seconds[load_busiest(&cost.load)]);
        return cost;
    }
    add_waiting(machine, workload, craft, &cost);
    /* Waiting overlaps with the resources' work as they do with each other. */
    cost.seconds = estimate_exact(
        cost.ramp_s + pow(pow(load_seconds(&cost.load), 4) + pow(cost.waiting_s, 4), 0.25));
    return cost;
}

/* One thread, with no other to hide its waits: it stops for every operation, every cache line and
 * every gather. */
static struct kernel_cost serial_kernel(struct machine *machine, const struct workload *workload)
{
    struct work_cost work = {0};
    const double flop = workload_total(workload, workload->flop_per_item),
                 bytes = workload_total(workload, workload->bytes_per_item),
                 lines = ceil(workload->gather_bytes / LINE_BYTES),
                 lookups = workload_total(workload, workload->gathers_per_item * lines +
                                                        workload->atomics_per_item),
                 cycles_per_s = machine->sm_mhz * 1e6;
    if (flop > 0)
        work.arithmetic = term_of(flop, price_per_s(machine, PRICE_GPU_SERIAL_GFLOP_PER_S), 1);
    if (bytes > 0) {
        const double penalty = workload_stride_factor(workload, LINE_BYTES);
        const bool cached = stream_miss_share(machine, workload, penalty) < 0.5;
        const double cycles =
            machine_price(machine, cached ? PRICE_L2_LATENCY_CYCLES : PRICE_DRAM_LATENCY_CYCLES);
        work.memory = term_of(bytes, LINE_BYTES * cycles_per_s / cycles, penalty);
    }
    if (lookups > 0) {
        const double misses =
            random_miss_share(machine, workload->table_bytes + workload_counter_bytes(workload));
        work.lookups = term_of(lookups, cycles_per_s / load_cycles(machine, misses), 1);
    }
    work.seconds = work.arithmetic.seconds + work.memory.seconds + work.lookups.seconds;
    /* Tuned code loads ahead of the chain, and hides one kind of wait behind the other. */
    return (struct kernel_cost){
        .one_thread = work,
        .seconds = {work.seconds,
                    fmax(work.arithmetic.seconds + work.lookups.seconds, work.memory.seconds / 2),
                    work.seconds * plain_craft.instructions_per_flop /
                        likely_craft.instructions_per_flop},
    };
}

struct kernel_cost cost_of_kernel(struct machine *machine, const struct workload *workload)
{
    if (workload->serial)
        return serial_kernel(machine, workload);
    struct kernel_cost cost = parallel_kernel(machine, workload, &likely_craft);
    cost.seconds.low = parallel_kernel(machine, workload, &tuned_craft).seconds.value;
    cost.seconds.high = parallel_kernel(machine, workload, &plain_craft).seconds.value;
    return cost;
}

struct load kernel_bound(struct machine *machine, const struct workload *workload)
{
    struct workload bare = *workload;
    bare.stride = bare.branch_paths = 1;
    bare.reread_bytes_per_item = 0;
    const struct craft at_ceilings = {
        .instructions_per_flop = 0.5,
        .fp64_turns_per_flop = 0.5,
        .pairs_halves = true,
        .dram_share = 1,
        .tensor_share = 1,
        .library_share = 1,
        .scatter = 1,
        .at_best = true,
    };
    return load_of(machine, demand_of(machine, &bare, &at_ceilings));
}
