#include "kernels/offload/offload.h"
#include "bench/common/counters.h"
#include "bench/common/cpu_versions.h"
#include "harness/core/model/cost.h"

enum { RESIDENT, ROUND_TRIP, GPU_SERIAL, CPU_SERIAL, SCALAR, ONE_CORE, ALL_CORES, ALL_CORES_FP64 };
enum { FLOP_PER_ITEM, ITEMS };
enum {
    LOW = 2,
    MIDDLE = 32,
    HIGH = 1024,
    ITEM_BYTES = 2 * sizeof(float),
    MOST_SERIAL_ITEMS = 10000
};
enum {
    SERIAL = ONLY(GPU_SERIAL) | ONLY(CPU_SERIAL),
    ON_GPU = ONLY(RESIDENT) | ONLY(ROUND_TRIP),
    ON_CPU = ONLY(ONE_CORE) | ONLY(ALL_CORES),
};

static double after_rounds(double x, uint32_t rounds)
{
    const double limit = OFFLOAD_SHIFT / (1 - OFFLOAD_SCALE);
    return limit + (x - limit) * pow(OFFLOAD_SCALE, rounds);
}

static double independent(size_t item, const void *context)
{
    const struct task *task = context;
    return after_rounds(task->check.element == ELEMENT_F64 ? pattern_double(task->seed, item)
                                                           : pattern_float(task->seed, item),
                        task->rounds);
}

static double chained(size_t item, const void *context)
{
    /* Each item halves what is left of those before it, and a float has 24 bits. */
    const size_t remembered = 30;
    const struct task *task = context;
    double x = 0;
    for (size_t i = item > remembered ? item - remembered : 0; i <= item; i++)
        x = after_rounds((x + pattern_float(task->seed, i)) / 2, task->rounds);
    return x;
}

static void measure(struct trial *trial, struct point point)
{
    static const enum task_mode modes[] = {GPU_RESIDENT, GPU_ROUND_TRIP, GPU_RESIDENT, CPU_CORE,
                                           CPU_CORE,     CPU_CORE,       CPU_ALL,      CPU_ALL};
    const size_t items = (size_t)point.keys[ITEMS];
    const bool fp64 = point.variant == ALL_CORES_FP64;
    struct task task = {
        .items = items,
        .rounds = (uint32_t)point.keys[FLOP_PER_ITEM] / 2,
        .flop = point.keys[ITEMS] * point.keys[FLOP_PER_ITEM],
        .real_bytes = items * (fp64 ? sizeof(double) : sizeof(float)),
        .seed = trial_seed(trial),
        .kernel = offload_kernel(),
        .blocks = (items / OFFLOAD_THREAD_ITEMS - 1) / TASK_THREADS + 1,
        .threads = TASK_THREADS,
        .on_cpu = fp64 ? offload_fp64_on_cpu : offload_fp32_on_cpu,
        .check = {.output = NULL,
                  .count = items,
                  .element = fp64 ? ELEMENT_F64 : ELEMENT_F32,
                  .reference = independent,
                  .tolerance = 1e-4},
    };
    if (point.variant == SCALAR)
        task.on_cpu = offload_scalar_on_cpu;
    if (ONLY(point.variant) & SERIAL) {
        task.kernel = offload_serial_kernel();
        task.blocks = task.threads = 1;
        task.on_cpu = offload_serial_on_cpu;
        task.check.reference = chained;
    }
    const double bytes = 2.0 * (double)task.real_bytes;
    if (bytes > 4.0 * (double)trial_card(trial)->l2_bytes)
        trial_expect(trial, &counter_dram_bytes, 0.75 * bytes, 1.25 * bytes);
    const double time_ns = task_measure(trial, &task, modes[point.variant]).value;
    trial_detail(trial, "gb_per_s", bytes / time_ns);
    trial_detail(trial, "gflop_per_s", task.flop / time_ns);
}

static bool applies(struct point point)
{
    return !(ONLY(point.variant) & (SERIAL | ONLY(SCALAR))) ||
           point.keys[ITEMS] <= MOST_SERIAL_ITEMS;
}

static struct point control(struct point point)
{
    point.variant = ONLY(point.variant) & SERIAL ? CPU_SERIAL : ALL_CORES;
    return point;
}

static struct estimate time_ns(const struct results *results, unsigned variant, double flop,
                               double items)
{
    return results_at(results, (struct point){variant, {flop, items}});
}

/* The quicker of one core and all. One core is not tried where it has no chance. */
static struct estimate best_cpu_ns(const struct results *results, double flop, double items)
{
    const struct estimate one = time_ns(results, ONE_CORE, flop, items),
                          all = time_ns(results, ALL_CORES, flop, items);
    if (isnan(one.value) && items < 1e6)
        return NO_ESTIMATE;
    return one.value < all.value ? one : all;
}

/* The items beyond which the GPU stays ahead. Times are close to straight lines in the items, and
 * so is their difference. NAN if the curves do not cross within the sweep. */
static struct estimate break_even(struct results *results, unsigned variant)
{
    const struct series gpu =
        results_series(results, (struct point){variant, {HIGH}}, ITEMS, 0, HUGE_VAL);
    double later_lead_ns = NO_VALUE;
    for (size_t i = gpu.count; i-- > 0;) {
        const double lead_ns = best_cpu_ns(results, HIGH, gpu.x[i]).value - gpu.y[i];
        if (lead_ns > 0) {
            later_lead_ns = lead_ns;
            continue;
        }
        if (isnan(later_lead_ns))
            break;
        const double share = lead_ns / (lead_ns - later_lead_ns);
        return (struct estimate){round(gpu.x[i] + share * (gpu.x[i + 1] - gpu.x[i])), gpu.x[i],
                                 gpu.x[i + 1]};
    }
    return NO_ESTIMATE;
}

/* A fixed cost, which the fewest items show, and a cost for each item, which the most show. */
static double model(const struct results *results, struct point point, const void *unused)
{
    (void)unused;
    const double flop = point.keys[FLOP_PER_ITEM], fewest = 1e2, most = 1e8;
    if (!(ONLY(point.variant) & ON_GPU))
        return NO_VALUE;
    const double first = time_ns(results, point.variant, flop, fewest).value,
                 last = time_ns(results, point.variant, flop, most).value;
    return first + (last - first) * (point.keys[ITEMS] - fewest) / (most - fewest);
}

static void write_rate(struct results *results, const char *name, double amount,
                       struct estimate nanoseconds)
{
    results_add_constant(results, name, estimate_ratio(estimate_exact(amount), nanoseconds));
}

static void write_gflop(struct results *results, const char *name, unsigned variant, double items)
{
    write_rate(results, name, HIGH * items, time_ns(results, variant, HIGH, items));
}

static void fit(struct results *results)
{
    for (size_t i = 0; i < CPU_RUNGS; i++)
        write_rate(results, price_sources[cpu_rungs[i].price].constant, cpu_rungs[i].bytes,
                   best_cpu_ns(results, LOW, cpu_rungs[i].bytes / ITEM_BYTES));
    write_rate(results, "cpu_core_gb_per_s", ITEM_BYTES * 1e7,
               time_ns(results, ONE_CORE, LOW, 1e7));
    write_gflop(results, "cpu_fp32_gflop_per_s", ALL_CORES, 1e6);
    write_gflop(results, "cpu_fp64_gflop_per_s", ALL_CORES_FP64, 1e6);
    write_gflop(results, "cpu_core_gflop_per_s", ONE_CORE, 1e4);
    write_rate(results, "cpu_scalar_gflop_per_s", MIDDLE * 1e4,
               time_ns(results, SCALAR, MIDDLE, 1e4));
    write_gflop(results, "cpu_serial_gflop_per_s", CPU_SERIAL, 1e3);
    write_gflop(results, "gpu_serial_gflop_per_s", GPU_SERIAL, 1e3);
    results_add_constant(results, "cpu_fork_us",
                         estimate_scale(time_ns(results, ALL_CORES, LOW, 1e2), 1e-3));
    results_add_constant(results, "offload_break_even_items", break_even(results, ROUND_TRIP));
    results_add_constant(results, "offload_resident_break_even_items",
                         break_even(results, RESIDENT));
    results_fill_model(results, model, NULL);
}

#define UP_TO_1E7 "1e2:1e7:x10,3e3:3e6:x10"
#define HOST_RATE(name_, unit_, description_, headline_)                                           \
    {                                                                                              \
        .name = (name_), .unit = (unit_), .better = BETTER_HIGHER, .kind = KIND_CEILING,           \
        .description = (description_), .headline = (headline_), .side = SIDE_HOST                  \
    }

const struct experiment offload_experiment = {
    .name = "offload",
    .bottleneck = BOTTLENECK_OFFLOAD,
    .question = "From how many items on does the GPU beat the CPU?",
    .how_to_read =
        "The same loop on both sides, at three intensities. The GPU's curves start flat, at the "
        "cost of a launch or of a round trip, and the CPU wins until its own curve rises past "
        "them. With little arithmetic an item the round trip may never win, because the CPU "
        "reads its memory faster than the bus carries it.",
    .variants =
        {
            {.name = "gpu-resident",
             .description = "one launch and the wait for it, with the data on the card"},
            {.name = "gpu-round-trip",
             .description = "upload from pinned memory, launch, download and wait"},
            {.name = "gpu-serial",
             .description = "one GPU thread, where each item needs the one before"},
            {.name = "cpu-serial", .description = "one core, where each item needs the one before"},
            {.name = "cpu-scalar", .description = "one item after another, on one core"},
            {.name = "cpu-core", .description = "vectorised, on one core"},
            {.name = "cpu-all", .description = "vectorised, on all permitted cores"},
            {.name = "cpu-all-fp64",
             .description = "vectorised, on all permitted cores, in double precision"},
        },
    .axes =
        {
            {.name = "flop_per_item",
             .unit = UNIT_COUNT,
             .description = "arithmetic on an item, which is read and written once",
             .min = 2,
             .max = 2048,
             .step = 2},
            {.name = "items",
             .unit = UNIT_COUNT,
             .description = "independent numbers",
             .min = 4,
             .max = 1e9,
             .step = OFFLOAD_THREAD_ITEMS},
        },
    .full =
        {
            {.variants = ON_GPU | ONLY(ALL_CORES), .values = {"2,32,1024", UP_TO_1E7 ",1e8"}},
            {.variants = ONLY(ONE_CORE), .values = {"2,32", UP_TO_1E7}},
            {.variants = ONLY(ONE_CORE), .values = {"1024", "1e2:1e6:x10,3e3:3e5:x10"}},
            {.variants = ONLY(ALL_CORES_FP64), .values = {"1024", "1e6"}},
            {.variants = SERIAL, .values = {"1024", "1e3"}},
            {.variants = ONLY(SCALAR), .values = {"32", "1e4"}},
        },
    .quick =
        {
            {.variants = ON_GPU | ON_CPU, .values = {"32,1024", "1e2,1e4"}},
            {.variants = ON_GPU | ONLY(ALL_CORES) | ONLY(ALL_CORES_FP64),
             .values = {"1024", "1e6"}},
            {.variants = ONLY(ALL_CORES), .values = {"2", "1e2,1e4:1e8:x10"}},
            {.variants = ONLY(ONE_CORE), .values = {"2", "1e4,1e5,1e7"}},
            {.variants = SERIAL, .values = {"1024", "1e3"}},
            {.variants = ONLY(SCALAR), .values = {"32", "1e4"}},
        },
    .counted = {{.variants = ONLY(RESIDENT), .values = {"2,1024", "1e3,1e8"}}},
    .result = {.name = "time_ns", .unit = UNIT_NS, .description = "time until the result is there"},
    .details =
        {
            {.name = "cores", .unit = UNIT_COUNT, .description = "CPU cores used"},
            {.name = "gb_per_s",
             .unit = UNIT_GB_PER_S,
             .description = "bytes read and written a second"},
            {.name = "gflop_per_s", .unit = UNIT_GFLOP_PER_S, .description = "arithmetic a second"},
        },
    .counters = {&counter_dram_bytes, &counter_sm_active_pct},
    .constants =
        {
            HOST_RATE("cpu_gb_per_s", UNIT_GB_PER_S, "The CPU reading and writing 800 MB",
                      "CPU memory, all cores"),
            HOST_RATE("cpu_fp32_gflop_per_s", UNIT_GFLOP_PER_S, "FP32 multiply-adds on all cores",
                      "CPU FP32, all cores"),
            HOST_RATE("cpu_fp64_gflop_per_s", UNIT_GFLOP_PER_S, "FP64 multiply-adds on all cores",
                      NULL),
            HOST_RATE("cpu_80kb_gb_per_s", UNIT_GB_PER_S, "The CPU reading and writing 80 kB",
                      NULL),
            HOST_RATE("cpu_800kb_gb_per_s", UNIT_GB_PER_S, "The CPU reading and writing 800 kB",
                      NULL),
            HOST_RATE("cpu_8mb_gb_per_s", UNIT_GB_PER_S, "The CPU reading and writing 8 MB", NULL),
            HOST_RATE("cpu_80mb_gb_per_s", UNIT_GB_PER_S, "The CPU reading and writing 80 MB",
                      NULL),
            HOST_RATE("cpu_core_gb_per_s", UNIT_GB_PER_S, "One core reading and writing 80 MB",
                      NULL),
            HOST_RATE("cpu_core_gflop_per_s", UNIT_GFLOP_PER_S, "FP32 multiply-adds on one core",
                      NULL),
            HOST_RATE("cpu_scalar_gflop_per_s", UNIT_GFLOP_PER_S,
                      "A plain loop of 32 FLOP an item on one core, with no vectors", NULL),
            HOST_RATE("cpu_serial_gflop_per_s", UNIT_GFLOP_PER_S,
                      "One chain of dependent FP32 multiply-adds on the CPU", NULL),
            HOST_RATE("gpu_serial_gflop_per_s", UNIT_GFLOP_PER_S,
                      "One chain of dependent FP32 multiply-adds on the GPU", NULL),
            {.name = "cpu_fork_us",
             .unit = UNIT_US,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Starting and joining all cores",
             .side = SIDE_HOST},
            {.name = "offload_break_even_items",
             .unit = UNIT_COUNT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description =
                 "Items of 1024 FLOP from which the GPU beats the CPU, with the round trip",
             .side = SIDE_HOST},
            {.name = "offload_resident_break_even_items",
             .unit = UNIT_COUNT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description =
                 "Items of 1024 FLOP from which the GPU beats the CPU, with the data resident",
             .side = SIDE_HOST},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 6,
};
