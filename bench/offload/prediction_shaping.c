/* First ports that may shape the model: their references, sizes and descriptions. */

#include "bench/offload/prediction_programs.h"
#include "bench/offload/prediction_references.h"
#include "kernels/offload/shaping.h"

#include <string.h>

enum { PENDULUM_STEPS = 20 };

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
     .flop = 1 + KEPLER_ROUNDS * (6 + 3 * FUNCTION_FLOP),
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
};
