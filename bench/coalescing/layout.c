#include "kernels/coalescing/layout.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

/* The last four follow enum layout_move. */
enum { AOS, SOA, COPY, NAIVE, TILED, PADDED };
enum { FIELDS_READ, STRUCT_BYTES, COLUMNS };
enum { WORD_BYTES = 4, SECTOR_BYTES = 32, LINE_BYTES = 128, TYPICAL_COLUMNS = 8192 };

#define MOVES (ONLY(COPY) | ONLY(NAIVE) | ONLY(TILED) | ONLY(PADDED))
#define RECORD_AXES (ONLY(FIELDS_READ) | ONLY(STRUCT_BYTES))

static const struct point whole_lines = {AOS, {LAYOUT_MOST_FIELDS, LINE_BYTES}};

struct records {
    struct layout_fields_args args;
    unsigned fields_read, per_thread;
    uint32_t seed;
};

static double folded_by_warp(size_t warp, const void *context)
{
    const struct records *records = context;
    const size_t warps_per_block = LAYOUT_THREADS / WARP_LANES;
    const size_t first = warp / warps_per_block * records->per_thread * LAYOUT_THREADS +
                         warp % warps_per_block * WARP_LANES;
    uint32_t folded = 0;
    for (size_t i = 0; i < (size_t)records->per_thread * WARP_LANES; i++) {
        const size_t record = first + i / WARP_LANES * LAYOUT_THREADS + i % WARP_LANES;
        for (size_t field = 0; field < records->fields_read; field++)
            folded ^= pattern_word(records->seed, record * records->args.record_pitch +
                                                      field * records->args.field_pitch);
    }
    return folded;
}

struct matrix {
    struct layout_move_args args;
    bool transposed;
    uint32_t seed;
};

static double moved_word(size_t index, const void *context)
{
    const struct matrix *matrix = context;
    const size_t rows = matrix->args.rows, columns = matrix->args.columns;
    return pattern_word(matrix->seed,
                        matrix->transposed ? index % rows * columns + index / rows : index);
}

/* Arrays that are not read cost nothing, so a struct of arrays has only those that are. The buffer
 * is then the same for every point, and every cache line of it is touched. */
static void measure_records(struct trial *trial, struct point point)
{
    const size_t bytes = trial_dram_bytes(trial, 1, 20);
    const unsigned fields_read = (unsigned)point.keys[FIELDS_READ];
    const size_t fields =
        point.variant == AOS ? (size_t)point.keys[STRUCT_BYTES] / WORD_BYTES : fields_read;
    const unsigned per_thread = LAYOUT_RECORDS_PER_THREAD(fields_read);
    const size_t blocks = bytes / WORD_BYTES / fields / per_thread / LAYOUT_THREADS;
    const size_t count = blocks * per_thread * LAYOUT_THREADS;
    const struct input in = trial_input(trial, bytes, PATTERN_WORDS);
    const struct records records = {
        {in.data, trial_buffer(trial, bytes / LAYOUT_LEAST_LOADS / WARP_LANES),
         .record_pitch = point.variant == AOS ? fields : 1,
         .field_pitch = point.variant == AOS ? 1 : count},
        fields_read,
        per_thread,
        in.seed,
    };
    const struct launch launch = {.kernel = layout_fields_kernel(fields_read),
                                  .args = &records.args,
                                  .blocks = blocks,
                                  .threads = LAYOUT_THREADS};

    const double pitch_bytes = (double)records.args.record_pitch * WORD_BYTES;
    const double sectors = WARP_LANES * fmin(1, pitch_bytes / SECTOR_BYTES);
    const double useful_bytes = (double)count * fields_read * WORD_BYTES;
    trial_detail(trial, "useful_bytes", useful_bytes);
    trial_expect(trial, &counter_load_sectors_per_request, sectors * 0.99, sectors * 1.01);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = useful_bytes,
                             .peak = card_peak_gb_per_s(trial_card(trial)),
                             .check = {.output = records.args.out,
                                       .count = blocks * LAYOUT_THREADS / WARP_LANES,
                                       .element = ELEMENT_U32,
                                       .reference = folded_by_warp,
                                       .context = &records,
                                       .samples = 256},
                         });
}

static void measure_matrix(struct trial *trial, struct point point)
{
    const size_t bytes = trial_dram_bytes(trial, 2, 5), words = bytes / WORD_BYTES;
    const uint32_t columns = (uint32_t)point.keys[COLUMNS], rows = (uint32_t)(words / columns);
    if (rows < LAYOUT_TILE)
        trial_skip(trial, "a buffer of %s holds too few rows of this length for one tile",
                   as_size((double)bytes).text);
    const struct input in = trial_input(trial, bytes, PATTERN_WORDS);
    const struct matrix matrix = {
        {in.data, trial_buffer(trial, bytes), rows, columns}, point.variant != COPY, in.seed};
    const struct launch launch = {.kernel = layout_move_kernel(point.variant - COPY),
                                  .args = &matrix.args,
                                  .blocks = words / LAYOUT_TILE / LAYOUT_TILE,
                                  .threads = LAYOUT_THREADS};

    const double sectors = point.variant == NAIVE ? WARP_LANES : LINE_BYTES / SECTOR_BYTES;
    /* A warp that reads a column of an unpadded tile needs a pass for each lane. The counter also
     * takes in the passes lost to global loads that are arriving. */
    const double column_conflicts = (double)words / WARP_LANES * (WARP_LANES - 1);
    const double conflicts = point.variant == TILED ? column_conflicts : 0;
    trial_detail(trial, "useful_bytes", 2.0 * (double)bytes);
    trial_detail(trial, "rows", rows);
    trial_expect(trial, &counter_store_sectors_per_request, sectors * 0.99, sectors * 1.01);
    trial_expect(trial, &counter_bank_conflicts, conflicts * 0.99,
                 conflicts + column_conflicts * 0.1);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = 2.0 * (double)bytes,
                             .peak = card_peak_gb_per_s(trial_card(trial)),
                             .check = {.output = matrix.args.out,
                                       .count = words,
                                       .element = ELEMENT_U32,
                                       .reference = moved_word,
                                       .context = &matrix},
                         });
}

static void measure(struct trial *trial, struct point point)
{
    if (point.variant < COPY)
        measure_records(trial, point);
    else
        measure_matrix(trial, point);
}

static bool applies(struct point point)
{
    return point.variant != AOS || point.keys[FIELDS_READ] * WORD_BYTES <= point.keys[STRUCT_BYTES];
}

static struct point control(struct point point)
{
    point.variant = point.variant < COPY ? SOA : COPY;
    return point;
}

/* The largest power of two, up to `most`, that divides the size. */
static double alignment(double size, double most)
{
    while (fmod(size, most) > 0)
        most /= 2;
    return most;
}

/* DRAM moves every aligned piece of `fetch_bytes` in which a field that is read lies. Structs start
 * at multiples of `step` within a piece, each as often as the others. */
static double dram_rate(const struct results *results, struct point point, double fetch)
{
    const double size = point.keys[STRUCT_BYTES];
    const double useful = point.keys[FIELDS_READ] * WORD_BYTES;
    const double step = alignment(size, fetch);
    const double moved = ceil(useful / step) * step + fetch - step;
    return results_at(results, control(point)).value * useful / (size < moved ? size : moved);
}

/* L1 has banks as shared memory does, and the more aligned the structs, the more lanes of a load
 * meet in one. With structs of a whole line, all do. */
static double model(const struct results *results, struct point point, const void *fetch_bytes)
{
    if (point.variant != AOS)
        return NO_VALUE;
    const double dram = dram_rate(results, point, *(const double *)fetch_bytes);
    const double l1 = results_at(results, whole_lines).value * LINE_BYTES /
                      alignment(point.keys[STRUCT_BYTES], LINE_BYTES);
    return isnan(dram) || dram < l1 ? dram : l1;
}

/* The piece that best explains the structs of which one field is read. */
static double fit_fetch_bytes(struct results *results)
{
    const struct series series =
        results_series(results, (struct point){AOS, {1}}, STRUCT_BYTES, WORD_BYTES, LINE_BYTES);
    double best = NO_VALUE, least = HUGE_VAL;
    for (unsigned bytes = SECTOR_BYTES; bytes <= LINE_BYTES && series.count > 0; bytes *= 2) {
        double misfit = 0;
        for (size_t i = 0; i < series.count; i++)
            misfit += pow(log(dram_rate(results, series.points[i], bytes) / series.y[i]), 2);
        if (misfit < least) {
            least = misfit;
            best = bytes;
        }
    }
    return best;
}

static struct estimate move_rate(const struct results *results, unsigned variant)
{
    return results_at(results, (struct point){variant, {[COLUMNS] = TYPICAL_COLUMNS}});
}

static void fit(struct results *results)
{
    results_add_constant(results, "soa_speedup",
                         results_slowdown(results, (struct point){AOS, {1, LINE_BYTES}}));
    results_add_constant(results, "soa_all_fields_speedup", results_slowdown(results, whole_lines));
    results_add_constant(results, "transpose_slowdown",
                         estimate_ratio(move_rate(results, COPY), move_rate(results, NAIVE)));
    results_add_constant(results, "transpose_speedup",
                         estimate_ratio(move_rate(results, PADDED), move_rate(results, NAIVE)));
    results_add_constant(results, "transpose_padding_speedup",
                         estimate_ratio(move_rate(results, PADDED), move_rate(results, TILED)));
    const double fetch_bytes = fit_fetch_bytes(results);
    results_fill_model(results, model, &fetch_bytes);
}

const struct experiment layout_experiment = {
    .name = "layout",
    .bottleneck = BOTTLENECK_COALESCING,
    .question = "How much bandwidth comes back when the data is laid out for the warp?",
    .how_to_read =
        "An array of structs drags the fields that are not read through DRAM with those that are, "
        "and a struct of arrays does not. A naive transpose scatters its stores. Turning each tile "
        "in shared memory makes them dense, and padding the tile removes its bank conflicts.",
    .variants =
        {
            {.name = "aos",
             .description = "the first fields of each struct in an array",
             .without_axes = ONLY(COLUMNS)},
            {.name = "soa",
             .description = "each field read from an array of its own",
             .without_axes = ONLY(STRUCT_BYTES) | ONLY(COLUMNS)},
            {.name = "copy",
             .description = "a matrix copied tile by tile",
             .without_axes = RECORD_AXES},
            {.name = "transpose-naive",
             .description = "rows loaded, and stored straight into columns",
             .without_axes = RECORD_AXES},
            {.name = "transpose-tiled",
             .description = "each tile turned in shared memory",
             .without_axes = RECORD_AXES},
            {.name = "transpose-padded",
             .description = "each tile turned in shared memory, with a word of padding in each row",
             .without_axes = RECORD_AXES},
        },
    .axes =
        {
            {.name = "fields_read",
             .unit = UNIT_COUNT,
             .description = "4-byte fields read of each record",
             .allowed = "1:32:x2"},
            {.name = "struct_bytes",
             .unit = UNIT_BYTES,
             .description = "size of one struct",
             .min = WORD_BYTES,
             .max = LINE_BYTES,
             .step = WORD_BYTES},
            {.name = "columns",
             .unit = UNIT_COUNT,
             .description = "words in a row of the matrix",
             .allowed = "256:262144:x2"},
        },
    .full =
        {
            {.variants = ONLY(AOS) | ONLY(SOA), .values = {"1:32:x2", "4:32:4,40:64:8,80:128:16"}},
            {.variants = MOVES, .values = {NULL, NULL, "1024:65536:x2"}},
        },
    .quick =
        {
            {.variants = ONLY(AOS) | ONLY(SOA), .values = {"1,4,32", "8,32,64,128"}},
            {.variants = MOVES, .values = {NULL, NULL, "8192"}},
        },
    .counted =
        {
            {.variants = ONLY(AOS) | ONLY(SOA), .values = {"1", "8,32,128"}},
            {.variants = ONLY(AOS), .values = {"32", "128"}},
            {.variants = MOVES, .values = {NULL, NULL, "8192"}},
        },
    .result = {.name = "gb_per_s", .unit = UNIT_GB_PER_S, .description = "useful bytes a second"},
    .details =
        {
            {.name = "useful_bytes",
             .unit = UNIT_BYTES,
             .description = "bytes that one launch asks to read and write"},
            {.name = "rows",
             .unit = UNIT_COUNT,
             .description = "rows of the matrix, whose size follows the card's L2"},
        },
    .counters = {&counter_load_sectors_per_request, &counter_store_sectors_per_request,
                 &counter_dram_bytes, &counter_bank_conflicts},
    .constants =
        {
            {.name = "soa_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain from a struct of arrays, with one field of 32 read",
             .headline = "a struct of arrays"},
            {.name = "soa_all_fields_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_CURE,
             .description = "Gain from a struct of arrays, with all 32 fields read"},
            {.name = "transpose_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Bandwidth lost by a naive transpose against a copy"},
            {.name = "transpose_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description = "Gain from transposing through a padded tile in shared memory"},
            {.name = "transpose_padding_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_HIGHER,
             .kind = KIND_CURE,
             .description =
                 "Gain in a tiled transpose from padding the tile's rows in shared memory"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.8,
};
