/* The programs that also have a CPU version. They shaped the model. */

#include "bench/common/cpu_versions.h"
#include "bench/offload/prediction_programs.h"
#include "kernels/offload/prediction.h"

static double saxpy(size_t index, const void *context)
{
    const struct task *task = context;
    return SAXPY_A * task_real(task, index) + task_real(task, task->items + index);
}

static double stencil(size_t index, const void *task)
{
    const size_t own = index + STENCIL_WIDTH;
    return STENCIL_KEPT * task_real(task, own) +
           STENCIL_SHARED *
               (task_real(task, own - 1) + task_real(task, own + 1) +
                task_real(task, own - STENCIL_WIDTH) + task_real(task, own + STENCIL_WIDTH));
}

static double nbody(size_t index, const void *context)
{
    const struct task *task = context;
    const size_t bodies = task->items, own = index % bodies;
    double pull = 0;
    for (size_t other = 0; other < bodies; other++) {
        double apart[3], squared = NBODY_SOFTENING;
        for (size_t axis = 0; axis < 3; axis++) {
            apart[axis] =
                task_real(task, axis * bodies + other) - task_real(task, axis * bodies + own);
            squared += apart[axis] * apart[axis];
        }
        pull +=
            task_real(task, 3 * bodies + other) * apart[index / bodies] / (squared * sqrt(squared));
    }
    return pull;
}

static double options(size_t index, const void *context)
{
    const struct task *task = context;
    const size_t option = index % task->items;
    const double spot = 1 + task_real(task, option),
                 strike = 1 + task_real(task, task->items + option),
                 years = 1 + task_real(task, 2 * task->items + option);
    const double spread = OPTIONS_VOLATILITY * sqrt(years),
                 discounted = strike * exp(-OPTIONS_RATE * years);
    const double d1 = log(spot / discounted) / spread + spread / 2;
    const double sign = index < task->items ? 1 : -1;
    return sign / 2 *
           (spot * erfc(-sign * d1 / M_SQRT2) - discounted * erfc(-sign * (d1 - spread) / M_SQRT2));
}

/* Counting takes a pass over all items, which serves every bin and every variant. */
static double histogram(size_t bin, const void *context)
{
    static struct histogram {
        size_t items;
        uint32_t seed, counts[HISTOGRAM_BINS];
    } tallies[PROGRAM_SIZES];
    const struct task *task = context;
    struct histogram *tally = tallies;
    while (tally < &tallies[PROGRAM_SIZES - 1] && tally->items != 0 && tally->items != task->items)
        tally++;
    if (tally->items != task->items || tally->seed != task->seed) {
        *tally = (struct histogram){task->items, task->seed};
        for (size_t i = 0; i < task->items; i++)
            tally->counts[(size_t)(pattern_float(task->seed, i) * HISTOGRAM_BINS)]++;
    }
    return tally->counts[bin];
}

static double spmv(size_t row, const void *context)
{
    const struct task *task = context;
    double sum = 0;
    for (size_t entry = row; entry < SPMV_ENTRIES * task->items; entry += task->items) {
        const size_t column = row + task_word(task, entry) % SPMV_BAND;
        sum += task_real(task, entry) * task_real(task, spmv_x_start(task->items) + column);
    }
    return sum;
}

const struct program textbook_programs[TEXTBOOK_PROGRAMS] = {
    {.items = {1 << 14, 1 << 20, 1 << 25},
     .flop = 2,
     .bytes = {12},
     .thread_items = 4,
     .reals_in = {2},
     .out = {1},
     .kernel = saxpy_kernel,
     .on_cpu = saxpy_on_cpu,
     .check = {.element = ELEMENT_F32, .reference = saxpy, .tolerance = 1e-6}},
    {.items = {1 << 14, 1 << 20, 1 << 25},
     .flop = 6,
     .bytes = {8},
     .reread_bytes = 10,
     .thread_items = 4,
     .reals_in = {1, 2 * STENCIL_WIDTH},
     .out = {1},
     .kernel = stencil_kernel,
     .on_cpu = stencil_on_cpu,
     .check = {.element = ELEMENT_F32, .reference = stencil, .tolerance = 1e-6}},
    {.items = {1 << 8, 1 << 12, 1 << 15},
     .pair_flop = 18 + FUNCTION_FLOP,
     .bytes = {28},
     .pair_reread_bytes = 16,
     .reals_in = {4},
     .out = {3},
     .kernel = nbody_kernel,
     .on_cpu = nbody_on_cpu,
     .check = {.element = ELEMENT_F32, .reference = nbody, .tolerance = 2e-3, .samples = 32}},
    {.items = {1 << 14, 1 << 20, 1 << 24},
     .flop = 3 + 11 + 2 * 17 + 9 * FUNCTION_FLOP,
     .bytes = {20},
     .reals_in = {3},
     .out = {2},
     .kernel = options_kernel,
     .on_cpu = options_on_cpu,
     .check = {.element = ELEMENT_F32, .reference = options, .tolerance = 1e-5}},
    {.items = {1 << 14, 1 << 20, 1 << 26},
     .flop = 2,
     .bytes = {4},
     .atomics = 1,
     .atomic_addresses = HISTOGRAM_BINS,
     .private_atomics = true,
     .type = TYPE_INT32,
     .thread_items = HISTOGRAM_THREAD_ITEMS,
     .reals_in = {1},
     .out = {0, HISTOGRAM_BINS},
     .kernel = histogram_kernel,
     .on_cpu = histogram_on_cpu,
     .check = {.element = ELEMENT_U32, .reference = histogram}},
    {.items = {1 << 12, 1 << 17, 1 << 22},
     .flop = 2 * SPMV_ENTRIES,
     .bytes = {8 * SPMV_ENTRIES + 8},
     .reread_bytes = 4 * (SPMV_ENTRIES - 1),
     .reals_in = {SPMV_ENTRIES + 1, SPMV_BAND},
     .words_in = {SPMV_ENTRIES},
     .out = {1},
     .kernel = spmv_kernel,
     .on_cpu = spmv_on_cpu,
     .check = {.element = ELEMENT_F32, .reference = spmv, .tolerance = 1e-5}},
};
