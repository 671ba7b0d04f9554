/* The cost model's copies between host and card. */

#include "harness/core/model/cost.h"

/* Where the round trip of the offload experiment takes a step. */
static const double SMALL_COPY_BYTES = 65536;
/* How far a host's rates and latencies move from one moment to the next. A pinned rate is close to
 * the link's, and so mostly falls. A pageable copy is made by one core, through caches that others
 * share. */
static const struct estimate PINNED_DRIFT = {1, 0.88, 1.3}, PAGEABLE_DRIFT = {1, 0.72, 1.45},
                             LATENCY_DRIFT = {1, 0.6, 1.4};

enum { RUNGS = 3 };
static const double rung_bytes[RUNGS] = {256 * KIB, 4 * MIB, 64 * MIB};

static const struct direction {
    enum price pinned, pageable[RUNGS];
} up = {PRICE_PINNED_H2D_GB_PER_S,
        {PRICE_PAGEABLE_H2D_256KIB_GB_PER_S, PRICE_PAGEABLE_H2D_4MIB_GB_PER_S,
         PRICE_PAGEABLE_H2D_GB_PER_S}},
  down = {PRICE_PINNED_D2H_GB_PER_S,
          {PRICE_PAGEABLE_D2H_256KIB_GB_PER_S, PRICE_PAGEABLE_D2H_4MIB_GB_PER_S,
           PRICE_PAGEABLE_D2H_GB_PER_S}};

/* The smaller rungs were measured with a copy's latency, which is charged apart. */
static double rung_rate(struct machine *machine, const struct direction *direction, size_t rung)
{
    if (rung == RUNGS - 1 || !machine_has(machine, direction->pageable[rung]))
        return price_per_s(machine, direction->pageable[RUNGS - 1]);
    const double seconds = rung_bytes[rung] / price_per_s(machine, direction->pageable[rung]);
    return rung_bytes[rung] / fmax(seconds / 2, seconds - price_s(machine, PRICE_COPY_LATENCY_US));
}

/* A straight line between the two nearest rungs, on logarithmic scales. */
static double pageable_rate(struct machine *machine, const struct direction *direction,
                            double bytes)
{
    size_t above = 0;
    while (above < RUNGS - 1 && rung_bytes[above] < bytes)
        above++;
    const double high = rung_rate(machine, direction, above);
    if (above == 0 || bytes >= rung_bytes[above])
        return high;
    const double share =
        log(rung_bytes[above] / bytes) / log(rung_bytes[above] / rung_bytes[above - 1]);
    return high * pow(rung_rate(machine, direction, above - 1) / high, share);
}

static struct term copy_of(struct machine *machine, const struct workload *workload, double bytes,
                           const struct direction *direction)
{
    if (bytes == 0)
        return (struct term){0};
    if (!isnan(workload->bus_bytes_per_s))
        return term_of(bytes, workload->bus_bytes_per_s, 1);
    return term_of(bytes,
                   workload->pageable ? pageable_rate(machine, direction, bytes)
                                      : price_per_s(machine, direction->pinned),
                   1);
}

/* Small pinned copies ride in the kernel's queue, so each adds only its half of what a round trip
 * takes beyond a launch. A larger one is handed to a copy engine and back, and a pageable one holds
 * the host: these pay a copy's whole latency. */
static double copy_latency_s(struct machine *machine, const struct workload *workload)
{
    if (workload->pageable ||
        fmax(workload->upload_bytes, workload->download_bytes) >= SMALL_COPY_BYTES)
        return price_s(machine, PRICE_COPY_LATENCY_US);
    return fmax(0, price_s(machine, PRICE_ROUND_TRIP_P50_US) -
                       price_s(machine, PRICE_LAUNCH_WAIT_US)) /
           2;
}

struct bus_cost cost_of_crossing(struct machine *machine, const struct workload *workload)
{
    struct bus_cost cost = {copy_of(machine, workload, workload->upload_bytes, &up),
                            copy_of(machine, workload, workload->download_bytes, &down)};
    const bool modelled = isnan(workload->bus_bytes_per_s);
    const double copies = (workload->upload_bytes > 0) + (workload->download_bytes > 0);
    if (copies > 0 && modelled)
        cost.latency_s = copies * copy_latency_s(machine, workload);
    const double moving_s = cost.upload.seconds + cost.download.seconds;
    const struct estimate drift = !modelled            ? estimate_exact(1)
                                  : workload->pageable ? PAGEABLE_DRIFT
                                                       : PINNED_DRIFT;
    cost.seconds = (struct estimate){moving_s + cost.latency_s,
                                     moving_s * drift.low + cost.latency_s * LATENCY_DRIFT.low,
                                     moving_s * drift.high + cost.latency_s * LATENCY_DRIFT.high};
    return cost;
}
