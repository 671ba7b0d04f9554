#include "kernels/layout.h"
#include "harness/experiment.h"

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
    const struct launch launch = {layout_fields_kernel(fields_read), &records.args, blocks,
                                  LAYOUT_THREADS};

    const double pitch_bytes = (double)records.args.record_pitch * WORD_BYTES;
    const double sectors = WARP_LANES * fmin(1, pitch_bytes / SECTOR_BYTES);
    const double useful_bytes = (double)count * fields_read * WORD_BYTES;
    trial_detail(trial, "useful_bytes", useful_bytes);
    trial_expect(trial, &counter_load_sectors_per_request, sectors * 0.99, sectors * 1.01);
    trial_measure(trial, &(struct measurement){
                             .launch = &launch,
                             .amount = useful_bytes,
                             .peak = card_peak_gb_per_s(trial_card(trial)),
                             .check = {records.args.out, blocks * LAYOUT_THREADS / WARP_LANES,
                                       ELEMENT_U32, folded_by_warp, &records, .samples = 256},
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
    const struct launch launch = {layout_move_kernel(point.variant - COPY), &matrix.args,
                                  words / LAYOUT_TILE / LAYOUT_TILE, LAYOUT_THREADS};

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
                             .check = {matrix.args.out, words, ELEMENT_U32, moved_word, &matrix},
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
static double dram_rate(const struct findings *findings, struct point point, double fetch)
{
    const double size = point.keys[STRUCT_BYTES];
    const double useful = point.keys[FIELDS_READ] * WORD_BYTES;
    const double step = alignment(size, fetch);
    const double moved = ceil(useful / step) * step + fetch - step;
    return findings_result(findings, control(point)).value * useful / (size < moved ? size : moved);
}

/* L1 has banks as shared memory does, and the more aligned the structs, the more lanes of a load
 * meet in one. With structs of a whole line, all do. */
static double model(const struct findings *findings, struct point point, const void *fetch_bytes)
{
    if (point.variant != AOS)
        return NO_VALUE;
    const double dram = dram_rate(findings, point, *(const double *)fetch_bytes);
    const double l1 = findings_result(findings, whole_lines).value * LINE_BYTES /
                      alignment(point.keys[STRUCT_BYTES], LINE_BYTES);
    return isnan(dram) || dram < l1 ? dram : l1;
}

/* The piece that best explains the structs of which one field is read. */
static double fit_fetch_bytes(struct findings *findings)
{
    const struct series series =
        findings_series(findings, (struct point){AOS, {1}}, STRUCT_BYTES, WORD_BYTES, LINE_BYTES);
    double best = NO_VALUE, least = HUGE_VAL;
    for (unsigned bytes = SECTOR_BYTES; bytes <= LINE_BYTES && series.count > 0; bytes *= 2) {
        double misfit = 0;
        for (size_t i = 0; i < series.count; i++)
            misfit += pow(log(dram_rate(findings, series.points[i], bytes) / series.y[i]), 2);
        if (misfit < least) {
            least = misfit;
            best = bytes;
        }
    }
    return best;
}

static struct estimate move_rate(const struct findings *findings, unsigned variant)
{
    return findings_result(findings, (struct point){variant, {[COLUMNS] = TYPICAL_COLUMNS}});
}

static void fit(struct findings *findings)
{
    findings_constant(findings, "soa_speedup",
                      findings_slowdown(findings, (struct point){AOS, {1, LINE_BYTES}}));
    findings_constant(findings, "soa_all_fields_speedup", findings_slowdown(findings, whole_lines));
    findings_constant(findings, "transpose_slowdown",
                      estimate_ratio(move_rate(findings, COPY), move_rate(findings, NAIVE)));
    findings_constant(findings, "transpose_speedup",
                      estimate_ratio(move_rate(findings, PADDED), move_rate(findings, NAIVE)));
    findings_constant(findings, "transpose_padding_speedup",
                      estimate_ratio(move_rate(findings, PADDED), move_rate(findings, TILED)));
    const double fetch_bytes = fit_fetch_bytes(findings);
    findings_model(findings, model, &fetch_bytes);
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
            {"aos", "the first fields of each struct in an array", ONLY(COLUMNS)},
            {"soa", "the same fields, each from an array of its own",
             ONLY(STRUCT_BYTES) | ONLY(COLUMNS)},
            {"copy", "a matrix copied tile by tile", RECORD_AXES},
            {"transpose-naive", "rows loaded, and stored straight into columns", RECORD_AXES},
            {"transpose-tiled", "each tile turned in shared memory", RECORD_AXES},
            {"transpose-padded", "the same with a word of padding in each row", RECORD_AXES},
        },
    .axes =
        {
            {"fields_read", UNIT_COUNT, "4-byte fields read of each record", .allowed = "1:32:x2"},
            {"struct_bytes", UNIT_BYTES, "size of one struct", WORD_BYTES, LINE_BYTES, WORD_BYTES},
            {"columns", UNIT_COUNT, "words in a row of the matrix", .allowed = "256:262144:x2"},
        },
    .full =
        {
            {ONLY(AOS) | ONLY(SOA), {"1:32:x2", "4:32:4,40:64:8,80:128:16"}},
            {MOVES, {NULL, NULL, "1024:65536:x2"}},
        },
    .quick =
        {
            {ONLY(AOS) | ONLY(SOA), {"1,4,32", "8,32,64,128"}},
            {MOVES, {NULL, NULL, "8192"}},
        },
    .counted =
        {
            {ONLY(AOS) | ONLY(SOA), {"1", "8,32,128"}},
            {ONLY(AOS), {"32", "128"}},
            {MOVES, {NULL, NULL, "8192"}},
        },
    .result = {"gb_per_s", UNIT_GB_PER_S, "useful bytes a second"},
    .details =
        {
            {"useful_bytes", UNIT_BYTES, "bytes that one launch asks to read and write"},
            {"rows", UNIT_COUNT, "rows of the matrix, whose size follows the card's L2"},
        },
    .counters = {&counter_load_sectors_per_request, &counter_store_sectors_per_request,
                 &counter_dram_bytes, &counter_bank_conflicts},
    .constants =
        {
            {"soa_speedup", UNIT_RATIO, BETTER_HIGHER, KIND_CURE,
             "Gain from a struct of arrays, with one field of 32 read", "a struct of arrays"},
            {"soa_all_fields_speedup", UNIT_RATIO, BETTER_NEITHER, KIND_CURE,
             "The same with all 32 fields read"},
            {"transpose_slowdown", UNIT_RATIO, BETTER_LOWER, KIND_COST,
             "Bandwidth lost by a naive transpose against a copy"},
            {"transpose_speedup", UNIT_RATIO, BETTER_HIGHER, KIND_CURE,
             "Gain from transposing through a padded tile in shared memory"},
            {"transpose_padding_speedup", UNIT_RATIO, BETTER_HIGHER, KIND_CURE,
             "The part of that gain which comes from the padding"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.8,
};
