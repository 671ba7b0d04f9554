#pragma once

/* The kernels of a program, as events name them. Past its limits it sums them up: first a kernel's
 * further shapes into one row, and then all further kernels. */

#include "harness/core/base/random.h"
#include "harness/profiler/capture/capture.h"
#include "harness/profiler/trace/caller_list.h"
#include "harness/profiler/trace/events.h"

enum { MOST_SHAPES = 3000, MOST_NAMES = 2000, KEPT_TIMES = 512 };

struct kernel_name {
    uint64_t hash;
    char *name, *source;
    /* In any shape. */
    bool has_run;
};

struct listed_kernel {
    struct shape shape;
    struct kernel_name *name;
    struct kernel_record record;
    /* An even sample of its launches' times, out of `timed`. */
    double times_s[KEPT_TIMES];
    size_t timed;
    bool passes_span_launches;
    struct leading_callers callers;
};

enum { LIST_SLOTS = 1 << 14 };

struct kernel_list {
    struct kernel_name names[LIST_SLOTS], other_names;
    struct listed_kernel *kernels[LIST_SLOTS];
    size_t name_count, kernel_count;
    struct random random;
};

struct kernel_name *kernel_list_name(struct kernel_list *list, uint64_t hash);
struct listed_kernel *kernel_list_find(struct kernel_list *list, struct shape shape);
void kernel_list_time(struct kernel_list *list, struct listed_kernel *kernel, double seconds);
/* Moves those that ran into the capture, and frees the rest. */
void kernel_list_finish(struct kernel_list *list, struct caller_list *callers,
                        struct capture *capture);
