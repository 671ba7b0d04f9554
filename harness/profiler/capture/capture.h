#pragma once

/* What `diagnose` keeps of a program: see docs/files.md. It grows with the distinct kernels, and
 * not with the launches. Every number is a double, as its cell is read, and NAN where it is not
 * known. */

#include "harness/core/base/stats.h"
#include "harness/core/model/copies.h"
#include "harness/core/model/kernel_counters.h"

#include <stdbool.h>

/* Where the time from the first GPU work to the last goes. The card is idle in all but the first
 * two. */
enum account {
    ACCOUNT_KERNELS,
    ACCOUNT_COPIES,
    ACCOUNT_LAUNCHES,
    ACCOUNT_ALLOCATION,
    ACCOUNT_HOST,
    /* Before a kernel's or a copy's first use: loading, allocating, preparing. */
    ACCOUNT_SETUP,
    /* Work was queued, and yet did not start. */
    ACCOUNT_UNEXPLAINED,
    ACCOUNT_COUNT,
};

extern const char *const account_names[ACCOUNT_COUNT];

/* One kernel in one launch shape. */
struct kernel_record {
    char *name, *source;
    /* Why this kernel has no counters, where the reason does not apply to the whole capture. */
    char *uncounted;
    double grid[3], block[3];
    double registers, static_shared_bytes, dynamic_shared_bytes, local_bytes;
    double launches, graph_launches;
    double total_s;
    /* The time for which it ran alone, and its share of the time in which it ran beside other
     * kernels only. */
    double alone_s, among_kernels_s;
    struct estimate median_s;
    /* How long the card was idle before this kernel's launches, while the host did its own work. */
    double host_before_s;
    double argument_bytes;
    double counters[KERNEL_COUNTER_COUNT];
    /* The line of the user's host code that is behind most of its time. Any caller may be NULL or
     * empty. */
    char *caller;
};

/* Copies of one kind, with sizes within a factor of four. */
struct copy_record {
    enum direction direction;
    enum history history;
    bool pageable;
    double count, bytes, least_bytes, most_bytes;
    /* How many came straight after a copy in the same direction, and how many after a kernel. */
    double after_copy, after_kernel;
    double total_s, alone_s;
    /* How long the card was idle because of them, as while the driver staged their data. */
    double idle_s;
    char *caller;
};

struct slice {
    double start_s, seconds[ACCOUNT_COUNT];
};

struct captured_card {
    char *name;
    double architecture, sm_count, sm_mhz, l2_bytes, peak_dram_gb_per_s, peak_fp32_gflop_per_s,
        peak_fp64_gflop_per_s;
    double max_threads_per_sm, max_blocks_per_sm, registers_per_sm, shared_bytes_per_sm,
        reserved_shared_bytes;
};

/* The sums of `total_s` in kernels.csv and copies.csv, by which a reader sees that they are whole.
 */
struct capture_totals {
    double kernels_s, copies_s;
};

struct capture {
    /* The program's name has no folder. The last three are empty if all went well. */
    char *program, *label, *range, *failure, *no_trace, *no_counters;
    struct captured_card card;
    double cards, processes;
    double program_s, startup_s, paused_s, seconds[ACCOUNT_COUNT];
    /* The gaps before launches outside graphs, and how many of those followed a wait. */
    double launch_gaps, launch_gaps_s, waited_gaps;
    double allocation_gaps, host_gaps;
    /* Launched, but never recorded. */
    double lost_kernels;
    struct capture_totals totals;
    struct kernel_record *kernels;
    struct copy_record *copies;
    struct slice *slices;
    size_t kernel_count, copy_count, slice_count;
    /* The optional keys and counters that its files do not have, or NULL. */
    char *lacks;
    /* For the gaps of each account; and why there are none, if that is known. */
    char *callers[ACCOUNT_COUNT], *no_callers;
};

double kernel_blocks(const struct kernel_record *kernel);
double kernel_threads(const struct kernel_record *kernel);
bool kernel_is_counted(const struct kernel_record *kernel);
/* Of the launches outside graphs, the share that left no record. */
double capture_lost_share(const struct capture *capture);
bool crosses_bus(enum direction direction);

struct capture_totals capture_totals(const struct capture *capture);
/* Kernels by their time, the longest first, and slices by their start. */
void capture_sort(struct capture *capture);
void capture_free(struct capture *capture);
