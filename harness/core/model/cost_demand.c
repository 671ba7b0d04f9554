/* The numbers here, in cost_kernel.c and in cost_bus.c may be set by the times of the prediction
 * experiment's shaping programs, and never by those of the held-out ones. */

#include "harness/core/model/cost_demand.h"

static const double LANES = 32, WORD_BYTES = 4, SECTOR_BYTES = 32, LINE_BYTES = 128;
/* Finding its index and its arrays, and ending. */
static const double THREAD_INSTRUCTIONS = 12;
/* With the arithmetic of its address. */
static const double ACCESS_INSTRUCTIONS = 2;
/* The passes through L1 of a warp whose lanes load random words that it holds. */
static const double HIT_PASSES = 8;
/* The shape of the atomics experiment's `scattered` curve between its two ends, which are prices.
 * Over the first few words the rate grows with their number to this power, up to so many times that
 * of one integer. It stays there up to this size, and then grows with the size. */
static const double WORDS_POWER = 0.75, PLATEAU = 2.8, PLATEAU_BYTES = 1024;
/* From its `private` curve: the passes of a warp's atomics at random words of shared memory. */
static const double INTEGER_PASSES = 10, FLOAT_PASSES = 22;

const struct craft tuned_craft = {
    .instructions_per_flop = 0.5,
    .fp64_turns_per_flop = 0.5,
    .pairs_halves = true,
    .dram_share = 1,
    .vector_width = 4,
    .reread_passes = 0.25,
    .fragment_passes = 1,
    .reread_misses = 0,
    .tensor_share = 0.9,
    .library_share = 0.92,
    .scatter = 0.75,
    .occupancy = 1,
    .at_best = true,
};

const struct craft likely_craft = {
    .instructions_per_flop = 0.7,
    .fp64_turns_per_flop = 0.55,
    .pairs_halves = true,
    .dram_share = 0.98,
    .vector_width = 4,
    .reread_passes = 1,
    .fragment_passes = 8,
    .reread_misses = 0.1,
    .tensor_share = 0.7,
    .library_share = 0.8,
    .scatter = 1,
    .occupancy = 1,
};

const struct craft plain_craft = {
    .instructions_per_flop = 1.1,
    .fp64_turns_per_flop = 1.6,
    .dram_share = 0.8,
    .vector_width = 1,
    .reread_passes = 1.5,
    .fragment_passes = 11,
    .reread_misses = 0.3,
    .tensor_share = 0.3,
    .library_share = 0.55,
    .scatter = 1.4,
    .occupancy = 0.75,
};

/* A warp runs its paths one after another. */
double branch_penalty(struct machine *machine, const struct workload *workload)
{
    if (workload->branch_paths <= 1 || !(workload->flop_per_item > 0))
        return 1;
    const double at_32 = machine_price(machine, PRICE_BRANCH_32WAY_SLOWDOWN);
    return 1 + (at_32 - 1) * (fmin(workload->branch_paths, LANES) - 1) / (LANES - 1);
}

double stride_penalty(struct machine *machine, const struct workload *workload)
{
    if (workload->stride <= 1 || !(workload->bytes_per_item > 0))
        return 1;
    return workload_stride_factor(workload, machine_price(machine, PRICE_FETCH_BYTES));
}

/* A large L2 is two halves that each keep a copy of what their SMs read, so data is sure to stay
 * only up to half of the size. */
double stream_miss_share(const struct machine *machine, const struct workload *workload,
                         double stride_penalty)
{
    const double bytes = !isnan(workload->footprint_bytes)
                             ? workload->footprint_bytes
                             : stride_penalty * workload_total(workload, workload->bytes_per_item) +
                                   workload->table_bytes + workload_counter_bytes(workload);
    return fmin(1, fmax(0, 2 * bytes / machine->l2_bytes - 1));
}

double random_miss_share(const struct machine *machine, double array_bytes)
{
    return fmax(0, 1 - machine->l2_bytes / 2 / array_bytes);
}

/* So much of a resource's work as takes the time of this amount at another price. */
static double in_work_of(struct machine *machine, enum resource resource, double amount,
                         enum price billions_a_second)
{
    return amount / (1e9 * machine_price(machine, billions_a_second)) *
           resource_rate(machine, resource);
}

/* A library multiplies FP64 on the tensor cores where it can, as that loses no precision. Outside
 * them, INT8 is converted to INT32, and 16-bit numbers share the pipeline of FP32. */
enum resource flop_pipeline(const struct machine *machine, const struct workload *workload)
{
    if (workload->tensor || (workload->gemm.k > 0 && workload->type == TYPE_FP64 &&
                             machine_has(machine, PRICE_TENSOR_FP64_GFLOP_PER_S)))
        return RESOURCE_TENSOR;
    return workload->type == TYPE_FP64              ? RESOURCE_FP64
           : number_type_is_integer(workload->type) ? RESOURCE_INTEGER
                                                    : RESOURCE_FP32;
}

double flop_ceiling_per_s(struct machine *machine, const struct workload *workload)
{
    static const enum price tensor_prices[TYPE_COUNT] = {
        [TYPE_TF32] = PRICE_TENSOR_TF32_GFLOP_PER_S, [TYPE_FP64] = PRICE_TENSOR_FP64_GFLOP_PER_S,
        [TYPE_FP16] = PRICE_TENSOR_FP16_GFLOP_PER_S, [TYPE_BF16] = PRICE_TENSOR_BF16_GFLOP_PER_S,
        [TYPE_FP8] = PRICE_TENSOR_FP8_GFLOP_PER_S,   [TYPE_INT8] = PRICE_TENSOR_INT8_GOP_PER_S,
    };
    const enum resource pipeline = flop_pipeline(machine, workload);
    if (pipeline == RESOURCE_TENSOR)
        return 1e9 * machine_price(machine, tensor_prices[workload->type]);
    return workload_has_plain_halves(workload)
               ? 1e9 * machine_price(machine, PRICE_FP16_GFLOP_PER_S)
               : resource_rate(machine, pipeline);
}

static void add_arithmetic(struct machine *machine, const struct workload *workload,
                           const struct craft *craft, struct demand *demand)
{
    double flop =
        workload_total(workload, workload->flop_per_item) * branch_penalty(machine, workload);
    if (flop == 0)
        return;
    const enum resource pipeline = flop_pipeline(machine, workload);
    const double ceiling = flop_ceiling_per_s(machine, workload),
                 rate = resource_rate(machine, pipeline);
    const bool by_library = workload->gemm.k > 0;
    if (by_library || pipeline == RESOURCE_TENSOR) {
        demand->work[pipeline] =
            flop / (by_library ? craft->library_share : craft->tensor_share) / ceiling * rate;
        return;
    }
    /* The ceiling of 16-bit numbers is that of pairs, and a lone one takes a pair's time. */
    double turns = 2;
    if (workload_has_plain_halves(workload)) {
        turns *= 2 * rate / ceiling;
        flop /= craft->pairs_halves ? 2 : 1;
    }
    demand->work[pipeline] =
        turns * flop *
        (pipeline == RESOURCE_FP64 ? craft->fp64_turns_per_flop : craft->instructions_per_flop);
    if (!craft->at_best)
        demand->work[RESOURCE_ISSUE] += flop * craft->instructions_per_flop / LANES;
}

/* The rate of DRAM is that of a copy. Work that mostly reads, or mostly writes, is quicker. */
static double dram_work_per_byte(struct machine *machine, const struct craft *craft)
{
    if (!craft->at_best || !machine_has(machine, PRICE_DRAM_READ_GB_PER_S))
        return 1 / craft->dram_share;
    return fmin(1, in_work_of(machine, RESOURCE_DRAM, 1, PRICE_DRAM_READ_GB_PER_S));
}

/* Everything passes from the L2 to the SMs, and what misses also comes from DRAM. */
static void add_streams(struct machine *machine, const struct workload *workload,
                        const struct craft *craft, struct demand *demand)
{
    const double penalty = stride_penalty(machine, workload),
                 bytes = workload_total(workload, workload->bytes_per_item),
                 reread = workload_total(workload, workload->reread_bytes_per_item);
    const double missed = bytes * penalty * stream_miss_share(machine, workload, penalty);
    if (missed > 0)
        demand->work[RESOURCE_DRAM] += missed * dram_work_per_byte(machine, craft);
    demand->work[RESOURCE_L2] += bytes * penalty + reread * craft->reread_misses;
    if (workload->gemm.k > 0)
        return;
    /* The bytes alone never keep L1 busy. */
    if (reread > 0 || workload->gathers_per_item > 0 || workload->private_atomics)
        demand->work[RESOURCE_L1] +=
            bytes + reread * (workload->tensor ? craft->fragment_passes : craft->reread_passes);
    const double access_bytes =
        fmin(16, fmax(WORD_BYTES, (double)number_type_bytes(workload->type)) *
                     fmin(craft->vector_width, workload->items_per_thread));
    if (!craft->at_best)
        demand->work[RESOURCE_ISSUE] +=
            (THREAD_INSTRUCTIONS * workload->items / workload->items_per_thread +
             ACCESS_INSTRUCTIONS * bytes / access_bytes + reread / 16) /
            LANES;
}

/* What DRAM could have streamed in the time of one load from a random place. */
static double random_dram_bytes(struct machine *machine)
{
    return in_work_of(machine, RESOURCE_DRAM,
                      WORD_BYTES * machine_price(machine, PRICE_GATHER_SLOWDOWN),
                      PRICE_DRAM_READ_GB_PER_S);
}

/* After its first fetch a row streams, as threads that read it together would have it. */
static void add_rests_of_rows(struct machine *machine, const struct workload *workload,
                              const struct craft *craft, double l1_misses, struct demand *demand)
{
    const double rows = workload_total(workload, workload->gathers_per_item),
                 rest = rows * workload_row_rest_bytes(workload, 2 * SECTOR_BYTES),
                 missed = rest * random_miss_share(machine, workload->table_bytes);
    demand->work[RESOURCE_ISSUE] +=
        ACCESS_INSTRUCTIONS * rows * workload_row_rest_bytes(workload, 16) / 16 / LANES;
    demand->work[RESOURCE_L1] += rows * workload_row_rest_bytes(workload, WORD_BYTES);
    demand->work[RESOURCE_L2] += rest * l1_misses;
    if (missed > 0)
        demand->work[RESOURCE_DRAM] += missed * dram_work_per_byte(machine, craft);
}

/* L1 looks up one line in a pass, and a warp's gathers each have their own unless the table is
 * tiny. */
static void add_gathers(struct machine *machine, const struct workload *workload,
                        const struct craft *craft, struct demand *demand)
{
    const double gathers = workload_total(workload, workload->gathers_per_item) * craft->scatter;
    if (gathers == 0)
        return;
    const double l1_misses = fmax(0, 1 - machine_price(machine, PRICE_L1_SIZE_BYTES) /
                                             workload->table_bytes),
                 l2_misses = random_miss_share(machine, workload->table_bytes);
    const double hit_passes = fmin(HIT_PASSES, ceil(workload->table_bytes / LINE_BYTES)) / LANES;
    demand->work[RESOURCE_ISSUE] += ACCESS_INSTRUCTIONS * gathers / LANES;
    demand->work[RESOURCE_L1] += gathers * LINE_BYTES * fmax(l1_misses, hit_passes);
    demand->work[RESOURCE_L2] += gathers * l1_misses * 2 * SECTOR_BYTES;
    if (l2_misses > 0)
        demand->work[RESOURCE_DRAM] += gathers * l2_misses * random_dram_bytes(machine);
    add_rests_of_rows(machine, workload, craft, l1_misses, demand);
}

/* Floats cost more where they meet at one address. Tuned code counts in integers. */
static bool adds_integers(const struct workload *workload, const struct craft *craft)
{
    return craft->at_best || number_type_is_integer(workload->type);
}

/* How many integer atomics at one address take as long as one of these in global memory. */
static double global_atomic_turns(struct machine *machine, const struct workload *workload,
                                  const struct craft *craft)
{
    const double alone =
        adds_integers(workload, craft)
            ? 1
            : in_work_of(machine, RESOURCE_ATOMICS, 1, PRICE_ATOMIC_FLOAT_ONE_ADDRESS_GOP_PER_S);
    return fmax(alone / pow(workload->atomic_addresses, WORDS_POWER),
                1 / (PLATEAU * fmax(1, workload_counter_bytes(workload) / PLATEAU_BYTES)) +
                    in_work_of(machine, RESOURCE_ATOMICS, 1, PRICE_ATOMIC_SCATTERED_GOP_PER_S));
}

/* Each block ends by adding its copy to the global one, a sector at a time. A tuned kernel has just
 * the blocks that fill the card. */
static void add_private_atomics(struct machine *machine, const struct workload *workload,
                                const struct craft *craft, double atomics, struct demand *demand)
{
    const bool integers = adds_integers(workload, craft);
    const double spread = atomics / LANES * LINE_BYTES * (integers ? INTEGER_PASSES : FLOAT_PASSES),
                 in_line = in_work_of(machine, RESOURCE_L1, atomics / workload->atomic_addresses,
                                      integers ? PRICE_ATOMIC_SHARED_ONE_ADDRESS_GOP_PER_S
                                               : PRICE_ATOMIC_SHARED_FLOAT_ONE_ADDRESS_GOP_PER_S);
    const double blocks =
        fmin(workload_blocks(workload), craft->at_best ? 4 * machine->sm_count : HUGE_VAL);
    demand->work[RESOURCE_L1] += spread + in_line;
    demand->work[RESOURCE_ATOMICS] = craft->scatter * blocks *
                                     ceil(workload_counter_bytes(workload) / SECTOR_BYTES) *
                                     global_atomic_turns(machine, workload, craft);
}

static void add_atomics(struct machine *machine, const struct workload *workload,
                        const struct craft *craft, struct demand *demand)
{
    const double atomics = workload_total(workload, workload->atomics_per_item) * craft->scatter;
    if (atomics == 0)
        return;
    demand->work[RESOURCE_ISSUE] += ACCESS_INSTRUCTIONS * atomics / LANES;
    if (workload->private_atomics) {
        add_private_atomics(machine, workload, craft, atomics, demand);
        return;
    }
    demand->work[RESOURCE_ATOMICS] = atomics * global_atomic_turns(machine, workload, craft);
    /* A line that misses is read, and later written back. */
    const double misses = random_miss_share(machine, workload_counter_bytes(workload));
    if (misses > 0)
        demand->work[RESOURCE_DRAM] += 2 * atomics * misses * random_dram_bytes(machine);
}

struct demand demand_of(struct machine *machine, const struct workload *workload,
                        const struct craft *craft)
{
    struct demand demand = {0};
    add_arithmetic(machine, workload, craft, &demand);
    add_streams(machine, workload, craft, &demand);
    add_gathers(machine, workload, craft, &demand);
    add_atomics(machine, workload, craft, &demand);
    /* Without this price, the threads' waiting stands in for it. */
    if (!craft->at_best && workload->gemm.k == 0 && machine_has(machine, PRICE_BLOCK_DISPATCH_NS))
        demand.work[RESOURCE_DISPATCH] = workload_blocks(workload);
    return demand;
}
