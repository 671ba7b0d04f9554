#include "kernels/bandwidth/reuse.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { TILE };
/* A block has at most 32 by 32 threads; a larger tile needs several sums in each. */
enum { LARGEST_SHARED_TILE = 32, SECTOR_WORDS = 8 };

static const struct counter counter_load_sectors = {
    .column = {.name = "load_sectors",
               .unit = UNIT_COUNT,
               .description = "32-byte sectors that one launch's global loads ask of L1"},
    .metric = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
};

struct factors {
    struct input a, b;
};

static double product(size_t index, const void *context)
{
    const struct factors *factors = context;
    const size_t row = index / REUSE_COLUMNS, column = index % REUSE_COLUMNS;
    double sum = 0;
    for (size_t k = 0; k < REUSE_DEPTH; k++)
        sum += (double)pattern_float(factors->a.seed, row * REUSE_DEPTH + k) *
               (double)pattern_float(factors->b.seed, k * REUSE_COLUMNS + column);
    return sum;
}

/* Two of the largest tiles for each SM, so that no variant ends on a mostly idle chip. */
static size_t count_rows(const struct card *card)
{
    const size_t tiles_down = 2 * card->sm_count / (REUSE_COLUMNS / REUSE_LARGEST_TILE);
    return (tiles_down > 0 ? tiles_down : 1) * REUSE_LARGEST_TILE;
}

static void measure(struct trial *trial, struct point point)
{
    const enum reuse_style style = point.variant;
    const unsigned tile = style == REUSE_GLOBAL ? 1 : (unsigned)point.keys[TILE];
    const size_t rows = count_rows(trial_card(trial)), elements = rows * REUSE_COLUMNS;
    struct factors factors;
    factors.a = trial_input(trial, rows * REUSE_DEPTH * sizeof(float), PATTERN_FLOATS);
    factors.b = trial_input(trial, sizeof(float) * REUSE_DEPTH * REUSE_COLUMNS, PATTERN_FLOATS);
    const struct reuse_args args = {factors.a.data, factors.b.data,
                                    trial_buffer(trial, elements * sizeof(float))};
    const struct launch launch = {.kernel = reuse_kernel(style, tile),
                                  .args = &args,
                                  .blocks = elements /
                                            (style == REUSE_GLOBAL ? REUSE_THREADS : tile * tile),
                                  .threads = style == REUSE_SHARED ? tile * tile : REUSE_THREADS};

    const double multiply_adds = (double)elements * REUSE_DEPTH;
    const double words = 2 * multiply_adds / tile;
    /* With no tile, the lanes of a warp all load the same word of a: one sector for them all. */
    const double sectors = style == REUSE_GLOBAL
                               ? multiply_adds / WARP_LANES + multiply_adds / SECTOR_WORDS
                               : words / SECTOR_WORDS;
    trial_detail(trial, "rows", (double)rows);
    trial_detail(trial, "flop_per_byte", 2 * multiply_adds / (words * sizeof(float)));
    trial_expect(trial, &counter_load_sectors, sectors * 0.99, sectors * 1.01);
    /* A single missing term is some hundred times this tolerance. */
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = 2 * multiply_adds,
                             .peak = trial_peak_gop_per_s(trial, ARITHMETIC_FP32),
                             .check = {.output = args.c,
                                       .count = elements,
                                       .element = ELEMENT_F32,
                                       .reference = product,
                                       .context = &factors,
                                       .tolerance = 1e-5,
                                       .samples = 512},
                         });
}

static bool applies(struct point point)
{
    if (point.variant == REUSE_SHARED)
        return point.keys[TILE] <= LARGEST_SHARED_TILE;
    return point.variant == REUSE_GLOBAL || point.keys[TILE] > REUSE_SIDE;
}

static struct point control(struct point point)
{
    point.variant = REUSE_REGISTERS;
    point.keys[TILE] = REUSE_LARGEST_TILE;
    return point;
}

/* A multiply-add takes a fixed time, and a share of the loads that falls as one over the tile. */
static double model(const struct results *results, struct point point, const void *lines)
{
    (void)results;
    if (point.variant == REUSE_GLOBAL)
        return NO_VALUE;
    return 1 / line_at(((const struct line *)lines)[point.variant], 1 / point.keys[TILE]);
}

static struct line fit_loads(struct results *results, enum reuse_style style)
{
    const struct series series =
        results_series(results, (struct point){style}, TILE, 1, REUSE_LARGEST_TILE);
    for (size_t i = 0; i < series.count; i++) {
        series.x[i] = 1 / series.x[i];
        series.y[i] = 1 / series.y[i];
    }
    return fit_line(series.x, series.y, series.count);
}

static void fit(struct results *results)
{
    const struct point global = {REUSE_GLOBAL}, shared = {REUSE_SHARED, {LARGEST_SHARED_TILE}};
    results_add_constant(results, "reuse_speedup", results_slowdown(results, global));
    results_add_constant(results, "reuse_shared_speedup",
                         estimate_ratio(results_at(results, shared), results_at(results, global)));
    results_add_constant(results, "reuse_gflop_per_s", results_at(results, control(global)));
    const struct line lines[] = {[REUSE_SHARED] = fit_loads(results, REUSE_SHARED),
                                 [REUSE_REGISTERS] = fit_loads(results, REUSE_REGISTERS)};
    results_fill_model(results, model, lines);
}

const struct experiment reuse_experiment = {
    .name = "reuse",
    .bottleneck = BOTTLENECK_BANDWIDTH,
    .question = "What does a matrix product gain by using each word that it loads many times?",
    .how_to_read =
        "With no tile, each multiply-add waits for two global loads, which the caches serve. A "
        "tile in shared memory removes most of them but puts shared loads in their place, so it "
        "gains little. A tile in registers removes those too, and arithmetic becomes the limit.",
    .variants =
        {
            [REUSE_GLOBAL] = {.name = "global",
                              .description = "both factors straight from global memory",
                              .without_axes = ONLY(TILE)},
            [REUSE_SHARED] = {.name = "shared",
                              .description = "tiles in shared memory, one sum a thread"},
            [REUSE_REGISTERS] =
                {.name = "registers",
                 .description =
                     "tiles in shared memory, and a square of sums in each thread's registers"},
        },
    .axes = {{.name = "tile",
              .unit = UNIT_COUNT,
              .description = "side of the square that one block computes",
              .allowed = "8:128:x2"}},
    .full = {{.variants = ALL_VARIANTS, .values = {"8:128:x2"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"8:128:x2"}}},
    .counted = {{.variants = ALL_VARIANTS, .values = {"8,32,128"}}},
    .result = {.name = "gflop_per_s",
               .unit = UNIT_GFLOP_PER_S,
               .description = "FP32 operations a second"},
    .details =
        {
            {.name = "rows",
             .unit = UNIT_COUNT,
             .description = "rows of the product, which follow the count of SMs"},
            {.name = "flop_per_byte",
             .unit = UNIT_FLOP_PER_BYTE,
             .description = "operations for each byte that threads load from global memory"},
        },
    .counters = {&counter_load_sectors, &counter_dram_bytes},
    .constants =
        {
            {.name = "reuse_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain in a matrix product from 8 by 8 sums in each thread's registers",
             .headline = "tiling a matrix product"},
            {.name = "reuse_shared_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description =
                 "Gain in a matrix product from tiles of 32 by 32 in shared memory alone"},
            {.name = "reuse_gflop_per_s",
             .unit = UNIT_GFLOP_PER_S,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Rate of an FP32 matrix product with 8 by 8 sums in each thread"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.1,
};
