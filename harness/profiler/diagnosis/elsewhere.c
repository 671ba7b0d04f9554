#include "harness/profiler/diagnosis/elsewhere.h"

#include "harness/profiler/rules/kernel_model.h"

/* How far a change may differ from the one predicted, and any time from one run to the next. */
static const double CHANGE_MARGIN = 0.4, RUN_MARGIN = 0.05;

static struct estimate change_of(double seconds, double factor)
{
    const double change_s = factor > 0 ? seconds * (factor - 1) : 0;
    return (struct estimate){change_s,
                             change_s - CHANGE_MARGIN * fmin(fabs(change_s), seconds * factor),
                             change_s + CHANGE_MARGIN * fabs(change_s)};
}

static double slowdown(const struct rates *here, const struct rates *there, enum resource resource)
{
    return here->work_per_s[resource] / there->work_per_s[resource];
}

static struct estimate kernel_change(const struct capture *capture,
                                     const struct kernel_record *kernel, const struct rates *here,
                                     const struct rates *there)
{
    const double seconds = kernel->alone_s + kernel->among_kernels_s;
    if (kernel_is_counted(kernel)) {
        const struct kernel_model model = kernel_model_of(kernel, &capture->card, here);
        return change_of(seconds, time_elsewhere(&model, there));
    }
    /* It may be bound by either. */
    const struct estimate memory = change_of(seconds, slowdown(here, there, RESOURCE_DRAM)),
                          arithmetic = change_of(seconds, slowdown(here, there, RESOURCE_ISSUE));
    return (struct estimate){(memory.value + arithmetic.value) / 2,
                             fmin(memory.value, arithmetic.value),
                             fmax(memory.value, arithmetic.value)};
}

struct estimate estimate_elsewhere(const struct capture *capture, const struct rates *here,
                                   const struct rates *there)
{
    struct estimate total_s = estimate_exact(capture->program_s);
    for (size_t i = 0; i < capture->kernel_count; i++)
        total_s = estimate_sum(total_s, kernel_change(capture, &capture->kernels[i], here, there));
    for (const struct copy_record *copy = capture->copies;
         copy < capture->copies + capture->copy_count; copy++) {
        const bool over_bus = crosses_bus(copy->direction);
        const double rate =
            over_bus ? here->pinned_bytes_per_s[copy->direction] : here->work_per_s[RESOURCE_DRAM];
        const double factor = over_bus ? rate / there->pinned_bytes_per_s[copy->direction]
                                       : slowdown(here, there, RESOURCE_DRAM);
        /* Latency and the staging of pageable memory are the host's. */
        const double moving_s = over_bus ? fmin(copy->alone_s, copy->bytes / rate) : copy->alone_s;
        total_s = estimate_sum(total_s, change_of(moving_s, factor));
    }
    return (struct estimate){total_s.value, (1 - RUN_MARGIN) * total_s.low,
                             (1 + RUN_MARGIN) * total_s.high};
}
