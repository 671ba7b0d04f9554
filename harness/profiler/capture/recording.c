#include "harness/profiler/capture/recording.h"

#include "harness/core/base/memory.h"

#include <stdlib.h>

/* A guess from the loops names a line only if that has this share of the count. */
static const double SURE_SHARE = 0.6;

size_t size_class_of(double bytes)
{
    return (size_t)fmin(log2(fmax(1, bytes)) / 2, SIZE_CLASSES - 1);
}

void times_add(struct times *times, double seconds)
{
    times->seconds = grow(times->seconds, times->count, sizeof seconds);
    times->seconds[times->count++] = seconds;
}

void times_free(struct times *times, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(times[i].seconds);
    free(times);
}

double untraced_share(const struct recording *recording, const struct site *site)
{
    const double many_blocks_per_s = 4e8, least_share = 0.75;
    const double in_graph_s = 0.2e-6, least_share_in_graph = 0.94;
    if (site->kind > SITE_COUNTED)
        return 1;
    const struct kernel_record *shape = &recording->shapes[site->shape];
    const double mean_s = site->total_s / site->count,
                 share = 1e-9 * shape->counters[COUNTED_DURATION_NS] / mean_s;
    return shape->grid[0] * shape->grid[1] * shape->grid[2] > many_blocks_per_s * mean_s &&
                   share > least_share && share < 1
               ? share
           : site->in_graph ? fmax(least_share_in_graph, 1 - in_graph_s / mean_s)
                            : 1;
}

static int earliest_first(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return (a->site > b->site) - (a->site < b->site);
}

void recording_sort(struct recording *recording)
{
    if (recording->event_count > 1)
        qsort(recording->events, recording->event_count, sizeof *recording->events, earliest_first);
}

const char *recording_worst_line(const struct recording *recording, uint32_t shape,
                                 enum line_count count)
{
    const struct line_record *worst = NULL;
    double total = 0;
    for (size_t i = 0; i < recording->line_count; i++) {
        const struct line_record *line = &recording->lines[i];
        if (line->shape != shape || !(line->counts[count] > 0))
            continue;
        total += line->counts[count];
        worst = !worst || line->counts[count] > worst->counts[count] ? line : worst;
    }
    return worst && (worst->was_counted || worst->counts[count] >= SURE_SHARE * total)
               ? worst->source
               : NULL;
}

void kernel_record_free(struct kernel_record *kernel)
{
    free(kernel->name);
    free(kernel->source);
    free(kernel->uncounted);
    free(kernel->caller);
}

void recording_free(struct recording *recording)
{
    for (size_t i = 0; i < recording->shape_count; i++)
        kernel_record_free(&recording->shapes[i]);
    for (size_t i = 0; i < recording->site_count; i++)
        free(recording->sites[i].caller);
    for (size_t i = 0; i < recording->line_count; i++)
        free(recording->lines[i].source);
    free(recording->shapes);
    free(recording->sites);
    free(recording->events);
    free(recording->lines);
    *recording = (struct recording){0};
}
