#include "harness/core/model/resources.h"

/* Resources of one part take turns in one pipeline, so only the busiest of them counts. */
enum part { PART_MEMORY, PART_L1, PART_ARITHMETIC, PART_DISPATCH, PART_COUNT };

enum rate_unit { BILLIONS_A_SECOND, EACH_CYCLE_OF_AN_SM, NANOSECONDS_EACH };

/* Every card since Maxwell has four schedulers in an SM. */
enum { ISSUE_SLOTS = 4 };

/* Parts add up as the sides of a norm of this order: two that are equally busy take 19% longer than
 * one, and one that is half as busy adds 1.5%. */
static const double OVERLAP_ORDER = 4;

static const struct {
    const char *name, *in_words;
    enum part part;
    enum price price;
    enum rate_unit unit;
} resources[RESOURCE_COUNT] = {
    [RESOURCE_DRAM] = {"dram", "DRAM", PART_MEMORY, PRICE_DRAM_COPY_GB_PER_S},
    [RESOURCE_L2] = {"l2", "L2", PART_MEMORY, PRICE_L2_READ_GB_PER_S},
    [RESOURCE_ATOMICS] = {"atomics", "atomics", PART_MEMORY, PRICE_ATOMIC_ONE_ADDRESS_GOP_PER_S},
    [RESOURCE_L1] = {"l1", "L1 and shared memory", PART_L1, PRICE_L1_READ_GB_PER_S},
    [RESOURCE_ISSUE] = {"issue", "instruction issue", PART_ARITHMETIC, PRICE_COUNT,
                        EACH_CYCLE_OF_AN_SM},
    [RESOURCE_FP32] = {"fp32", "FP32 arithmetic", PART_ARITHMETIC, PRICE_FP32_GFLOP_PER_S},
    [RESOURCE_FP64] = {"fp64", "FP64 arithmetic", PART_ARITHMETIC, PRICE_FP64_GFLOP_PER_S},
    [RESOURCE_INTEGER] = {"integer", "integer arithmetic", PART_ARITHMETIC, PRICE_INT32_GOP_PER_S},
    [RESOURCE_SPECIAL] = {"special", "special functions and conversions", PART_ARITHMETIC,
                          PRICE_SPECIAL_FUNCTION_OP_PER_CYCLE, EACH_CYCLE_OF_AN_SM},
    [RESOURCE_TENSOR] = {"tensor", "tensor cores", PART_ARITHMETIC, PRICE_TENSOR_FP16_GFLOP_PER_S},
    [RESOURCE_DISPATCH] = {"dispatch", "starting blocks", PART_DISPATCH, PRICE_BLOCK_DISPATCH_NS,
                           NANOSECONDS_EACH},
};

const char *resource_name(enum resource resource)
{
    return resources[resource].name;
}

const char *resource_in_words(enum resource resource)
{
    return resources[resource].in_words;
}

double resource_rate(struct machine *machine, enum resource resource)
{
    const double price = resource == RESOURCE_ISSUE
                             ? ISSUE_SLOTS
                             : machine_price(machine, resources[resource].price);
    switch (resources[resource].unit) {
    case EACH_CYCLE_OF_AN_SM:
        return price * machine->sm_count * machine->sm_mhz * 1e6;
    case NANOSECONDS_EACH:
        return 1e9 / price;
    default:
        return price * 1e9;
    }
}

struct load load_of(struct machine *machine, struct demand demand)
{
    struct load load = {0};
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (demand.work[resource] > 0)
            load.seconds[resource] = demand.work[resource] / resource_rate(machine, resource);
    return load;
}

enum resource load_busiest(const struct load *load)
{
    enum resource busiest = 0;
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (load->seconds[resource] > fmax(load->seconds[busiest], 0))
            busiest = resource;
    return busiest;
}

double load_seconds(const struct load *load)
{
    double parts[PART_COUNT] = {0}, sum = 0;
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        parts[resources[resource].part] =
            fmax(parts[resources[resource].part], load->seconds[resource]);
    for (enum part part = 0; part < PART_COUNT; part++)
        sum += pow(parts[part], OVERLAP_ORDER);
    return pow(sum, 1 / OVERLAP_ORDER);
}
