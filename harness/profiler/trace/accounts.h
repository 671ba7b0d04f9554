#pragma once

/* Going through a program's events in the order of time, and booking each moment to an account. */

#include "harness/profiler/trace/kernel_list.h"
#include "harness/profiler/trace/timeline.h"

enum { MOST_RUNNING = 256, SIZE_CLASSES = 32 };

/* A kernel or a copy on the card. */
struct work {
    uint64_t end_ns;
    struct kernel_record *kernel;
    struct copy_record *copy;
};

/* What the host did while the card was idle. */
struct gap {
    uint64_t start_ns;
    double in_call_s[CALL_KIND_COUNT], outside_s;
    size_t calls;
    bool waited;
    /* The lines at which the host was seen outside any call, and those of its calls that allocate
     * or free. */
    struct leading_callers seen_at, allocated_at;
    caller_id waited_at;
};

struct accounts {
    struct capture *capture;
    struct kernel_list *kernels;
    struct copy_record copies[DIRECTION_COUNT][HISTORY_COUNT][2][SIZE_CLASSES];
    struct leading_callers copy_callers[DIRECTION_COUNT][HISTORY_COUNT][2][SIZE_CLASSES];
    /* For the gaps of each account. */
    struct leading_callers gap_callers[ACCOUNT_COUNT], after_host_gaps;
    bool has_copied[DIRECTION_COUNT][SIZE_CLASSES];
    struct timeline timeline;

    uint64_t now_ns, call_ends_ns[CALL_KIND_COUNT], pause_ends_ns;
    struct work running[MOST_RUNNING], last;
    size_t running_count;
    struct gap gap;
    bool has_begun;
    /* How far ahead of the card the host would be, had the library not held it back. */
    double lost_lead_s;
};

/* Takes an event that has a time. One that comes late counts from now. */
void accounts_take(struct accounts *accounts, const struct event *event);
void accounts_finish(struct accounts *accounts, struct caller_list *callers);
