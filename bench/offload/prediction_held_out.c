/* First ports that test the model and never shape it: their references, sizes and descriptions. */

#include "bench/offload/prediction_programs.h"
#include "bench/offload/prediction_references.h"
#include "kernels/offload/held_out.h"

#include <string.h>

enum { HADAMARD_PASSES = 10 };

/* An item's element of one of the input's arrays. The arrays of the output count alike. */
static double field(const struct task *task, size_t array, size_t index)
{
    return task_real(task, array * task->items + index % task->items);
}

/* In closed form: each step turns the phase by the same angle. */
static double springs(size_t index, const void *task)
{
    const double turn = 2 * asin(sqrt(SPRINGS_STEP * field(task, 1, index)) / 2);
    return field(task, 0, index) * cos((SPRINGS_STEPS + 0.5) * turn) / cos(turn / 2);
}

static double lorenz(size_t index, const void *context)
{
    const struct task *task = context;
    double at[] = {field(task, 0, index), field(task, 1, index), field(task, 2, index)};
    for (unsigned step = 0; step < LORENZ_STEPS; step++) {
        const double x = at[0], y = at[1], z = at[2];
        at[0] += LORENZ_STEP * 10 * (y - x);
        at[1] += LORENZ_STEP * (x * (28 - z) - y);
        at[2] += LORENZ_STEP * (x * y - 8 * z / 3);
    }
    return at[index / task->items];
}

static double bond(size_t index, const void *task)
{
    double value = 100;
    for (unsigned year = BOND_YEARS; year-- > 0;)
        value = (value + field(task, 0, index)) /
                (1 + (field(task, 1, index) + year * field(task, 2, index)) / 100);
    return value;
}

static double mixture(size_t index, const void *task)
{
    const double x = task_real(task, index);
    double sum = 0;
    for (size_t k = 0; k < MIXTURE_PARTS; k++)
        sum += field(task, 1, 3 * k) *
               exp(-field(task, 1, 3 * k + 2) * pow(x - field(task, 1, 3 * k + 1), 2));
    return log(sum);
}

static double pressure(size_t index, const void *task)
{
    double energy = field(task, 4, index);
    for (size_t axis = 1; axis <= 3; axis++)
        energy -= pow(field(task, axis, index), 2) / (2 + 2 * field(task, 0, index));
    return 0.4 * energy;
}

/* As the sum of the last payoffs, each by its binomial weight. */
static double binomial(size_t index, const void *task)
{
    double weight = pow(BINOMIAL_DOWN, BINOMIAL_STEPS), sum = 0;
    for (unsigned ups = 0; ups <= BINOMIAL_STEPS; ups++) {
        const double price = field(task, 0, index) * pow(BINOMIAL_RISE, ups);
        sum += weight * fmax(price - field(task, 1, index), 0);
        weight = weight * BINOMIAL_UP / BINOMIAL_DOWN * (BINOMIAL_STEPS - ups) / (ups + 1);
    }
    return sum;
}

static double tones(size_t index, const void *task)
{
    double sum = 0;
    for (size_t k = 0; k < TONES; k++)
        sum += field(task, 1, 3 * k) *
               sin(field(task, 1, 3 * k + 1) * task_real(task, index) + field(task, 1, 3 * k + 2));
    return sum;
}

static double cipher(size_t index, const void *context)
{
    const struct task *task = context;
    const size_t own = index % task->items;
    uint32_t words[] = {task_word(task, own), task_word(task, task->items + own)};
    for (uint32_t turn = 0; turn < 2 * CIPHER_ROUNDS; turn++) {
        const uint32_t side = turn % 2, other = words[1 - side], key = 2 * side + 1;
        words[side] += ((other << 4) + key) ^ (other + (turn / 2 + 1) * CIPHER_DELTA) ^
                       ((other >> 5) + key + 1);
    }
    return words[index >= task->items];
}

static double adam(size_t index, const void *context)
{
    const struct task *task = context;
    const double gradient = field(task, 3, index),
                 mean = 0.9 * field(task, 1, index) + 0.1 * gradient,
                 square = 0.999 * field(task, 2, index) + 0.001 * gradient * gradient,
                 weight = field(task, 0, index) - 0.001 * mean / (sqrt(square) + 1e-8);
    return (double[]){weight, mean, square}[index / task->items];
}

static double row_scan(size_t block, const void *task)
{
    double matches = 0;
    for (size_t row = block * TASK_THREADS; row < (block + 1) * TASK_THREADS; row++)
        matches += task_real(task, row * ROW_SCAN_FIELDS) < 0.5;
    return matches;
}

static double fir(size_t index, const void *task)
{
    double sum = 0;
    for (size_t k = 0; k < FIR_TAPS; k++)
        sum += field(task, 1, FIR_TAPS + k) * task_real(task, index + k);
    return sum;
}

static double sort(size_t index, const void *task)
{
    double values[TASK_THREADS];
    for (size_t i = 0; i < TASK_THREADS; i++)
        values[i] = task_real(task, index - index % TASK_THREADS + i);
    sort_values(values, TASK_THREADS);
    return values[index % TASK_THREADS];
}

static double denoise(size_t index, const void *task)
{
    const double centre = task_real(task, index + DENOISE_CENTRE);
    double sum = 0, weights = 0;
    for (size_t y = 0; y < DENOISE_SIDE; y++)
        for (size_t x = 0; x < DENOISE_SIDE; x++) {
            const double pixel = task_real(task, index + y * DENOISE_WIDTH + x),
                         weight = exp(-DENOISE_SHARPNESS * pow(pixel - centre, 2));
            sum += weight * pixel;
            weights += weight;
        }
    return sum / weights;
}

/* The low bits of the index pick a row of the Hadamard matrix, and the others a column of inputs.
 */
static double hadamard(size_t index, const void *context)
{
    const struct task *task = context;
    const size_t columns = 2 * task->items >> HADAMARD_PASSES;
    double sum = 0;
    for (size_t k = 0; k < 1 << HADAMARD_PASSES; k++)
        sum += (__builtin_parityl(k & index) ? -1 : 1) *
               task_real(task, k * columns + (index >> HADAMARD_PASSES));
    return sum;
}

static double ratings(size_t index, const void *context)
{
    const struct task *task = context;
    const size_t rows = task->items / 2, user = task_word(task, index) % rows,
                 film = task_word(task, task->items + index) % rows;
    double sum = 0;
    for (size_t k = 0; k < RATINGS_FACTORS; k++)
        sum += task_real(task, user * RATINGS_FACTORS + k) *
               task_real(task, film * RATINGS_FACTORS + k);
    return sum;
}

static double walk(size_t node, const void *context)
{
    const struct task *task = context;
    uint32_t choices = task_word(task, node);
    for (unsigned hop = 0; hop < WALK_HOPS; hop++, choices /= WALK_DEGREE)
        node =
            task_word(task, task->items + node * WALK_DEGREE + choices % WALK_DEGREE) % task->items;
    return (double)node;
}

static double sketch(size_t counter, const void *context)
{
    static struct tally tally;
    static uint32_t counts[SKETCH_ROWS << SKETCH_BITS];
    const struct task *task = context;
    if (tally_is_stale(&tally, task)) {
        memset(counts, 0, sizeof counts);
        for (size_t i = 0; i < task->items; i++)
            for (uint32_t row = 0, key = task_word(task, i); row < SKETCH_ROWS; row++)
                counts[sketch_counter(key, row)]++;
    }
    return counts[counter];
}

static double growth(size_t index, const void *task)
{
    const uint32_t law = task_word(task, index) % GROWTH_LAWS;
    double x = 0.5 + task_real(task, index);
    for (unsigned step = 0; step < GROWTH_STEPS; step++)
        x += GROWTH_RATE * (double[]){x * (1 - x), -x * log(x), x / (1 + x), sqrt(x) - x}[law];
    return x;
}

/* A comparison, minimum, maximum, shift or logical operation counts as an addition does. */
const struct program held_out_programs[HELD_OUT_PROGRAMS] = {
    {.items = {0, 1 << 20, 1 << 23},
     .flop = 4 * SPRINGS_STEPS,
     .bytes = {24},
     .type = TYPE_FP64,
     .reals_in = {2},
     .out = {1},
     .kernel = springs_kernel,
     .check = {.element = ELEMENT_F64, .reference = springs, .tolerance = 1e-12}},
    {.items = {0, 1 << 20, 1 << 23},
     .flop = 18 * LORENZ_STEPS,
     .bytes = {48},
     .type = TYPE_FP64,
     .reals_in = {3},
     .out = {3},
     .kernel = lorenz_kernel,
     .check = {.element = ELEMENT_F64, .reference = lorenz, .tolerance = 1e-11, .samples = 512}},
    {.items = {0, 1 << 20, 1 << 23},
     .flop = BOND_YEARS * (6 + FP64_DIVISION_FLOP) + 2,
     .bytes = {32},
     .type = TYPE_FP64,
     .reals_in = {3},
     .out = {1},
     .kernel = bond_kernel,
     .check = {.element = ELEMENT_F64, .reference = bond, .tolerance = 1e-12, .samples = 512}},
    {.items = {0, 1 << 20, 1 << 23},
     .flop = MIXTURE_PARTS * (8 + FP64_FUNCTION_FLOP) + FP64_FUNCTION_FLOP,
     .bytes = {16},
     .reread_bytes = 24 * MIXTURE_PARTS,
     .type = TYPE_FP64,
     .reals_in = {1, 3 * MIXTURE_PARTS},
     .out = {1},
     .kernel = mixture_kernel,
     .check = {.element = ELEMENT_F64, .reference = mixture, .tolerance = 1e-12, .samples = 512}},
    {.items = {0, 1 << 21, 3 << 22},
     .flop = 14 + FP64_DIVISION_FLOP,
     .bytes = {48},
     .type = TYPE_FP64,
     .reals_in = {5},
     .out = {1},
     .kernel = pressure_kernel,
     .check = {.element = ELEMENT_F64, .reference = pressure, .tolerance = 1e-12}},
    {.items = {0, 3 << 19, 3 << 22},
     .flop = 3 * (BINOMIAL_STEPS + 1) * (1 + BINOMIAL_STEPS / 2.0),
     .bytes = {12},
     .reals_in = {2},
     .out = {1},
     .kernel = binomial_kernel,
     .check = {.element = ELEMENT_F32, .reference = binomial, .tolerance = 1e-5, .samples = 512}},
    {.items = {0, 5 << 19, 1 << 24},
     .flop = TONES * (4 + FUNCTION_FLOP),
     .bytes = {8},
     .reread_bytes = 12 * TONES,
     .reals_in = {1, 3 * TONES},
     .out = {1},
     .kernel = tones_kernel,
     .check = {.element = ELEMENT_F32, .reference = tones, .tolerance = 1e-5, .samples = 512}},
    {.items = {0, 1 << 21, 1 << 24},
     .flop = 17 * CIPHER_ROUNDS,
     .bytes = {16},
     .type = TYPE_INT32,
     .words_in = {2},
     .out = {2},
     .kernel = cipher_kernel,
     .check = {.element = ELEMENT_U32, .reference = cipher}},
    {.items = {0, 7 << 19, 5 << 22},
     .flop = 10 + 2 * FUNCTION_FLOP,
     .bytes = {28},
     .reals_in = {4},
     .out = {3},
     .kernel = adam_kernel,
     .check = {.element = ELEMENT_F32, .reference = adam, .tolerance = 1e-5}},
    {.items = {0, 3 << 20, 9 << 21},
     .flop = 2,
     .bytes = {4},
     .stride = ROW_SCAN_FIELDS,
     .reals_in = {ROW_SCAN_FIELDS},
     .out = {1.0 / TASK_THREADS},
     .kernel = row_scan_kernel,
     .check = {.element = ELEMENT_U32, .reference = row_scan, .samples = 512}},
    {.items = {0, 3 << 20, 3 << 23},
     .flop = 2 * FIR_TAPS,
     .bytes = {8},
     .reread_bytes = 8 * FIR_TAPS * (1 + 1.0 / TASK_THREADS),
     .reals_in = {1, 2 * FIR_TAPS},
     .out = {1},
     .kernel = fir_kernel,
     .check = {.element = ELEMENT_F32, .reference = fir, .tolerance = 1e-5, .samples = 512}},
    {.items = {0, 3 << 20, 3 << 23},
     .flop = SORT_STAGES,
     .bytes = {8},
     .reread_bytes = 4 * SORT_STAGES,
     .reals_in = {1},
     .out = {1},
     .kernel = sort_kernel,
     .check = {.element = ELEMENT_F32, .reference = sort, .samples = 128}},
    {.items = {0, 1 << 20, 7 << 20},
     .flop = DENOISE_SIDE * DENOISE_SIDE * (6 + FUNCTION_FLOP) + FUNCTION_FLOP,
     .bytes = {8},
     .reread_bytes = 4 * DENOISE_SIDE * DENOISE_SIDE,
     .pageable = true,
     .reals_in = {1, DENOISE_SIDE *DENOISE_WIDTH},
     .out = {1},
     .kernel = denoise_kernel,
     .check = {.element = ELEMENT_F32, .reference = denoise, .tolerance = 1e-5, .samples = 512}},
    {.items = {0, 1 << 20, 1 << 23},
     .flop = 2,
     .bytes = {16},
     .steps = HADAMARD_PASSES,
     .reals_in = {2},
     .out = {2},
     .kernel = hadamard_kernel,
     .check = {.element = ELEMENT_F32, .reference = hadamard, .tolerance = 1e-3, .samples = 256}},
    {.items = {0, 1 << 19, 1 << 22},
     .flop = 2 * RATINGS_FACTORS,
     .bytes = {12},
     .gathers = 2,
     .gather_bytes = 4 * RATINGS_FACTORS,
     .table_bytes_each = 2 * RATINGS_FACTORS,
     .reals_in = {RATINGS_FACTORS / 2.0},
     .words_in = {2},
     .out = {1},
     .kernel = ratings_kernel,
     .check = {.element = ELEMENT_F32, .reference = ratings, .tolerance = 1e-5}},
    {.items = {0, 1 << 19, 1 << 22},
     .flop = 5 * WALK_HOPS,
     .bytes = {8},
     .gathers = WALK_HOPS,
     .table_bytes_each = 4 * WALK_DEGREE,
     .type = TYPE_INT32,
     .words_in = {1 + WALK_DEGREE},
     .out = {1},
     .kernel = walk_kernel,
     .check = {.element = ELEMENT_U32, .reference = walk}},
    {.items = {0, 1 << 20, 3 << 21},
     .flop = 3 * SKETCH_ROWS,
     .bytes = {4},
     .atomics = SKETCH_ROWS,
     .atomic_addresses = SKETCH_ROWS << SKETCH_BITS,
     .type = TYPE_INT32,
     .words_in = {1},
     .out = {0, SKETCH_ROWS << SKETCH_BITS},
     .kernel = sketch_kernel,
     .check = {.element = ELEMENT_U32, .reference = sketch}},
    {.items = {0, 3 << 18, 3 << 21},
     .flop = 1 + GROWTH_STEPS * (4 + 3.0 * (3 + FUNCTION_FLOP)) / GROWTH_LAWS,
     .bytes = {12},
     .branch_paths = GROWTH_LAWS,
     .reals_in = {1},
     .words_in = {1},
     .out = {1},
     .kernel = growth_kernel,
     .check = {.element = ELEMENT_F32, .reference = growth, .tolerance = 1e-5, .samples = 512}},
};
