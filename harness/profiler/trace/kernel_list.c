#include "harness/profiler/trace/kernel_list.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"

#include <stdlib.h>
#include <string.h>

struct kernel_name *kernel_list_name(struct kernel_list *list, uint64_t hash)
{
    size_t slot = hash % LIST_SLOTS;
    while (list->names[slot].hash && list->names[slot].hash != hash)
        slot = (slot + 1) % LIST_SLOTS;
    if (!hash || (!list->names[slot].hash && list->name_count == MOST_NAMES))
        return &list->other_names;
    list->name_count += !list->names[slot].hash;
    list->names[slot].hash = hash;
    return &list->names[slot];
}

static struct listed_kernel **slot_of(struct kernel_list *list, struct shape shape)
{
    size_t slot = hash_bytes(&shape, sizeof shape) % LIST_SLOTS;
    while (list->kernels[slot] && memcmp(&list->kernels[slot]->shape, &shape, sizeof shape) != 0)
        slot = (slot + 1) % LIST_SLOTS;
    return &list->kernels[slot];
}

static void forget_counters(struct kernel_record *record)
{
    for (enum kernel_counter counter = 0; counter < KERNEL_COUNTER_COUNT; counter++)
        record->counters[counter] = NO_VALUE;
}

static struct kernel_record blank_record(struct shape shape)
{
    struct kernel_record record = {.dynamic_shared_bytes = (double)shape.dynamic_shared_bytes,
                                   .registers = NO_VALUE,
                                   .static_shared_bytes = NO_VALUE,
                                   .local_bytes = NO_VALUE,
                                   .argument_bytes = NO_VALUE};
    for (size_t i = 0; i < COUNT_OF(shape.grid); i++) {
        record.grid[i] = shape.grid[i];
        record.block[i] = shape.block[i];
    }
    forget_counters(&record);
    return record;
}

struct listed_kernel *kernel_list_find(struct kernel_list *list, struct shape shape)
{
    struct listed_kernel **slot = slot_of(list, shape);
    if (*slot)
        return *slot;
    struct kernel_name *name = kernel_list_name(list, shape.name_hash);
    if (list->kernel_count >= MOST_SHAPES || name == &list->other_names) {
        shape = (struct shape){.name_hash = name->hash};
        slot = slot_of(list, shape);
    }
    if (!*slot) {
        *slot = allocate(1, sizeof **slot);
        (*slot)->shape = shape;
        (*slot)->name = name;
        (*slot)->record = blank_record(shape);
        list->kernel_count++;
    }
    return *slot;
}

void kernel_list_time(struct kernel_list *list, struct listed_kernel *kernel, double seconds)
{
    const size_t place =
        kernel->timed < KEPT_TIMES ? kernel->timed : random_below(&list->random, kernel->timed + 1);
    if (place < KEPT_TIMES)
        kernel->times_s[place] = seconds;
    kernel->timed++;
}

/* Launches that run beside others differ in length whatever their work. */
static bool launches_differ(const struct listed_kernel *kernel, size_t kept, double median_s)
{
    const double most_ratio = 1.3, most_share = 0.1, jitter_s = 2e-6;
    size_t unlike = 0;
    for (size_t i = 0; i < kept; i++)
        unlike += fmax(kernel->times_s[i], median_s) >
                  most_ratio * fmin(kernel->times_s[i], median_s) + jitter_s;
    return (double)unlike > fmax(1, most_share * (double)kept) &&
           kernel->record.alone_s > kernel->record.total_s / 2;
}

static struct kernel_record finished(struct listed_kernel *kernel, struct caller_list *callers)
{
    struct kernel_record record = kernel->record;
    record.caller = caller_list_line(callers, &kernel->callers);
    const size_t kept = kernel->timed < KEPT_TIMES ? kernel->timed : KEPT_TIMES;
    record.name = text_copy(kernel->name->name && kernel->name->hash ? kernel->name->name
                                                                     : "(other kernels)");
    record.source =
        text_copy(kernel->name->source && kernel->name->hash ? kernel->name->source : "");
    record.median_s = kept > 0 ? median_of(kernel->times_s, kept)
                               : estimate_exact(record.total_s / record.launches);
    if (kept < samples_to_bound(0.5))
        record.median_s.low = record.median_s.high = NO_VALUE;
    if (kernel->passes_span_launches && launches_differ(kernel, kept, record.median_s.value)) {
        forget_counters(&record);
        free(record.uncounted);
        record.uncounted = text_copy(
            "its launches differ in length, so counters from several of them do not fit together");
    }
    return record;
}

static int longest_first(const void *left, const void *right)
{
    const struct listed_kernel *a = *(struct listed_kernel *const *)left,
                               *b = *(struct listed_kernel *const *)right;
    const double first = a ? a->record.total_s : -1, second = b ? b->record.total_s : -1;
    return (first < second) - (first > second);
}

void kernel_list_finish(struct kernel_list *list, struct caller_list *callers,
                        struct capture *capture)
{
    capture->kernels = allocate(list->kernel_count, sizeof *capture->kernels);
    /* Only so many stacks are looked up, so the longest kernels go first. */
    qsort((void *)list->kernels, LIST_SLOTS, sizeof(struct listed_kernel *), longest_first);
    for (size_t slot = 0; slot < LIST_SLOTS; slot++) {
        struct listed_kernel *kernel = list->kernels[slot];
        if (kernel && kernel->record.launches > 0)
            capture->kernels[capture->kernel_count++] = finished(kernel, callers);
        else if (kernel)
            free(kernel->record.uncounted);
        free(kernel);
    }
    for (size_t slot = 0; slot <= LIST_SLOTS; slot++) {
        const struct kernel_name *name =
            slot < LIST_SLOTS ? &list->names[slot] : &list->other_names;
        free(name->name);
        free(name->source);
    }
}
