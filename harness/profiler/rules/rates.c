#include "harness/profiler/rules/rates.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double stated(const struct run *run, const char *key)
{
    return parse_number(run_metadata(run, key));
}

/* A card may have no tensor cores for a type, and then the price is not missing. */
static double if_measured(const struct machine *machine, enum price price)
{
    return 1e9 * constants_value(machine->constants, price_sources[price].constant);
}

/* Runs before release 1.2 have none, and the rules then do without. */
static double if_recorded(struct machine *machine, enum price price)
{
    return machine_has(machine, price) ? machine_price(machine, price) : NO_VALUE;
}

static struct rates rates_from(struct machine *machine)
{
    struct rates rates = {.sm_count = machine->sm_count, .sm_mhz = machine->sm_mhz};
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (resource != RESOURCE_TENSOR)
            rates.work_per_s[resource] = resource_rate(machine, resource);
    rates.work_per_s[RESOURCE_TENSOR] = if_measured(machine, PRICE_TENSOR_FP16_GFLOP_PER_S);
    rates.tf32_per_s = if_measured(machine, PRICE_TENSOR_TF32_GFLOP_PER_S);
    rates.tensor_fp64_per_s = if_measured(machine, PRICE_TENSOR_FP64_GFLOP_PER_S);
    const double copy_bytes_per_s = rates.work_per_s[RESOURCE_DRAM];
    rates.one_way_share =
        fmin(1, copy_bytes_per_s / (1e9 * machine_price(machine, PRICE_DRAM_READ_GB_PER_S)));
    /* The plain transposition moves 8 bytes for each of its scattered stores. */
    rates.scattered_stores_per_s =
        copy_bytes_per_s / 8 / machine_price(machine, PRICE_TRANSPOSE_SLOWDOWN);
    rates.float_atomics_per_s =
        1e9 * machine_price(machine, PRICE_ATOMIC_FLOAT_ONE_ADDRESS_GOP_PER_S);
    rates.pinned_bytes_per_s[DIRECTION_UP] =
        1e9 * machine_price(machine, PRICE_PINNED_H2D_GB_PER_S);
    rates.pinned_bytes_per_s[DIRECTION_DOWN] =
        1e9 * machine_price(machine, PRICE_PINNED_D2H_GB_PER_S);
    rates.copy_latency_s = 1e-6 * machine_price(machine, PRICE_COPY_LATENCY_US);
    rates.graph_launch_s = 1e-6 * machine_price(machine, PRICE_LAUNCH_GRAPH_US);
    rates.dependent_saving_s =
        rates.graph_launch_s - 1e-6 * if_recorded(machine, PRICE_LAUNCH_DEPENDENT_GRAPH_US);
    rates.fused_slowdown = if_recorded(machine, PRICE_FUSED_KERNEL_SLOWDOWN);
    return rates;
}

static struct words missing_in(const struct machine *machine)
{
    struct words names = {0};
    for (size_t i = 0; i < PRICE_COUNT && machine->experiments_missing[i]; i++)
        words_add(&names, machine->experiments_missing[i]);
    return names;
}

struct words rates_experiments(void)
{
    struct machine machine = {.constants = &(struct constants){0}};
    rates_from(&machine);
    struct words names = missing_in(&machine);
    words_add(&names, price_sources[PRICE_TENSOR_FP16_GFLOP_PER_S].experiment);
    words_add(&names, price_sources[PRICE_FUSED_KERNEL_SLOWDOWN].experiment);
    return names;
}

/* A GeForce accumulates in FP32 at half rate, and its tensor cores rest meanwhile. */
static double tensor_busy_share(const char *card_name)
{
    return strstr(card_name, "GeForce") ? 0.5 : 1;
}

struct rates rates_of(const struct run *prices)
{
    struct constants constants = run_constants(prices);
    struct error ignored;
    if (!prices_restate(&constants, &ignored))
        constants.count = 0;
    const double measured_mhz = stated(prices, "measured_sm_mhz");
    struct machine machine = {.constants = &constants,
                              .sm_count = stated(prices, "sm_count"),
                              .sm_mhz = measured_mhz > 0 ? measured_mhz : stated(prices, "sm_mhz")};
    struct rates rates = rates_from(&machine);
    struct words missing = missing_in(&machine);
    char *names = text_copy("");
    for (size_t i = 0; i < missing.count; i++)
        text_append(&names, " ", "%s", missing.items[i]);
    snprintf(rates.missing, sizeof rates.missing, "%s", names);
    rates.tensor_busy_share = tensor_busy_share(run_metadata(prices, "gpu_name"));
    rates.doubts = machine_doubts(&machine);
    free(names);
    words_free(&missing);
    constants_free(&constants);
    return rates;
}

bool is_same_model(const struct captured_card *card, const struct run *prices)
{
    return text_equal(card->name, run_metadata(prices, "gpu_name")) &&
           card->sm_count == stated(prices, "sm_count");
}

static void scale(struct rates *rates, const struct captured_card *card, const struct run *prices)
{
    const double clock = card->sm_mhz / stated(prices, "sm_mhz"),
                 sms = card->sm_count / rates->sm_count;
    const double factors[RESOURCE_COUNT] = {
        [RESOURCE_DRAM] = card->peak_dram_gb_per_s / stated(prices, "peak_dram_gb_per_s"),
        [RESOURCE_FP32] = card->peak_fp32_gflop_per_s / stated(prices, "peak_fp32_gflop_per_s"),
        [RESOURCE_FP64] = card->peak_fp64_gflop_per_s / stated(prices, "peak_fp64_gflop_per_s"),
        [RESOURCE_ATOMICS] = clock,
        [RESOURCE_DISPATCH] = clock,
        [RESOURCE_TENSOR] = NO_VALUE,
    };
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
        rates->work_per_s[resource] *= factors[resource] == 0 ? clock * sms : factors[resource];
    rates->tf32_per_s = rates->tensor_fp64_per_s = NO_VALUE;
    rates->scattered_stores_per_s *= clock * sms;
    rates->float_atomics_per_s *= clock;
    rates->sm_mhz *= clock;
    rates->sm_count = card->sm_count;
}

static void fall_back(double *rate, double theoretical)
{
    *rate = *rate > 0 ? *rate : theoretical;
}

struct rates rates_for(const struct captured_card *card, const struct run *prices)
{
    struct rates rates = rates_of(prices);
    if (!is_same_model(card, prices))
        scale(&rates, card, prices);
    /* Without these a kernel at its roof would seem to have room, and every cure to be worth much.
     */
    const double sm_cycles_per_s = card->sm_count * card->sm_mhz * 1e6;
    rates.tensor_busy_share = tensor_busy_share(card->name);
    fall_back(&rates.sm_mhz, card->sm_mhz);
    fall_back(&rates.work_per_s[RESOURCE_DRAM], 1e9 * card->peak_dram_gb_per_s);
    fall_back(&rates.work_per_s[RESOURCE_FP64], 1e9 * card->peak_fp64_gflop_per_s);
    fall_back(&rates.work_per_s[RESOURCE_L1], 128 * sm_cycles_per_s);
    fall_back(&rates.work_per_s[RESOURCE_ISSUE], 4 * sm_cycles_per_s);
    fall_back(&rates.work_per_s[RESOURCE_SPECIAL], 16 * sm_cycles_per_s);
    return rates;
}
