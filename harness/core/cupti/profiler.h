#pragma once

/* Reading the hardware counters of one CUDA context. A failure's message gives the cause and the
 * remedy. The tests link a fake in place of this folder. */

#include "harness/core/base/error.h"

#include <stddef.h>

/* Volta. The range profiler knows no earlier chip, whatever the toolkit. */
enum { OLDEST_COUNTED_ARCHITECTURE = 70 };

struct profiler;

/* `context` is a CUcontext, and `device` the number of its card. NULL on failure. */
struct profiler *profiler_open(void *context, unsigned device, struct error *error);
/* Takes NULL too. */
void profiler_close(struct profiler *profiler);

bool profiler_knows(struct profiler *profiler, const char *metric);
/* The launches that these metrics take together; 0 if the chip lacks one of them. */
size_t profiler_passes(struct profiler *profiler, const char *const *metrics, size_t count);
/* The names must outlive the passes. */
bool profiler_select(struct profiler *profiler, const char *const *metrics, size_t count,
                     struct error *error);
/* Launch one kernel between these two, and repeat until `values` are ready. */
bool profiler_begin_pass(struct profiler *profiler, struct error *error);
bool profiler_end_pass(struct profiler *profiler, bool *ready, double *values, struct error *error);

/* Beginning and ending a pass takes some 10 ms, and marking a range within one takes 1 ms. After
 * this selection, a pass counts only what runs within the marks. Each pass must mark the same
 * ranges, and `values` then has the metrics of one range after another. */
bool profiler_select_ranges(struct profiler *profiler, const char *const *metrics, size_t count,
                            size_t most_ranges, struct error *error);
bool profiler_begin_range(struct profiler *profiler, struct error *error);
bool profiler_end_range(struct profiler *profiler, struct error *error);

/* Counting a kernel that somebody else launches. Select the metrics first; to change the kind of
 * replay, select them again. */

enum replay {
    /* A launch gives one pass. The passes come in turn, whichever kernel is launched. */
    REPLAY_NONE,
    /* CUPTI saves the card's memory, and runs the kernel once for each pass. */
    REPLAY_KERNEL,
};

/* One launch goes between these two. A metric that its pass does not hold is NAN. */
bool launch_begin(struct profiler *profiler, enum replay replay, struct error *error);
bool launch_end(struct profiler *profiler, double *values, struct error *error);
