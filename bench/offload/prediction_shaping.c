/* First ports that may shape the model: their references, sizes and descriptions. */

#include "bench/offload/prediction_programs.h"
#include "bench/offload/prediction_references.h"
#include "kernels/offload/shaping.h"

#include <string.h>

enum { PENDULUM_STEPS = 20, JACOBI_STEPS = 30 };

static double scale(size_t index, const void *task)
{
    return SCALE_A * task_real(task, index);
}

static double polynomial(size_t index, const void *task)
{
    const double x = task_real(task, index);
    double sum = 0, power = 1;
    for (unsigned k = 0; k <= POLYNOMIAL_DEGREE; k++) {
        sum += power / (k + 1);
        power *= x;
    }
    return sum;
}

static double series(size_t index, const void *task)
{
    const double x = task_real(task, index);
    return (1 - pow(x, SERIES_DEGREE + 1)) / (1 - x);
}

static double blur(size_t index, const void *task)
{
    double sum = 0;
    for (size_t y = 0; y < BLUR_SIDE; y++)
        for (size_t x = 0; x < BLUR_SIDE; x++)
            sum += task_real(task, index + y * BLUR_WIDTH + x);
    return sum / (BLUR_SIDE * BLUR_SIDE);
}

static double dot(size_t block, const void *context)
{
    const struct task *task = context;
    double sum = 0;
    for (size_t i = block * TASK_THREADS; i < (block + 1) * TASK_THREADS; i++)
        sum += task_real(task, i) * task_real(task, task->items + i);
    return sum;
}

static double product(size_t index, const void *task)
{
    return product_element(task, index, PRODUCT_SIDE, PRODUCT_SIDE);
}

static double mma_product(size_t index, const void *task)
{
    return product_element(task, index, MMA_PRODUCT_SIDE, MMA_PRODUCT_SIDE);
}

static double lookup(size_t index, const void *context)
{
    const struct task *task = context;
    return task_real(task, task_word(task, index) % task->items);
}

static double group_sum(size_t group, const void *context)
{
    static struct tally tally;
    static double sums[GROUP_SUM_GROUPS];
    const struct task *task = context;
    if (tally_is_stale(&tally, task)) {
        memset(sums, 0, sizeof sums);
        for (size_t i = 0; i < task->items; i++)
            sums[task_word(task, i) % GROUP_SUM_GROUPS] += task_real(task, i);
    }
    return sums[group];
}

static double kepler(size_t index, const void *context)
{
    const struct task *task = context;
    const double mean = task_real(task, index),
                 eccentricity = task_real(task, task->items + index) / 2;
    double anomaly = mean;
    for (unsigned round = 0; round < KEPLER_ROUNDS; round++)
        anomaly -=
            (anomaly - eccentricity * sin(anomaly) - mean) / (1 - eccentricity * cos(anomaly));
    return anomaly;
}

static double pendulum(size_t index, const void *context)
{
    const struct task *task = context;
    const size_t own = index % task->items;
    double angle = task_real(task, own), speed = task_real(task, task->items + own);
    for (unsigned step = 0; step < PENDULUM_STEPS; step++) {
        speed -= PENDULUM_STEP * sin(angle);
        angle += PENDULUM_STEP * speed;
    }
    return index < task->items ? angle : speed;
}

static double gamma_corrected(size_t index, const void *task)
{
    return sqrt(task_real(task, index));
}

static double heat_3d(size_t index, const void *task)
{
    const size_t own = index + HEAT_PLANE;
    double around = 0;
    for (size_t apart = 1; apart <= HEAT_PLANE; apart *= HEAT_WIDTH)
        around += task_real(task, own - apart) + task_real(task, own + apart);
    return HEAT_KEPT * task_real(task, own) + HEAT_SHARED * around;
}

static double tall_product(size_t index, const void *task)
{
    return product_element(task, index, TALL_COLUMNS, TALL_DEPTH);
}

static double dense_layer(size_t index, const void *task)
{
    return product_element(task, index, DENSE_COLUMNS, DENSE_DEPTH);
}

static double edges(size_t edge, const void *context)
{
    const struct task *task = context;
    const size_t nodes = 2 * task->items;
    return task_real(task, task_word(task, edge) % nodes) -
           task_real(task, task_word(task, task->items + edge) % nodes);
}

static double deposit(size_t point, const void *context)
{
    static struct tally tally;
    static double charges[DEPOSIT_CELLS + 1];
    const struct task *task = context;
    if (tally_is_stale(&tally, task)) {
        memset(charges, 0, sizeof charges);
        for (size_t i = 0; i < task->items; i++) {
            const double place = task_real(task, i) * DEPOSIT_CELLS;
            const size_t cell = (size_t)place;
            charges[cell] += (double)cell + 1 - place;
            charges[cell + 1] += place - (double)cell;
        }
    }
    return charges[point];
}

/* By the chord between the two places, which is another formula than the kernel's. */
static double distance(size_t index, const void *context)
{
    const struct task *task = context;
    const double from = task_real(task, index), to = task_real(task, task->items + index),
                 east = task_real(task, 3 * task->items + index) -
                        task_real(task, 2 * task->items + index);
    const double across = hypot(cos(to) * cos(east) - cos(from), cos(to) * sin(east));
    return 2 * asin(hypot(across, sin(to) - sin(from)) / 2);
}

/* The sweeps spread a value as a random walk would, which is binomial along each diagonal. */
static double jacobi(size_t index, const void *context)
{
    const struct task *task = context;
    double chances[JACOBI_STEPS + 1] = {ldexp(1, -JACOBI_STEPS)}, sum = 0;
    for (unsigned k = 1; k <= JACOBI_STEPS; k++)
        chances[k] = chances[k - 1] * (JACOBI_STEPS + 1 - k) / k;
    for (size_t a = 0; a <= JACOBI_STEPS; a++)
        for (size_t b = 0; b <= JACOBI_STEPS; b++) {
            const size_t cell = index + (a + b - JACOBI_STEPS) + (a - b) * JACOBI_WIDTH;
            sum += chances[a] * chances[b] * task_real(task, cell % task->items);
        }
    return sum;
}

static double gray(size_t index, const void *context)
{
    const struct task *task = context;
    return GRAY_RED * task_real(task, index) + GRAY_GREEN * task_real(task, task->items + index) +
           GRAY_BLUE * task_real(task, 2 * task->items + index);
}

static double nearest(size_t index, const void *context)
{
    const struct task *task = context;
    double least = HUGE_VAL;
    for (size_t centre = 0; centre < NEAREST_CENTRES; centre++) {
        double squared = 0;
        for (size_t axis = 0; axis < NEAREST_AXES; axis++)
            squared += pow(task_real(task, axis * task->items + index) -
                               task_real(task, NEAREST_AXES * (task->items + centre) + axis),
                           2);
        least = fmin(least, squared);
    }
    return least;
}

const struct program shaping_programs[SHAPING_PROGRAMS] = {
    {.items = {0, 1 << 21, 1 << 25},
     .flop = 1,
     .bytes = {8},
     .reals_in = {1},
     .out = {1},
     .kernel = scale_kernel,
     .check = {.element = ELEMENT_F32, .reference = scale, .tolerance = 1e-6}},
    {.items = {0, 1 << 21, 1 << 25},
     .flop = 2 * POLYNOMIAL_DEGREE,
     .bytes = {8},
     .reals_in = {1},
     .out = {1},
     .kernel = polynomial_kernel,
     .check = {.element = ELEMENT_F32, .reference = polynomial, .tolerance = 1e-5, .samples = 512}},
    {.items = {0, 1 << 21, 1 << 25},
     .flop = BLUR_SIDE * BLUR_SIDE + 1,
     .bytes = {8},
     .reread_bytes = 4 * (BLUR_SIDE * BLUR_SIDE - 1),
     .reals_in = {1, BLUR_SIDE *BLUR_WIDTH},
     .out = {1},
     .kernel = blur_kernel,
     .check = {.element = ELEMENT_F32, .reference = blur, .tolerance = 1e-5, .samples = 512}},
    {.items = {0, 1 << 21, 1 << 24},
     .flop = 2,
     .bytes = {8},
     .reread_bytes = 8,
     .reals_in = {2},
     .out = {1.0 / TASK_THREADS},
     .kernel = dot_kernel,
     .check = {.element = ELEMENT_F32, .reference = dot, .tolerance = 1e-5, .samples = 128}},
    {.items = {0, 1 << 18, 1 << 21},
     .flop = 2 * PRODUCT_SIDE,
     .bytes = {8, 4 * PRODUCT_SIDE *PRODUCT_SIDE},
     .reread_bytes = 8 * PRODUCT_SIDE * (1 + 1.0 / PRODUCT_TILE),
     .threads = PRODUCT_TILE * PRODUCT_TILE,
     .reals_in = {1, PRODUCT_SIDE *PRODUCT_SIDE},
     .out = {1},
     .kernel = product_kernel,
     .check = {.element = ELEMENT_F32, .reference = product, .tolerance = 1e-4, .samples = 64}},
    {.items = {0, 1 << 19, 1 << 22},
     .flop = 2 * MMA_PRODUCT_SIDE,
     .bytes = {6, 2 * MMA_PRODUCT_SIDE *MMA_PRODUCT_SIDE},
     .reread_bytes = 4.0 * MMA_PRODUCT_SIDE / 16,
     .type = TYPE_FP16,
     .tensor = true,
     .thread_items = 8,
     .reals_in = {1, MMA_PRODUCT_SIDE *MMA_PRODUCT_SIDE},
     .out = {1},
     .kernel = mma_product_kernel,
     .check = {.element = ELEMENT_F32, .reference = mma_product, .tolerance = 5e-3, .samples = 32}},
    {.items = {0, 1 << 21, 1 << 25},
     .bytes = {8},
     .gathers = 1,
     .table_bytes_each = 4,
     .reals_in = {1},
     .words_in = {1},
     .out = {1},
     .kernel = lookup_kernel,
     .check = {.element = ELEMENT_F32, .reference = lookup}},
    {.items = {0, 1 << 18, 1 << 22},
     .flop = 1,
     .bytes = {8},
     .atomics = 1,
     .atomic_addresses = GROUP_SUM_GROUPS,
     .reals_in = {1},
     .words_in = {1},
     .out = {0, GROUP_SUM_GROUPS},
     .kernel = group_sum_kernel,
     .check = {.element = ELEMENT_F32, .reference = group_sum, .tolerance = 1e-4}},
    {.items = {0, 1 << 20, 1 << 23},
     .flop = 2 + KEPLER_ROUNDS * (8 + FP64_DIVISION_FLOP + 2 * FP64_FUNCTION_FLOP),
     .bytes = {24},
     .type = TYPE_FP64,
     .reals_in = {2},
     .out = {1},
     .kernel = kepler_kernel,
     .check = {.element = ELEMENT_F64, .reference = kepler, .tolerance = 1e-12, .samples = 512}},
    {.items = {0, 1 << 18, 1 << 23},
     .flop = 4 + FUNCTION_FLOP,
     .bytes = {16},
     .steps = PENDULUM_STEPS,
     .reals_in = {2},
     .out = {2},
     .kernel = pendulum_kernel,
     .check = {.element = ELEMENT_F32, .reference = pendulum, .tolerance = 1e-5, .samples = 512}},
    {.items = {1 << 16, 1 << 20, 1 << 23},
     .flop = FUNCTION_FLOP,
     .bytes = {8},
     .pageable = true,
     .reals_in = {1},
     .out = {1},
     .kernel = gamma_kernel,
     .check = {.element = ELEMENT_F32, .reference = gamma_corrected, .tolerance = 1e-6}},
    {.items = {0, 1 << 21, 1 << 25},
     .flop = 8,
     .bytes = {8},
     .reread_bytes = 24,
     .reals_in = {1, 2 * HEAT_PLANE},
     .out = {1},
     .kernel = heat_3d_kernel,
     .check = {.element = ELEMENT_F32, .reference = heat_3d, .tolerance = 1e-6}},
    {.items = {0, 1 << 19, 1 << 23},
     .flop = 2 * TALL_DEPTH,
     .bytes = {4 + 4.0 * TALL_DEPTH / TALL_COLUMNS, 4 * TALL_DEPTH *TALL_COLUMNS},
     .reread_bytes = 8 * TALL_DEPTH * (1 + 1.0 / TALL_TILE),
     .threads = TALL_TILE * TALL_TILE,
     .reals_in = {1.0 * TALL_DEPTH / TALL_COLUMNS, TALL_DEPTH *TALL_COLUMNS},
     .out = {1},
     .kernel = tall_product_kernel,
     .check =
         {.element = ELEMENT_F32, .reference = tall_product, .tolerance = 1e-4, .samples = 128}},
    {.items = {0, 1 << 21, 1 << 23},
     .flop = 2 * DENSE_DEPTH,
     .bytes = {4 + 2.0 * DENSE_DEPTH / DENSE_COLUMNS, 2 * DENSE_DEPTH *DENSE_COLUMNS},
     .reread_bytes = 4.0 * DENSE_DEPTH / (16 * DENSE_FRAGMENTS),
     .type = TYPE_FP16,
     .tensor = true,
     .thread_items = 8 * DENSE_FRAGMENTS * DENSE_FRAGMENTS,
     .reals_in = {1.0 * DENSE_DEPTH / DENSE_COLUMNS, DENSE_DEPTH *DENSE_COLUMNS},
     .out = {1},
     .kernel = dense_layer_kernel,
     .check = {.element = ELEMENT_F32, .reference = dense_layer, .tolerance = 5e-3, .samples = 64}},
    {.items = {0, 1 << 19, 1 << 24},
     .flop = 1,
     .bytes = {12},
     .gathers = 2,
     .table_bytes_each = 8,
     .reals_in = {2},
     .words_in = {2},
     .out = {1},
     .kernel = edges_kernel,
     .check = {.element = ELEMENT_F32, .reference = edges, .tolerance = 1e-6}},
    {.items = {0, 1 << 20, 1 << 23},
     .flop = 5,
     .bytes = {4},
     .atomics = 2,
     .atomic_addresses = DEPOSIT_CELLS + 1,
     .reals_in = {1},
     .out = {0, DEPOSIT_CELLS + 1},
     .kernel = deposit_kernel,
     .check = {.element = ELEMENT_F32, .reference = deposit, .tolerance = 1e-4}},
    {.items = {0, 1 << 19, 1 << 23},
     .flop = 18 + FP64_DIVISION_FLOP + 5 * FP64_FUNCTION_FLOP,
     .bytes = {40},
     .type = TYPE_FP64,
     .reals_in = {4},
     .out = {1},
     .kernel = distance_kernel,
     .check = {.element = ELEMENT_F64, .reference = distance, .tolerance = 1e-12, .samples = 512}},
    {.items = {0, 1 << 20, 1 << 24},
     .flop = 4,
     .bytes = {8},
     .reread_bytes = 12,
     .steps = JACOBI_STEPS,
     .reals_in = {1},
     .out = {1},
     .kernel = jacobi_kernel,
     .check = {.element = ELEMENT_F32, .reference = jacobi, .tolerance = 1e-5, .samples = 64}},
    {.items = {0, 1 << 19, 3 << 21},
     .flop = 5,
     .bytes = {16},
     .pageable = true,
     .reals_in = {3},
     .out = {1},
     .kernel = gray_kernel,
     .check = {.element = ELEMENT_F32, .reference = gray, .tolerance = 1e-6}},
    {.items = {0, 1 << 20, 1 << 24},
     .flop = NEAREST_CENTRES * (3 * NEAREST_AXES + 1),
     .bytes = {4 * NEAREST_AXES + 4},
     .reread_bytes = 4 * NEAREST_AXES * NEAREST_CENTRES,
     .reals_in = {NEAREST_AXES, NEAREST_AXES *NEAREST_CENTRES},
     .out = {1},
     .kernel = nearest_kernel,
     .check = {.element = ELEMENT_F32, .reference = nearest, .tolerance = 1e-6, .samples = 512}},
    {.items = {0, 1 << 21, 1 << 24},
     .flop = 2 * SERIES_DEGREE,
     .bytes = {16},
     .type = TYPE_FP64,
     .reals_in = {1},
     .out = {1},
     .kernel = series_kernel,
     .check = {.element = ELEMENT_F64, .reference = series, .tolerance = 1e-12, .samples = 512}},
};
