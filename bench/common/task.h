#pragma once

/* Work that has a GPU and a CPU version, and the four ways to time it. */

#include "harness/suite/experiment.h"
#include "kernels/common/task.h"

/* CPU_ALL comes last, since its threads spin for some milliseconds after the work has ended. */
enum task_mode { GPU_RESIDENT, GPU_ROUND_TRIP, CPU_CORE, CPU_ALL, TASK_MODES };

/* Does the items from `first` up to `end`. */
typedef void cpu_version(const struct task_args *args, size_t first, size_t end);

struct task {
    size_t items;
    uint32_t rounds;
    /* Of all items together. */
    double flop;

    /* The input holds random reals, and then random words. The reals are doubles if the output is,
     * and otherwise floats or, with `halves`, FP16. */
    size_t real_bytes, word_bytes;
    uint32_t seed;
    /* The reals are FP16. */
    bool halves;

    const void *kernel;
    size_t blocks;
    unsigned threads;
    /* Launches after the first, each of which takes the output of the one before as its input. */
    unsigned further_steps;
    /* A round trip's buffers on the host are not pinned. */
    bool pageable;
    cpu_version *on_cpu;

    /* Leave its output and its context unset: task_measure sets them, the context to this task. */
    struct check check;
    /* The output is added to, so it is cleared before each run. */
    bool accumulates;
};

/* Elements of the input, for a reference. Reals and words are each counted from 0. */
double task_real(const struct task *task, size_t index);
uint32_t task_word(const struct task *task, size_t index);

size_t task_in_bytes(const struct task *task);
size_t task_out_bytes(const struct task *task);
/* Times the task by the host's clock, until the result is on the card for GPU_RESIDENT, and on the
 * host for the other modes. */
struct estimate task_measure(struct trial *trial, const struct task *task,
                             enum task_mode task_mode);

/* Compiles a function for each width of vector, to be chosen when the program starts. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define VECTORISED
#endif
