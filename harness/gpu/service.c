/* Launches of the harness's own kernels. */

#include "harness/gpu/runtime.h"
#include "harness/gpu/service_kernels.h"

static bool launch_over(size_t items, const void *kernel, const void *args, struct error *error)
{
    enum { THREADS = 256, BLOCKS_PER_SM = 64 };
    const size_t needed = items / THREADS + 1,
                 most = (size_t)open_card.card.sm_count * BLOCKS_PER_SM;
    return gpu_launch(&(struct launch){kernel, args, needed < most ? needed : most, THREADS},
                      error);
}

bool gpu_spin(uint64_t cycles, struct error *error)
{
    return gpu_launch(&(struct launch){spin_kernel(), &(struct spin_args){cycles}, 1, 1}, error);
}

bool gpu_clock_overhead(double *cycles, struct error *error)
{
    uint64_t counted = 0;
    const struct clock_args args = {open_card.mailbox};
    const bool ok = gpu_launch(&(struct launch){clock_kernel(), &args, 1, 1}, error) &&
                    gpu_copy(&counted, args.cycles, sizeof counted, 0, error) && gpu_wait(0, error);
    *cycles = (double)counted;
    return ok;
}

bool gpu_fill(void *buffer, size_t bytes, enum pattern pattern, uint32_t seed, struct error *error)
{
    const size_t count = bytes / (pattern == PATTERN_DOUBLES ? sizeof(double) : sizeof(uint32_t));
    return launch_over(count, fill_kernel(), &(struct fill_args){buffer, count, pattern, seed},
                       error);
}

bool gpu_gather(const void *buffer, const size_t *word_indices, size_t count, uint32_t *words,
                struct error *error)
{
    size_t *indices = open_card.mailbox;
    const struct pick_args args = {buffer, indices, (uint32_t *)(indices + GPU_GATHER_LIMIT),
                                   count};
    return gpu_copy(indices, word_indices, count * sizeof *indices, 0, error) &&
           launch_over(count, pick_kernel(), &args, error) &&
           gpu_copy(words, args.words, count * sizeof *words, 0, error) && gpu_wait(0, error);
}

bool gpu_find_poison(struct strips strips, size_t from, size_t *found, struct error *error)
{
    const size_t width = strips.width / sizeof(uint32_t), pitch = strips.pitch / sizeof(uint32_t);
    const struct poison_args args = {strips.start, from,  strips.count * width,
                                     width,        pitch, open_card.mailbox};
    return gpu_set(args.first, UINT8_MAX, sizeof *args.first, error) &&
           launch_over(args.count, poison_kernel(), &args, error) &&
           gpu_copy(found, args.first, sizeof *found, 0, error) && gpu_wait(0, error);
}
