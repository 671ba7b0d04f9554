#include "bench/common/counters.h"
#include "bench/offload/prediction_programs.h"
#include "harness/core/model/cost.h"

enum { PROGRAM, SIZE };
enum { GPU_VARIANTS = ONLY(GPU_RESIDENT) | ONLY(GPU_ROUND_TRIP) };

/* Within this factor of each other, either side is a fair pick. */
static const double TIE = 1.5;

static const struct program *program_of(struct point point)
{
    return program_at((size_t)point.keys[PROGRAM]);
}

static bool is_held_out(struct point point)
{
    return program_is_held_out((size_t)point.keys[PROGRAM]);
}

static struct estimate predicted_ns(struct trial *trial, const struct workload *workload,
                                    bool on_gpu)
{
    const struct card *card = trial_card(trial);
    struct machine machine = {trial_constants(trial), card->sm_count, card->measured_sm_mhz,
                              (double)card->l2_bytes, card->max_threads_per_sm};
    const struct estimate seconds = on_gpu
                                        ? cost_on_gpu(&machine, workload).total_s
                                        : estimate_exact(cost_on_cpu(&machine, workload).seconds);
    trial_doubt(trial, machine_doubts(&machine));
    struct error error;
    if (machine_had_all(&machine, &error))
        return estimate_scale(seconds, 1e9);
    /* A profiler or a sanitizer should see these kernels too. */
    if (!trial_is_once(trial))
        trial_skip(trial, "%s", error.message);
    return NO_ESTIMATE;
}

static void measure(struct trial *trial, struct point point)
{
    const struct program *program = program_of(point);
    const enum program_size size = (enum program_size)point.keys[SIZE];
    if (program->tensor)
        trial_need_architecture(trial, 70, "FP16 on tensor cores");
    const struct task task = program_task(program, size, trial_seed(trial));
    const struct workload workload =
        program_workload(program, size, point.variant == GPU_ROUND_TRIP);
    const struct estimate predicted =
        predicted_ns(trial, &workload, ONLY(point.variant) & GPU_VARIANTS);
    trial_detail(trial, "items", workload.items);
    trial_detail(trial, "flop_per_item", workload.flop_per_item);
    trial_detail(trial, "bytes_per_item", workload.bytes_per_item);
    trial_detail(trial, "upload_bytes", workload.upload_bytes);
    trial_detail(trial, "download_bytes", workload.download_bytes);
    trial_detail(trial, "predicted_ns", predicted.value);
    trial_detail(trial, "predicted_low_ns", predicted.low);
    trial_detail(trial, "predicted_high_ns", predicted.high);
    trial_detail(trial, "held_out", is_held_out(point));

    /* Where the arrays cannot stay in the L2, DRAM must move what the description says. */
    const double bytes = workload.items * workload.bytes_per_item;
    if (program->on_cpu && bytes > 4.0 * (double)trial_card(trial)->l2_bytes)
        trial_expect(trial, &counter_dram_bytes, 0.75 * bytes, 1.25 * bytes);
    const double measured = task_measure(trial, &task, (enum task_mode)point.variant).value;
    trial_detail(trial, "error_pct", 100 * (predicted.value / measured - 1));
}

/* One core stands a chance only at the smallest size. A first port's large round trip would take
 * long, and test only the rate of pinned copies once more. */
static bool applies(struct point point)
{
    const struct program *program = program_of(point);
    const size_t size = (size_t)point.keys[SIZE];
    if (program->on_cpu)
        return point.variant != CPU_CORE || size == SMALL;
    return program->items[size] > 0 &&
           (point.variant == GPU_RESIDENT ||
            (point.variant == GPU_ROUND_TRIP && (size != LARGE || program->pageable)));
}

static struct point control(struct point point)
{
    point.variant = CPU_ALL;
    return point;
}

static double model(const struct results *results, struct point point, const void *unused)
{
    (void)unused;
    return results_detail(results, point, "predicted_ns");
}

/* The model's CPU is the quicker of one core and all. */
static double cpu_ns(const struct results *results, struct point point)
{
    const double all = results_at(results, control(point)).value;
    point.variant = CPU_CORE;
    const double one = results_at(results, point).value;
    if (applies(point) && isnan(one))
        return NO_VALUE;
    return one < all ? one : all;
}

/* What is judged of a point. */
typedef double score(const struct results *results, struct point point);

static double error_pct(const struct results *results, struct point point)
{
    const double measured =
        point.variant == CPU_ALL ? cpu_ns(results, point) : results_at(results, point).value;
    return 100 * fabs(model(results, point, NULL) / measured - 1);
}

static double range_ratio(const struct results *results, struct point point)
{
    return results_detail(results, point, "predicted_high_ns") /
           results_detail(results, point, "predicted_low_ns");
}

static double lies_in_range(const struct results *results, struct point point)
{
    const double measured = results_at(results, point).value;
    if (isnan(range_ratio(results, point)))
        return NO_VALUE;
    return measured >= results_detail(results, point, "predicted_low_ns") &&
           measured <= results_detail(results, point, "predicted_high_ns");
}

/* On the GPU, only those of the held-out programs. In ascending order, and empty if one is unknown.
 */
static struct series scores(struct results *results, unsigned variants, score *score_of)
{
    struct series series = results_all(results, variants);
    const size_t all = series.count;
    series.count = 0;
    for (size_t i = 0; i < all; i++) {
        const struct point point = series.points[i];
        if (point.variant != CPU_ALL && !is_held_out(point))
            continue;
        series.y[series.count] = score_of(results, point);
        if (isnan(series.y[series.count++]))
            return (struct series){0};
    }
    sort_values(series.y, series.count);
    return series;
}

static double in_range_pct(struct results *results)
{
    const struct series inside = scores(results, GPU_VARIANTS, lies_in_range);
    double sum = 0;
    for (size_t i = 0; i < inside.count; i++)
        sum += inside.y[i];
    return inside.count > 0 ? 100 * sum / (double)inside.count : NO_VALUE;
}

/* Each held-out program has one such point. */
static double programs_tested(struct results *results)
{
    const struct series resident = results_all(results, ONLY(GPU_RESIDENT));
    double count = 0;
    for (size_t i = 0; i < resident.count; i++)
        count += is_held_out(resident.points[i]) && resident.points[i].keys[SIZE] == MEDIUM;
    return count > 0 ? count : NO_VALUE;
}

static double wrong_picks(struct results *results)
{
    const struct series gpu = results_all(results, GPU_VARIANTS);
    double wrong = gpu.count > 0 ? 0 : NO_VALUE;
    for (size_t i = 0; i < gpu.count; i++) {
        const struct point point = gpu.points[i];
        if (!program_of(point)->on_cpu)
            continue;
        const double speedup = cpu_ns(results, point) / gpu.y[i];
        const bool picks_gpu = model(results, point, NULL) < model(results, control(point), NULL);
        if (isnan(speedup))
            return NO_VALUE;
        wrong += picks_gpu ? speedup < 1 / TIE : speedup > TIE;
    }
    return wrong;
}

static void write_median(struct results *results, const char *name, unsigned variant)
{
    const struct series errors = scores(results, ONLY(variant), error_pct);
    results_add_constant(results, name, median_of(errors.y, errors.count));
}

static void fit(struct results *results)
{
    write_median(results, "prediction_error_pct", GPU_ROUND_TRIP);
    write_median(results, "prediction_resident_error_pct", GPU_RESIDENT);
    const struct series resident = scores(results, ONLY(GPU_RESIDENT), error_pct);
    if (resident.count > 0)
        results_add_constant(results, "prediction_resident_q3_error_pct",
                             estimate_exact(sorted_quantile(resident.y, resident.count, 0.75)));
    write_median(results, "prediction_cpu_error_pct", CPU_ALL);
    const struct series errors = scores(results, GPU_VARIANTS, error_pct);
    if (errors.count > 0)
        results_add_constant(results, "prediction_worst_error_pct",
                             estimate_exact(errors.y[errors.count - 1]));
    results_add_constant(results, "prediction_in_range_pct", estimate_exact(in_range_pct(results)));
    const struct series ratios = scores(results, GPU_VARIANTS, range_ratio);
    results_add_constant(results, "prediction_range_ratio", median_of(ratios.y, ratios.count));
    results_add_constant(results, "prediction_wrong_picks", estimate_exact(wrong_picks(results)));
    results_add_constant(results, "prediction_programs", estimate_exact(programs_tested(results)));
    results_fill_model(results, model, NULL);
}

#define TEXTBOOK "saxpy,stencil,n-body,options,histogram,spmv"
#define SHAPING_FULL                                                                               \
    "scale,polynomial,blur,dot,product,mma-product,lookup,group-sum,kepler,pendulum,gamma,series"
#define SHAPING_QUICK "heat-3d,tall-product,dense-layer,edges,deposit,distance,jacobi,gray,nearest"
#define HELD_OUT                                                                                   \
    "springs,lorenz,bond,mixture,pressure,binomial,tones,cipher,adam,row-scan,fir,sort,"           \
    "denoise,hadamard,ratings,walk,sketch,growth"

const struct experiment prediction_experiment = {
    .name = "prediction",
    .bottleneck = BOTTLENECK_OFFLOAD,
    .question = "How far can the advice be trusted on this machine?",
    .how_to_read =
        "Programs timed beside what `warpgauge advise` predicts from a description of each. "
        "Predicted over measured time is 1 for a perfect prediction, and below 1 the model is too "
        "hopeful. Only the held-out programs, which did not shape the model, count towards its "
        "error on the GPU.",
    .variants =
        {
            {.name = "gpu-resident",
             .description = "the launches and the wait for them, with the data on the card"},
            {.name = "gpu-round-trip", .description = "upload, launch, download and wait"},
            {.name = "cpu-core", .description = "vectorised, on one core"},
            {.name = "cpu-all", .description = "vectorised, on all permitted cores"},
        },
    .axes =
        {
            {.name = "program",
             .unit = UNIT_TEXT,
             .description = "what is computed",
             .choices = {"saxpy",    "stencil",     "n-body",     "options",      "histogram",
                         "spmv",     "scale",       "polynomial", "blur",         "dot",
                         "product",  "mma-product", "lookup",     "group-sum",    "kepler",
                         "pendulum", "gamma",       "heat-3d",    "tall-product", "dense-layer",
                         "edges",    "deposit",     "distance",   "jacobi",       "gray",
                         "nearest",  "series",      "springs",    "lorenz",       "bond",
                         "mixture",  "pressure",    "binomial",   "tones",        "cipher",
                         "adam",     "row-scan",    "fir",        "sort",         "denoise",
                         "hadamard", "ratings",     "walk",       "sketch",       "growth"}},
            {.name = "size",
             .unit = UNIT_TEXT,
             .description = "a few microseconds of work, some tens, or enough to stream DRAM",
             .choices = {"small", "medium", "large"}},
        },
    .full = {{.variants = ALL_VARIANTS,
              .values = {TEXTBOOK "," SHAPING_FULL "," SHAPING_QUICK "," HELD_OUT,
                         "small,medium,large"}}},
    .quick = {{.variants = ALL_VARIANTS,
               .values = {TEXTBOOK "," SHAPING_QUICK "," HELD_OUT, "medium"}}},
    .counted = {{.variants = ONLY(GPU_RESIDENT), .values = {TEXTBOOK, "large"}}},
    .result = {.name = "time_ns", .unit = UNIT_NS, .description = "time until the result is there"},
    .details =
        {
            {.name = "items",
             .unit = UNIT_COUNT,
             .description = "items of the program, as for advise's --items"},
            {.name = "flop_per_item",
             .unit = UNIT_COUNT,
             .description = "arithmetic on an item, as for advise's --flop-per-item"},
            {.name = "bytes_per_item",
             .unit = UNIT_BYTES,
             .description = "bytes read and written for an item, as for advise's --bytes-per-item"},
            {.name = "upload_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes copied to the card, as for advise's --upload"},
            {.name = "download_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes copied back from the card, as for advise's --download"},
            {.name = "cores", .unit = UNIT_COUNT, .description = "CPU cores used"},
            {.name = "predicted_ns",
             .unit = UNIT_NS,
             .description = "what advise says; for the CPU, of its quicker way"},
            {.name = "predicted_low_ns",
             .unit = UNIT_NS,
             .description = "the quick end of the GPU's range"},
            {.name = "predicted_high_ns",
             .unit = UNIT_NS,
             .description = "the slow end of the GPU's range"},
            {.name = "held_out",
             .unit = UNIT_COUNT,
             .description = "1 for a program that did not shape the model"},
            {.name = "error_pct",
             .unit = UNIT_PERCENT,
             .description = "how far the prediction lies above the measured time"},
        },
    .counters = {&counter_dram_bytes},
    .constants =
        {
            {.name = "prediction_error_pct",
             .unit = UNIT_PERCENT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Median error for held-out programs on the GPU, with the round trip",
             .side = SIDE_HOST},
            {.name = "prediction_resident_error_pct",
             .unit = UNIT_PERCENT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Median error for held-out programs on the GPU, with the data resident",
             .side = SIDE_HOST},
            {.name = "prediction_resident_q3_error_pct",
             .unit = UNIT_PERCENT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Error that a quarter of the held-out programs' resident times exceed",
             .side = SIDE_HOST},
            {.name = "prediction_worst_error_pct",
             .unit = UNIT_PERCENT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Largest error for a held-out program on the GPU",
             .side = SIDE_HOST},
            {.name = "prediction_in_range_pct",
             .unit = UNIT_PERCENT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "GPU times of held-out programs that lay in the predicted range",
             .side = SIDE_HOST},
            {.name = "prediction_range_ratio",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Median of that range's slow end over its quick end",
             .side = SIDE_HOST},
            {.name = "prediction_programs",
             .unit = UNIT_COUNT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Held-out programs on which these errors were measured",
             .side = SIDE_HOST},
            {.name = "prediction_cpu_error_pct",
             .unit = UNIT_PERCENT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Median error of the predicted CPU time",
             .side = SIDE_HOST},
            {.name = "prediction_wrong_picks",
             .unit = UNIT_COUNT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Cases in which the side predicted to win was over 1.5 times slower",
             .side = SIDE_HOST},
        },
    .runs_after = experiment_gives_prices,
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 4,
};
