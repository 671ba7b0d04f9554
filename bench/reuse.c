#include "kernels/reuse.h"
#include "harness/experiment.h"

enum { TILE };
/* A block has at most 32 by 32 threads; a larger tile needs several sums in each. */
enum { LARGEST_SHARED_TILE = 32, SECTOR_WORDS = 8 };

static const struct counter counter_load_sectors = {
    {"load_sectors", UNIT_COUNT, "32-byte sectors that one launch's global loads ask of L1"},
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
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
    const struct launch launch = {reuse_kernel(style, tile), &args,
                                  elements / (style == REUSE_GLOBAL ? REUSE_THREADS : tile * tile),
                                  style == REUSE_SHARED ? tile * tile : REUSE_THREADS};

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
                             .peak = card_peak_gop_per_s(trial_card(trial), ARITHMETIC_FP32),
                             .check = {args.c, elements, ELEMENT_F32, product, &factors,
                                       .tolerance = 1e-5, .samples = 512},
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
static double model(const struct findings *findings, struct point point, const void *lines)
{
    (void)findings;
    if (point.variant == REUSE_GLOBAL)
        return NO_VALUE;
    return 1 / line_at(((const struct line *)lines)[point.variant], 1 / point.keys[TILE]);
}

static struct line fit_loads(struct findings *findings, enum reuse_style style)
{
    const struct series series =
        findings_series(findings, (struct point){style}, TILE, 1, REUSE_LARGEST_TILE);
    for (size_t i = 0; i < series.count; i++) {
        series.x[i] = 1 / series.x[i];
        series.y[i] = 1 / series.y[i];
    }
    return fit_line(series.x, series.y, series.count);
}

static void fit(struct findings *findings)
{
    const struct point global = {REUSE_GLOBAL}, shared = {REUSE_SHARED, {LARGEST_SHARED_TILE}};
    findings_constant(findings, "reuse_speedup", findings_slowdown(findings, global));
    findings_constant(
        findings, "reuse_shared_speedup",
        estimate_ratio(findings_result(findings, shared), findings_result(findings, global)));
    findings_constant(findings, "reuse_gflop_per_s", findings_result(findings, control(global)));
    const struct line lines[] = {[REUSE_SHARED] = fit_loads(findings, REUSE_SHARED),
                                 [REUSE_REGISTERS] = fit_loads(findings, REUSE_REGISTERS)};
    findings_model(findings, model, lines);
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
            [REUSE_GLOBAL] = {"global", "both factors straight from global memory", ONLY(TILE)},
            [REUSE_SHARED] = {"shared", "tiles in shared memory, one sum a thread"},
            [REUSE_REGISTERS] = {"registers", "the same with a square of sums in each thread"},
        },
    .axes = {{"tile", UNIT_COUNT, "side of the square that one block computes",
              .allowed = "8:128:x2"}},
    .full = {{ALL_VARIANTS, {"8:128:x2"}}},
    .quick = {{ALL_VARIANTS, {"8:128:x2"}}},
    .counted = {{ALL_VARIANTS, {"8,32,128"}}},
    .result = {"gflop_per_s", UNIT_GFLOP_PER_S, "FP32 operations a second"},
    .details =
        {
            {"rows", UNIT_COUNT, "rows of the product, which follow the count of SMs"},
            {"flop_per_byte", UNIT_FLOP_PER_BYTE,
             "for each byte that threads load from global memory"},
        },
    .counters = {&counter_load_sectors, &counter_dram_bytes},
    .constants =
        {
            {"reuse_speedup", UNIT_RATIO, BETTER_HIGHER, KIND_CURE,
             "Gain in a matrix product from 8 by 8 sums in each thread's registers",
             "tiling a matrix product"},
            {"reuse_shared_speedup", UNIT_RATIO, BETTER_HIGHER, KIND_CURE,
             "Gain from tiles of 32 by 32 in shared memory alone"},
            {"reuse_gflop_per_s", UNIT_GFLOP_PER_S, BETTER_HIGHER, KIND_CURE,
             "Rate of the product with 8 by 8 sums in each thread"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.1,
};
