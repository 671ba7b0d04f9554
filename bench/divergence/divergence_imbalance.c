#include "kernels/divergence/divergence_imbalance.h"
#include "bench/common/counters.h"
#include "bench/common/trip_counts.h"
#include "harness/suite/experiment.h"

enum { DRAWN, SORTED, EQUAL };
enum { DISTRIBUTION, WIDTH };

enum { ROW_ITEMS = IMBALANCE_COLUMNS * WARP_LANES, TABLE_ITEMS = IMBALANCE_ROUNDS * ROW_ITEMS };

struct loops {
    struct divergence_imbalance_args args;
    /* Over all rounds, for each lane of each column. */
    uint32_t total_trips[ROW_ITEMS];
};

static double trips_of_thread(const struct loops *loops, size_t thread)
{
    const size_t column = imbalance_column(loops->args.seed, thread / WARP_LANES);
    return loops->total_trips[column * WARP_LANES + thread % WARP_LANES];
}

/* With a scale of one, every step adds the shift exactly. The chains start at 0, 1, 2 and so on. */
static double reference(size_t thread, const void *context)
{
    const struct loops *loops = context;
    return IMBALANCE_CHAINS * (IMBALANCE_CHAINS - 1) / 2.0 +
           trips_of_thread(loops, thread) * IMBALANCE_TRIP_FMAS * (double)loops->args.shift;
}

/* By counting: qsort would take longer than the measurement. */
static void sort_trips(uint32_t *table)
{
    size_t times[MOST_TRIPS + 1] = {0};
    for (size_t i = 0; i < TABLE_ITEMS; i++)
        times[table[i]]++;
    for (uint32_t trips = 0; trips <= MOST_TRIPS; trips++)
        for (size_t i = 0; i < times[trips]; i++)
            *table++ = trips;
}

static const uint32_t *make_table(struct trial *trial, struct point point)
{
    const struct trip_counts counts = trip_counts_of((unsigned)point.keys[DISTRIBUTION]);
    uint32_t *table = trial_scratch(trial, TABLE_ITEMS * sizeof *table);
    if (point.variant == EQUAL) {
        const uint32_t mean = (uint32_t)lround(trip_counts_mean_largest(&counts, 1));
        for (size_t i = 0; i < TABLE_ITEMS; i++)
            table[i] = mean;
        return table;
    }
    /* A warp whose lanes repeat `width` draws loses what a warp of only that many lanes would. */
    const size_t width = point.variant == DRAWN ? (size_t)point.keys[WIDTH] : WARP_LANES;
    struct random random = {trial_seed(trial)};
    for (size_t i = 0; i < TABLE_ITEMS; i++)
        table[i] = i % WARP_LANES < width ? trip_counts_draw(&counts, &random) : table[i - width];
    if (point.variant == SORTED)
        sort_trips(table);
    return table;
}

/* The trips that the table's warps issue to all their lanes, over those that the lanes want. */
static double table_loss(const uint32_t *table)
{
    double issued = 0, wanted = 0;
    for (size_t first = 0; first < TABLE_ITEMS; first += WARP_LANES) {
        uint32_t most = 0, sum = 0;
        for (size_t i = first; i < first + WARP_LANES; i++) {
            most = table[i] > most ? table[i] : most;
            sum += table[i];
        }
        issued += most * WARP_LANES;
        wanted += sum;
    }
    return issued / wanted;
}

static void measure(struct trial *trial, struct point point)
{
    const uint32_t *table = make_table(trial, point);
    struct loops loops = {{.seed = trial_seed(trial), .scale = 1, .shift = 3}};
    for (size_t i = 0; i < TABLE_ITEMS; i++)
        loops.total_trips[i % ROW_ITEMS] += table[i];
    loops.args.trips = trial_upload(trial, table, TABLE_ITEMS * sizeof *table);
    struct launch launch = {.kernel = divergence_imbalance_kernel(),
                            .args = &loops.args,
                            .blocks = 1,
                            .threads = IMBALANCE_THREADS};
    launch.blocks = trial_wave(trial, &launch);
    const size_t threads = launch.blocks * launch.threads;
    loops.args.out = trial_buffer(trial, threads * sizeof *loops.args.out);

    double trips = 0;
    for (size_t thread = 0; thread < threads; thread++)
        trips += trips_of_thread(&loops, thread);
    const double loss = table_loss(table);
    trial_detail(trial, "table_loss", loss);
    trial_expect(trial, &counter_active_lanes, 0.95 * WARP_LANES / loss, 1.05 * WARP_LANES / loss);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = trips / WARP_LANES / trial_card(trial)->sm_count,
                             .check = {.output = loops.args.out,
                                       .count = threads,
                                       .element = ELEMENT_F32,
                                       .reference = reference,
                                       .context = &loops},
                         });
}

static struct point control(struct point point)
{
    point.variant = EQUAL;
    return point;
}

/* The loss of Swatman et al., from the distribution alone. Sorted lanes should lose nothing. */
static double model(const struct results *results, struct point point, const void *unused)
{
    (void)unused;
    if (point.variant == EQUAL)
        return NO_VALUE;
    const struct trip_counts counts = trip_counts_of((unsigned)point.keys[DISTRIBUTION]);
    const double width = point.variant == DRAWN ? point.keys[WIDTH] : 1;
    return results_at(results, control(point)).value * trip_counts_mean_largest(&counts, width) /
           trip_counts_mean_largest(&counts, 1);
}

/* Over whole warps only, where the loss is largest, so that every sweep gives the same figure. */
static struct estimate model_error_pct(const struct results *results)
{
    double errors[NEGATIVE_BINOMIAL + 1];
    for (unsigned distribution = 0; distribution < COUNT_OF(errors); distribution++) {
        const struct point point = {DRAWN, {distribution, WARP_LANES}};
        errors[distribution] =
            100 * fabs(model(results, point, NULL) / results_at(results, point).value - 1);
        if (isnan(errors[distribution]))
            return NO_ESTIMATE;
    }
    return median_of(errors, COUNT_OF(errors));
}

static void fit(struct results *results)
{
    const struct point drawn = {DRAWN, {GEOMETRIC, WARP_LANES}}, sorted = {SORTED, {GEOMETRIC}};
    results_add_constant(results, "imbalance_model_error_pct", model_error_pct(results));
    results_add_constant(results, "imbalance_geometric_slowdown", results_slowdown(results, drawn));
    results_add_constant(results, "imbalance_sorted_speedup",
                         estimate_ratio(results_at(results, drawn), results_at(results, sorted)));
    results_fill_model(results, model, NULL);
}

#define ALL_DISTRIBUTIONS "binomial,poisson,uniform,geometric,negative-binomial"

const struct experiment divergence_imbalance_experiment = {
    .name = "divergence-imbalance",
    .bottleneck = BOTTLENECK_DIVERGENCE,
    .question = "What do loops of random length cost, and does sorting them help?",
    .how_to_read =
        "A warp runs as long as its longest loop, so it loses the factor by which the longest "
        "exceeds the mean. That grows with the width of the warp and with the distribution's "
        "tail. The model computes it from the distribution alone. Sorting puts like lanes in one "
        "warp and removes the loss; the sort itself is not timed.",
    .variants =
        {
            {.name = "drawn", .description = "trip counts in the order drawn"},
            {.name = "sorted",
             .description = "trip counts sorted, so that lanes with like counts share a warp",
             .without_axes = ONLY(WIDTH)},
            {.name = "equal",
             .description = "every lane runs the distribution's mean",
             .without_axes = ONLY(WIDTH)},
        },
    .axes =
        {
            {.name = "distribution",
             .unit = UNIT_TEXT,
             .description = "distribution of the trip counts: binomial(40, 0.5), Poisson(30), 20 "
                            "to 40, geometric(0.05) from 1, negative binomial(5, 0.2) from 0",
             .choices = {[BINOMIAL] = "binomial",
                         [POISSON] = "poisson",
                         [UNIFORM] = "uniform",
                         [GEOMETRIC] = "geometric",
                         [NEGATIVE_BINOMIAL] = "negative-binomial"}},
            {.name = "width",
             .unit = UNIT_COUNT,
             .description = "independent draws in a warp",
             .allowed = "1:32:x2"},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {ALL_DISTRIBUTIONS, "1:32:x2"}}},
    .quick = {{.variants = ONLY(DRAWN) | ONLY(EQUAL), .values = {ALL_DISTRIBUTIONS, "32"}},
              {.variants = ONLY(SORTED), .values = {"geometric", "32"}}},
    .counted = {{.variants = ONLY(DRAWN), .values = {ALL_DISTRIBUTIONS, "32"}},
                {.variants = ONLY(SORTED) | ONLY(EQUAL), .values = {"geometric", "32"}}},
    .result = {.name = "time_ns",
               .unit = UNIT_NS,
               .description = "an SM's time for every 32 useful trips of its lanes"},
    .details = {{.name = "table_loss",
                 .unit = UNIT_RATIO,
                 .description = "slowdown that the drawn trip counts imply: 32 times a warp's "
                                "largest, over their sum"}},
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {.name = "imbalance_model_error_pct",
             .unit = UNIT_PERCENT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Median error of the imbalance model over five distributions"},
            {.name = "imbalance_geometric_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description =
                 "Slowdown of a loop whose lanes have geometrically distributed trip counts"},
            {.name = "imbalance_sorted_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Speed-up from sorting lanes by their geometrically distributed trip "
                            "counts, without the time to sort"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.2,
};
