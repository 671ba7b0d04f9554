/* The cures, each priced by asking the model again. One that does not apply gives NAN. */

#include "harness/analysis/advise/advice.h"

#include "harness/core/base/memory.h"

/* Less than this is within the model's own error. */
static const double LEAST_CHANGE = 1.05;
/* A call that gains less from a batch is not small: it already keeps the card busy. */
static const double LEAST_BATCH_GAIN = 1.5;
/* What a block's shared memory holds on every card. */
static const double PRIVATE_BYTES = 48 * KIB;

typedef double cure(struct machine *machine, struct workload workload, const struct advice *now);

static double total_s(struct machine *machine, struct workload workload)
{
    return cost_on_gpu(machine, &workload).total_s.value;
}

static double keep_resident(struct machine *machine, struct workload workload,
                            const struct advice *now)
{
    if (workload.streaming || now->too_large)
        return NO_VALUE;
    workload.resident = true;
    return total_s(machine, workload);
}

static double pin(struct machine *machine, struct workload workload, const struct advice *now)
{
    (void)now;
    workload.pageable = false;
    return total_s(machine, workload);
}

/* Both directions run at once, as far as the host keeps up. The user's own rate is for the two
 * together. */
static double overlapped_copies_s(struct machine *machine, const struct workload *workload,
                                  const struct bus_cost *bus)
{
    const double in_turn_s = bus->upload.seconds + bus->download.seconds;
    if (!isnan(workload->bus_bytes_per_s) || !machine_has(machine, PRICE_PINNED_BOTH_GB_PER_S))
        return in_turn_s;
    const double together_s = (workload->upload_bytes + workload->download_bytes) /
                              price_per_s(machine, PRICE_PINNED_BOTH_GB_PER_S);
    return fmin(in_turn_s, fmax(together_s, fmax(bus->upload.seconds, bus->download.seconds)));
}

/* Only pinned copies run beside a kernel. */
static double overlap(struct machine *machine, struct workload workload, const struct advice *now)
{
    const struct gpu_cost *gpu = &now->gpu;
    if (workload.pageable || workload.serial || gpu->crossings < workload.iterations)
        return NO_VALUE;
    const double kernel_s = gpu->kernel.seconds.value;
    const double in_turn_s = gpu->bus.upload.seconds + gpu->bus.download.seconds + kernel_s;
    return gpu->total_s.value -
           gpu->crossings *
               (in_turn_s - fmax(kernel_s, overlapped_copies_s(machine, &workload, &gpu->bus)));
}

static double replay_graph(struct machine *machine, struct workload workload,
                           const struct advice *now)
{
    (void)workload;
    const struct gpu_cost *gpu = &now->gpu;
    return gpu->total_s.value -
           gpu->queued_launches * (gpu->launch_queued_s - price_s(machine, PRICE_LAUNCH_GRAPH_US));
}

/* Iterations may depend on one another, so only a lone call or a stream is batched. */
static double batch(struct machine *machine, struct workload workload, const struct advice *now)
{
    const double calls = 10;
    const bool independent =
        workload.iterations == 1 || (workload.streaming && workload.iterations >= calls);
    if (!independent || workload.serial ||
        (workload.iterations == 1 && now->question.calls < calls) ||
        calls * now->footprint_bytes > now->memory_bytes)
        return NO_VALUE;
    workload.items *= calls;
    workload.gemm.m *= calls;
    workload.upload_bytes *= calls;
    workload.download_bytes *= calls;
    workload.kernel_s *= calls;
    workload.footprint_bytes *= calls;
    const double gpu_s = total_s(machine, workload) / calls;
    return LEAST_BATCH_GAIN * gpu_s <= now->gpu.total_s.value ? gpu_s : NO_VALUE;
}

static double parallelise(struct machine *machine, struct workload workload,
                          const struct advice *now)
{
    (void)now;
    workload.serial = false;
    return total_s(machine, workload);
}

static double coalesce(struct machine *machine, struct workload workload, const struct advice *now)
{
    (void)now;
    workload.stride = 1;
    return total_s(machine, workload);
}

static double group_branches(struct machine *machine, struct workload workload,
                             const struct advice *now)
{
    (void)now;
    workload.branch_paths = 1;
    return total_s(machine, workload);
}

/* A thread takes many items, or adding up the blocks' copies would cost as much as before. */
static double privatise(struct machine *machine, struct workload workload, const struct advice *now)
{
    (void)now;
    if (workload.atomics_per_item == 0 || workload.private_atomics ||
        workload_counter_bytes(&workload) > PRIVATE_BYTES)
        return NO_VALUE;
    workload.private_atomics = true;
    workload.items_per_thread = fmax(workload.items_per_thread, 32);
    return total_s(machine, workload);
}

static double share_counters(struct machine *machine, struct workload workload,
                             const struct advice *now)
{
    (void)now;
    if (!workload.private_atomics)
        return NO_VALUE;
    workload.items_per_thread = fmax(workload.items_per_thread, 32);
    return total_s(machine, workload);
}

static double widen(struct machine *machine, struct workload workload, const struct advice *now)
{
    (void)now;
    workload.items_per_thread *= 4;
    return total_s(machine, workload);
}

static double use_fp32(struct machine *machine, struct workload workload, const struct advice *now)
{
    (void)now;
    if (workload.type != TYPE_FP64)
        return NO_VALUE;
    workload.type = TYPE_FP32;
    workload.tensor = false;
    workload.bytes_per_item /= 2;
    workload.reread_bytes_per_item /= 2;
    workload.table_bytes /= 2;
    workload.gather_bytes /= 2;
    workload.footprint_bytes /= 2;
    workload.upload_bytes /= 2;
    workload.download_bytes /= 2;
    return total_s(machine, workload);
}

static double use_tf32(struct machine *machine, struct workload workload, const struct advice *now)
{
    (void)now;
    if (workload.type != TYPE_FP32 || workload.gemm.k == 0)
        return NO_VALUE;
    workload.type = TYPE_TF32;
    workload.tensor = true;
    return total_s(machine, workload);
}

/* Offered only for a kernel that nothing else holds back, as it says what to gain but not how. */
static double reuse(struct machine *machine, struct workload workload, const struct advice *now)
{
    if (workload.stride > 1 || workload.serial || workload.gemm.k > 0 ||
        now->gpu.kernel_s < now->gpu.total_s.value / 2)
        return NO_VALUE;
    workload.bytes_per_item /= 2;
    workload.reread_bytes_per_item /= 2;
    return total_s(machine, workload);
}

static double diagnose(struct machine *machine, struct workload workload, const struct advice *now)
{
    if (!now->kernel_check.far_slower)
        return NO_VALUE;
    workload.kernel_s = NO_VALUE;
    return total_s(machine, workload);
}

static const struct {
    const char *name, *instruction;
    cure *gpu_s;
} cures[] = {
    {"resident",
     "keep the data resident, if every iteration works on the same data (else say --streaming)",
     keep_resident},
    {"pin", "copy from pinned memory", pin},
    {"overlap", "overlap the copies with each other and with the kernel, over streams", overlap},
    {"graph", "replay the launches as a graph", replay_graph},
    {"batch", "batch ten such calls into one", batch},
    {"parallelise", "find an algorithm whose items are independent", parallelise},
    {"coalesce", "lay the data out so that neighbouring items are adjacent", coalesce},
    {"group-branches", "group the items so that a warp takes one branch path", group_branches},
    {"privatise",
     "give each block private counters in shared memory (--private-atomics --items-per-thread 32)",
     privatise},
    {"widen",
     "give each thread 32 items, so that fewer blocks add their counters (--items-per-thread 32)",
     share_counters},
    {"widen", "give each thread four times the items, with vector loads (--items-per-thread)",
     widen},
    {"fp32", "use fp32, if its precision will do", use_fp32},
    {"tf32", "use tf32 on the tensor cores, if its precision will do", use_tf32},
    {"reuse", "halve the memory traffic, by tiling or by fusing kernels", reuse},
    {"diagnose", "find what slows the kernel: run `warpgauge diagnose -- PROGRAM`", diagnose},
};

struct change best_change(const struct machine *machine, const struct advice *advice)
{
    struct change best = {.gpu_s = NO_VALUE};
    if (advice->kernel_check.too_fast)
        return best;
    double to_beat_s = advice->gpu.total_s.value / LEAST_CHANGE;
    for (size_t i = 0; i < COUNT_OF(cures); i++) {
        struct machine copy = *machine;
        const double gpu_s = cures[i].gpu_s(&copy, advice->workload, advice);
        if (!copy.first_missing && gpu_s < to_beat_s) {
            best = (struct change){cures[i].name, cures[i].instruction, gpu_s};
            to_beat_s = gpu_s;
        }
    }
    return best;
}
