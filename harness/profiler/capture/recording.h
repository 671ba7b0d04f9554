#pragma once

/* What a program was seen to do. All else in a capture is derived from this. */

#include "harness/core/base/stats.h"
#include "harness/core/model/copies.h"
#include "harness/core/model/host_task.h"
#include "harness/core/model/kernel_counters.h"
#include "harness/core/model/line_counts.h"

#include <stdbool.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX

/* No file of a capture has more rows, and no index is larger. */
enum { MOST_EVENTS = 400000 };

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
    /* Its place among the recording's shapes, if there are any. */
    uint32_t shape;
};

enum site_kind {
    /* Work on the card. A counted launch left no record, and has the length of a usual one. */
    SITE_KERNEL,
    SITE_COUNTED,
    SITE_COPY,
    /* Calls to the driver. */
    SITE_LAUNCH,
    SITE_COPY_CALL,
    SITE_WAIT,
    SITE_ALLOCATE,
    SITE_FREE,
    SITE_LOAD,
    /* The program was held up for warpgauge's sake. */
    SITE_PAUSE,
    /* The program was seen at this line. */
    SITE_SAMPLE,
    /* The range of --range was opened again. */
    SITE_RANGE,
    /* From here on, time counts `weight` times. */
    SITE_WEIGHT,
    SITE_KIND_COUNT,
};

/* What is the same in many events: who did what, and where. */
struct site {
    enum site_kind kind;
    /* Each is NO_INDEX where it does not apply. */
    uint32_t process, rank, thread, card, stream, shape;
    char *caller;
    /* Of a copy; else DIRECTION_COUNT and HISTORY_COUNT. A site's copies are within a factor of
     * four in size. */
    enum direction direction;
    enum history history;
    bool pageable, in_graph, blocks;
    /* Of a sample. */
    enum host_task task;
    /* Of all its events, also those that were not kept. The last is what the library took round its
     * calls. */
    double count, total_s, bytes, own_s;
};

struct event {
    uint32_t site;
    /* From the program's start. */
    double start_ns, duration_ns;
    /* These are NAN where they do not apply. */
    double queued_for_ns, bytes, weight;
};

struct line_record {
    uint32_t shape;
    char *source;
    /* If not, the counts are guessed from the loops of the machine code. */
    bool was_counted;
    double counts[LINE_COUNT_KINDS];
};

/* The events are in the order of their starts. */
struct recording {
    /* Only what no launch changes is filled in. */
    struct kernel_record *shapes;
    struct site *sites;
    struct event *events;
    struct line_record *lines;
    size_t shape_count, site_count, event_count, line_count;
};

static inline bool is_work(enum site_kind kind)
{
    return kind <= SITE_COPY;
}

static inline bool is_fill(const struct site *site)
{
    return site->kind == SITE_COPY && site->direction == DIRECTION_FILL;
}

static inline bool is_call(enum site_kind kind)
{
    return kind >= SITE_LAUNCH && kind <= SITE_LOAD;
}

static inline double event_end_ns(const struct event *event)
{
    return event->start_ns + event->duration_ns;
}

/* Copies within a factor of four in size have the same, which is under SIZE_CLASSES. */
enum { SIZE_CLASSES = 32 };
size_t size_class_of(double bytes);

struct times {
    double *seconds;
    size_t count;
};

void times_add(struct times *times, double seconds);
void times_free(struct times *times, size_t count);

/* Tracing makes a graph's kernel, and each block of any kernel, a little longer. Where blocks are
 * very short, the counted launch, which is not traced, tells what share of a traced one is the
 * kernel's own. */
double untraced_share(const struct recording *recording, const struct site *site);

void recording_sort(struct recording *recording);
/* The line of the kernel that has most of this count, or NULL if none can be told. */
const char *recording_worst_line(const struct recording *recording, uint32_t shape,
                                 enum line_count count);
void kernel_record_free(struct kernel_record *kernel);
void recording_free(struct recording *recording);
