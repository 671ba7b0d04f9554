#include "bench/common/task.h"

#include <string.h>

/* Cores share no cache line of the output. */
enum { SHARE_ITEMS = 16 };
/* Less work than this is repeated within a sample, or reading the clock would be much of it. */
static const double LEAST_SAMPLE_FLOP = 1e5, MOST_FORKS = 8;

/* More work than this for each core is cut into slices, between which a signal is heard. */
static const double SLICE_FLOP = 1e10;

struct session {
    const struct task *task;
    struct task_args host, device;
    /* On the device, for the steps to take turns with the output. */
    void *spare;
    unsigned cores, repeats;
    size_t slice_items;
};

/* Of either sign, and from 0.5 to 1 in size. */
static uint16_t half_at(const struct task *task, size_t index)
{
    return (uint16_t)((pattern_word(task->seed, index) & 0x83FFU) | 0x3800U);
}

double task_real(const struct task *task, size_t index)
{
    if (task->halves)
        return element_value(ELEMENT_F16, (uint16_t[]){half_at(task, index)}, 0);
    return task->check.element == ELEMENT_F64 ? pattern_double(task->seed, index)
                                              : pattern_float(task->seed, index);
}

uint32_t task_word(const struct task *task, size_t index)
{
    return pattern_word(~task->seed, index);
}

size_t task_in_bytes(const struct task *task)
{
    return task->real_bytes + task->word_bytes;
}

size_t task_out_bytes(const struct task *task)
{
    return task->check.count * element_bytes(task->check.element);
}

/* Left alone, two spinning threads can come to share a core. Each loop then takes whole time
 * slices, some 8 ms, however short it is. */
static unsigned spread_threads(struct trial *trial)
{
    const unsigned cores = trial_use_all_cores(trial);
#pragma omp parallel for num_threads(cores) schedule(static)
    for (unsigned core = 0; core < cores; core++)
        trial_take_core(trial, core);
    return cores;
}

static void run_on_cores(const struct session *session, size_t start, size_t end)
{
    const size_t share = ((end - start - 1) / session->cores / SHARE_ITEMS + 1) * SHARE_ITEMS;
#pragma omp parallel for num_threads(session->cores) schedule(static)
    for (size_t first = start; first < end; first += share)
        session->task->on_cpu(&session->host, first, first + share < end ? first + share : end);
}

static void run_on_cpu(struct trial *trial, const void *context)
{
    const struct session *session = context;
    const size_t items = session->task->items;
    for (unsigned repeat = 0; repeat < session->repeats; repeat++) {
        for (size_t first = 0, end = 0; first < items; first = end) {
            if (first > 0)
                trial_stop_if_interrupted(trial);
            end = items - first > session->slice_items ? first + session->slice_items : items;
            if (session->cores > 1)
                run_on_cores(session, first, end);
            else
                session->task->on_cpu(&session->host, first, end);
        }
    }
}

static void run_on_gpu(struct trial *trial, const void *context)
{
    const struct session *session = context;
    const struct task *task = session->task;
    if (session->host.in)
        trial_copy(trial, (void *)session->device.in, session->host.in, task_in_bytes(task), 0);
    struct task_args args = session->device;
    for (unsigned left = task->further_steps + 1; left > 0; left--) {
        args.out = left % 2 ? session->device.out : session->spare;
        trial_launch(trial, &(struct launch){.kernel = task->kernel,
                                             .args = &args,
                                             .blocks = task->blocks,
                                             .threads = task->threads});
        args.in = args.out;
    }
    if (session->host.out)
        trial_copy(trial, session->host.out, session->device.out, task_out_bytes(task), 0);
    trial_wait(trial, 0);
}

static void clear_output(struct trial *trial, const void *context)
{
    const struct session *session = context;
    if (session->device.out) {
        trial_zero(trial, session->device.out, task_out_bytes(session->task));
        trial_wait(trial, 0);
    } else {
        memset(session->host.out, 0, task_out_bytes(session->task));
    }
}

static struct task_args buffers_from(struct trial *trial, const struct task *task,
                                     void *(*source)(struct trial *trial, size_t bytes))
{
    const void *in = source(trial, task_in_bytes(task));
    return (struct task_args){in, source(trial, task_out_bytes(task)), task->items, task->rounds};
}

static void fill_halves(struct trial *trial, const struct task *task, void *in)
{
    uint16_t *halves = trial_scratch(trial, task->real_bytes);
    for (size_t i = 0; i < task->real_bytes / sizeof *halves; i++)
        halves[i] = half_at(task, i);
    trial_copy(trial, in, halves, task->real_bytes, 0);
    trial_wait(trial, 0);
}

static void fill_on_card(struct trial *trial, const struct task *task, char *in)
{
    if (task->halves)
        fill_halves(trial, task, in);
    else
        trial_fill(trial, in, task->real_bytes,
                   task->check.element == ELEMENT_F64 ? PATTERN_DOUBLES : PATTERN_FLOATS,
                   task->seed);
    if (task->word_bytes > 0)
        trial_fill(trial, in + task->real_bytes, task->word_bytes, PATTERN_WORDS, ~task->seed);
}

/* The card makes an input faster than one core does, also with the copy. The card's own is then
 * cleared, or a round trip could pass its check with no upload. */
static void move_to_host(struct trial *trial, const struct session *session, void *on_card)
{
    const size_t bytes = task_in_bytes(session->task);
    trial_copy(trial, (void *)session->host.in, on_card, bytes, 0);
    trial_zero(trial, on_card, bytes);
    trial_wait(trial, 0);
}

static void prepare_gpu(struct trial *trial, struct session *session)
{
    const struct task *task = session->task;
    trial_resources(trial, &(struct launch){.kernel = task->kernel,
                                            .args = NULL,
                                            .blocks = task->blocks,
                                            .threads = task->threads});
    trial_limit_traffic(trial, (double)(task_in_bytes(task) + task_out_bytes(task)));
    trial_limit_launch(trial,
                       task->flop / card_peak_gop_per_s(trial_card(trial), ARITHMETIC_FP32) / 1e3);
    session->device = buffers_from(trial, task, trial_buffer);
    if (task->further_steps > 0)
        session->spare = trial_buffer(trial, task_out_bytes(task));
    /* A round trip must not pass on what an earlier point left here. */
    trial_zero(trial, session->device.out, task_out_bytes(task));
    trial_wait(trial, 0);
}

struct estimate task_measure(struct trial *trial, const struct task *task, enum task_mode task_mode)
{
    const bool on_gpu = task_mode == GPU_RESIDENT || task_mode == GPU_ROUND_TRIP;
    struct session session = {task, .cores = 1, .repeats = 1};
    if (on_gpu)
        prepare_gpu(trial, &session);
    else if (!task->accumulates)
        session.repeats = (unsigned)fmin(ceil(LEAST_SAMPLE_FLOP / task->flop),
                                         task_mode == CPU_ALL ? MOST_FORKS : HUGE_VAL);
    char *input = on_gpu ? (char *)session.device.in : trial_buffer(trial, task_in_bytes(task));
    fill_on_card(trial, task, input);
    if (task_mode != GPU_RESIDENT) {
        session.host =
            buffers_from(trial, task, on_gpu && !task->pageable ? trial_pinned : trial_pageable);
        move_to_host(trial, &session, input);
    }
    if (task_mode == CPU_ALL)
        session.cores = spread_threads(trial);
    session.slice_items =
        (size_t)ceil((double)task->items / ceil(fmax(1, task->flop / session.cores / SLICE_FLOP)));
    if (!on_gpu)
        trial_detail(trial, "cores", session.cores);

    struct check check = task->check;
    check.output = task_mode == GPU_RESIDENT ? session.device.out : session.host.out;
    check.context = task;
    return trial_measure(trial, &(struct measurement){
                                    .timer = TIMER_HOST,
                                    .work = on_gpu ? run_on_gpu : run_on_cpu,
                                    .prepare = task->accumulates ? clear_output : NULL,
                                    .context = &session,
                                    .amount = session.repeats,
                                    .on_host_alone = !on_gpu,
                                    .check = check,
                                });
}
