/* The GPU's side of the cost model: the sum of kernels, crossings and launches, and the start. */

#include "harness/core/model/cost.h"

/* How far the host's fixed costs move from one moment to the next. */
static const double LAUNCH_DRIFT = 1.25;

/* The host queues a launch while the kernel before it runs. What cannot be hidden so is the card's
 * own gap between kernels, which is all that a graph's launches cost. */
static double queued_launch_s(struct machine *machine, double kernel_s, double drift)
{
    return fmax(drift * price_s(machine, PRICE_LAUNCH_QUEUED_US) - kernel_s,
                price_s(machine, PRICE_LAUNCH_GRAPH_US));
}

static double total_s(struct machine *machine, const struct gpu_cost *cost, double kernel_s,
                      double crossing_s, double drift)
{
    double seconds = cost->crossings * crossing_s +
                     cost->waited_launches * (kernel_s + drift * cost->launch_wait_s);
    if (cost->queued_launches > 0)
        seconds += cost->queued_launches * (kernel_s + queued_launch_s(machine, kernel_s, drift));
    return seconds;
}

struct gpu_cost cost_on_gpu(struct machine *machine, const struct workload *workload)
{
    struct gpu_cost cost = {
        .kernel.seconds = {workload->kernel_s, workload->kernel_s, workload->kernel_s}};
    if (isnan(workload->kernel_s))
        cost.kernel = cost_of_kernel(machine, workload);
    const struct estimate kernel = cost.kernel.seconds;
    cost.kernel_s = workload->iterations * kernel.value;

    cost.launch_wait_s = price_s(machine, PRICE_LAUNCH_WAIT_US);
    cost.waited_launches = workload_ping_pongs(workload) ? workload->iterations : 1;
    cost.queued_launches = workload->iterations - cost.waited_launches;
    if (cost.queued_launches > 0)
        cost.launch_queued_s = queued_launch_s(machine, kernel.value, 1);
    cost.launch_s =
        cost.waited_launches * cost.launch_wait_s + cost.queued_launches * cost.launch_queued_s;

    cost.bus = cost_of_crossing(machine, workload);
    const struct estimate crossing = cost.bus.seconds;
    cost.crossings = workload->resident ? 1 : workload->iterations;
    cost.transfer_s = cost.crossings * crossing.value;

    cost.total_s = (struct estimate){
        cost.transfer_s + cost.kernel_s + cost.launch_s,
        total_s(machine, &cost, kernel.low, crossing.low, 1 / LAUNCH_DRIFT),
        total_s(machine, &cost, kernel.high, crossing.high, LAUNCH_DRIFT),
    };
    return cost;
}

/* A buffer on the card for each direction. Pinning takes its time by the page. */
struct start_cost cost_of_start(struct machine *machine, const struct workload *workload)
{
    const double measured_bytes = 16 * MIB;
    const double buffers = workload->upload_bytes > 0 && workload->download_bytes > 0 ? 2 : 1;
    const double pinned_bytes =
        workload->pageable ? 0 : workload->upload_bytes + workload->download_bytes;
    const double buffers_s = buffers * price_s(machine, PRICE_MALLOC_FREE_US);
    struct start_cost cost = {
        .context_s = machine_price(machine, PRICE_CONTEXT_START_MS) / 1e3,
        .first_launch_s = price_s(machine, PRICE_FIRST_LAUNCH_US),
        .allocation_s =
            buffers_s + pinned_bytes / measured_bytes * price_s(machine, PRICE_HOST_ALLOC_FREE_US),
    };
    cost.total_s = cost.context_s + cost.first_launch_s + cost.allocation_s;
    cost.on_card_s = cost.first_launch_s + buffers_s;
    return cost;
}
