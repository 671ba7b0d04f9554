/* Launches of the harness's own kernels. */

#include "harness/suite/gpu/runtime.h"
#include "harness/suite/gpu/service_kernels.h"

static bool launch_over(size_t items, const void *kernel, const void *args, struct error *error)
{
    enum { THREADS = 256, BLOCKS_PER_SM = 64 };
    const size_t needed = items / THREADS + 1,
                 most = (size_t)open_card.card.sm_count * BLOCKS_PER_SM;
    return gpu_launch(&(struct launch){.kernel = kernel,
                                       .args = args,
                                       .blocks = needed < most ? needed : most,
                                       .threads = THREADS},
                      error);
}

bool gpu_spin(uint64_t cycles, struct error *error)
{
    return gpu_launch(&(struct launch){.kernel = spin_kernel(),
                                       .args = &(struct spin_args){cycles},
                                       .blocks = 1,
                                       .threads = 1},
                      error);
}

bool gpu_clock_overhead(double *cycles, struct error *error)
{
    uint64_t counted = 0;
    const struct clock_args args = {open_card.mailbox};
    const bool ok =
        gpu_launch(
            &(struct launch){.kernel = clock_kernel(), .args = &args, .blocks = 1, .threads = 1},
            error) &&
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

bool gpu_checksum(const void *buffer, size_t bytes, uint64_t *sum, struct error *error)
{
    const struct checksum_args args = {buffer, bytes / sizeof(uint32_t), (unsigned long long *)sum};
    return gpu_set(sum, 0, sizeof *sum, error) &&
           launch_over(args.count, checksum_kernel(), &args, error);
}

bool gpu_gather(struct elements elements, const size_t *indices, size_t count, void *values,
                struct error *error)
{
    size_t *asked = open_card.mailbox;
    const struct pick_args args = {elements.start, asked, (uint8_t *)(asked + GPU_GATHER_LIMIT),
                                   count, elements.bytes_each};
    return gpu_copy(asked, indices, count * sizeof *indices, 0, error) &&
           launch_over(count, pick_kernel(), &args, error) &&
           gpu_copy(values, args.values, count * elements.bytes_each, 0, error) &&
           gpu_wait(0, error);
}

bool gpu_find_poison(struct elements elements, size_t nth, size_t end, size_t *indices,
                     size_t *count, struct error *error)
{
    size_t *found = open_card.mailbox;
    const struct poison_args args = {.buffer = elements.start,
                                     .bytes_each = elements.bytes_each,
                                     .width = elements.width,
                                     .pitch = elements.pitch,
                                     .nth = nth,
                                     .end = end,
                                     .indices = found,
                                     .room = GPU_GATHER_LIMIT,
                                     .count = (unsigned long long *)(found + GPU_GATHER_LIMIT)};
    if (!gpu_set(args.count, 0, sizeof *args.count, error) ||
        !launch_over(end - nth, poison_kernel(), &args, error) ||
        !gpu_copy(count, args.count, sizeof *count, 0, error) || !gpu_wait(0, error))
        return false;
    return *count == 0 || *count > GPU_GATHER_LIMIT ||
           (gpu_copy(indices, found, *count * sizeof *found, 0, error) && gpu_wait(0, error));
}
