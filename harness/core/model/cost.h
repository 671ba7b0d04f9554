#pragma once

/* What a workload would take on a machine. `advise` prints this, and the prediction experiment
 * tests it. The results mean nothing unless machine_had_all() holds afterwards.
 *
 * An estimate here is the likeliest time, between those of a tuned kernel on a quick host and of a
 * plain first kernel on a slow one. */

#include "harness/core/model/machine.h"
#include "harness/core/model/resources.h"
#include "harness/core/model/workload.h"

/* seconds = amount / rate * penalty. All are zero where there is nothing to do. */
struct term {
    double amount, per_second, penalty, seconds;
};

/* One iteration on one thread or on the CPU. With the user's own figure, only `seconds` is set. */
struct work_cost {
    struct term arithmetic, memory, lookups;
    /* What starting and joining all cores adds; zero if one core is quicker. */
    double fork_s;
    double seconds;
};

/* One launch. With the user's own figure, only `seconds` is set. */
struct kernel_cost {
    struct demand demand;
    /* How long each resource is busy, with the effect of `imbalance` included. */
    struct load load;
    /* Where the described FLOP run, and the ceiling of their type there. */
    enum resource pipeline;
    double ceiling_flop_per_s;
    /* How long its threads wait for memory, or for their own results, with no other to run. */
    double waiting_s;
    /* Filling and draining the card, which nothing overlaps. */
    double ramp_s;
    /* How many times longer the busiest SM works than an even spread would take. */
    double imbalance;
    /* How many times the work is multiplied, which `demand` includes. */
    double branch_penalty, stride_penalty;
    /* In place of all the above, for serial work. */
    struct work_cost one_thread;
    struct estimate seconds;
};

/* One crossing of the bus. */
struct bus_cost {
    struct term upload, download;
    double latency_s;
    struct estimate seconds;
};

struct gpu_cost {
    struct kernel_cost kernel;
    struct bus_cost bus;
    /* The cost of one launch that is waited for, and of one that is queued. */
    double launch_wait_s, launch_queued_s;
    /* How often the data crosses, and how many launches are waited for and how many queued. */
    double crossings, waited_launches, queued_launches;
    /* Over all iterations. */
    double transfer_s, kernel_s, launch_s;
    struct estimate total_s;
};

/* What a program pays once, before its first result. */
struct start_cost {
    double context_s, first_launch_s, allocation_s, total_s;
    /* The first launch and the card's buffers, which a running CUDA program would pay too. */
    double on_card_s;
};

struct gpu_cost cost_on_gpu(struct machine *machine, const struct workload *workload);
struct start_cost cost_of_start(struct machine *machine, const struct workload *workload);
struct work_cost cost_on_cpu(struct machine *machine, const struct workload *workload);

struct kernel_cost cost_of_kernel(struct machine *machine, const struct workload *workload);
/* The time of the work that no way of writing the kernel avoids, at the card's ceilings. */
struct load kernel_bound(struct machine *machine, const struct workload *workload);
struct bus_cost cost_of_crossing(struct machine *machine, const struct workload *workload);

/* The footprints at which the CPU's bandwidth is measured, in ascending order. */
enum { CPU_RUNGS = 5 };
extern const struct cpu_rung {
    double bytes;
    enum price price;
} cpu_rungs[CPU_RUNGS];

struct term term_of(double amount, double per_second, double penalty);
/* price_s converts a price in microseconds to seconds. price_per_s converts a rate in billions a
 * second to units a second. */
double price_s(struct machine *machine, enum price price_us);
double price_per_s(struct machine *machine, enum price price);
