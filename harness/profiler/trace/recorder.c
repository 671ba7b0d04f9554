#include "harness/profiler/trace/recorder.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/profiler/trace/accounts.h"

#include <stdlib.h>
#include <string.h>

/* A call is reported at once, and its kernel only when a buffer of records is done. So events wait
 * in a heap, which holds many times the calls that can be made meanwhile. */
enum { WAITING_EVENTS = 1 << 18, MOST_CARDS = 64 };

struct recorder {
    struct capture *capture;
    struct kernel_list kernels;
    struct caller_list callers;
    struct accounts accounts;
    struct event waiting[WAITING_EVENTS];
    size_t waiting_count;
    struct card cards[MOST_CARDS];
    size_t card_count;
    double launched_kernels, recorded_kernels;
};

struct recorder *recorder_open(struct capture *capture, uint64_t start_ns)
{
    struct recorder *recorder = allocate(1, sizeof *recorder);
    recorder->capture = recorder->accounts.capture = capture;
    recorder->accounts.kernels = &recorder->kernels;
    recorder->accounts.now_ns = start_ns;
    return recorder;
}

static void book_earliest(struct recorder *recorder)
{
    struct event *heap = recorder->waiting;
    accounts_take(&recorder->accounts, &heap[0]);
    const size_t count = --recorder->waiting_count;
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1].start_ns < heap[child].start_ns;
        if (heap[child].start_ns >= heap[count].start_ns)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = heap[count];
}

static void queue(struct recorder *recorder, const struct event *event)
{
    /* A forced flush gives work that is still running no end. */
    if (event->start_ns == 0 || event->end_ns < event->start_ns)
        return;
    if (recorder->waiting_count == WAITING_EVENTS)
        book_earliest(recorder);
    struct event *heap = recorder->waiting;
    size_t hole = recorder->waiting_count++;
    for (; hole > 0 && heap[(hole - 1) / 2].start_ns > event->start_ns; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = *event;
}

/* A name may be any bytes, and the files are UTF-8. */
static void keep_text(char **text, const struct event *event, const char *extra)
{
    if (*text)
        return;
    *text = text_format("%.*s", (int)event->extra_bytes, extra);
    const size_t length = strlen(*text);
    for (size_t at = 0; (at += text_utf8_length(*text + at, length - at)) < length;)
        (*text)[at] = '?';
}

static void take_kernel(struct recorder *recorder, const struct event *event)
{
    struct kernel_record *record =
        &kernel_list_find(&recorder->kernels, event->kernel.shape)->record;
    record->registers = event->kernel.registers;
    record->static_shared_bytes = event->kernel.static_shared_bytes;
    record->local_bytes = event->kernel.local_bytes;
    if (event->kernel.was_counted)
        return;
    recorder->recorded_kernels +=
        !event->in_graph && event->start_ns > 0 && event->end_ns >= event->start_ns;
    queue(recorder, event);
}

static void take_counters(struct recorder *recorder, const struct event *event, const void *extra)
{
    struct listed_kernel *kernel = kernel_list_find(&recorder->kernels, event->counters.shape);
    struct kernel_record *record = &kernel->record;
    if (event->extra_bytes != sizeof record->counters || kernel_blocks(record) == 0)
        return;
    memcpy(record->counters, extra, sizeof record->counters);
    for (enum kernel_counter counter = 0; counter < KERNEL_COUNTER_COUNT; counter++)
        if (!isfinite(record->counters[counter]) || record->counters[counter] < 0)
            record->counters[counter] = NO_VALUE;
    kernel->passes_span_launches = event->counters.passes_span_launches;
    record->argument_bytes = (double)event->counters.argument_bytes;
}

static void take_card(struct recorder *recorder, const struct event *event, const void *extra)
{
    struct card card;
    if (event->extra_bytes != sizeof card)
        return;
    memcpy(&card, extra, sizeof card);
    card.name[sizeof card.name - 1] = card.uuid[sizeof card.uuid - 1] = 0;
    for (size_t i = 0; i < recorder->card_count; i++)
        if (text_equal(recorder->cards[i].uuid, card.uuid))
            return;
    if (recorder->card_count < MOST_CARDS)
        recorder->cards[recorder->card_count++] = card;
}

static void take_caller(struct recorder *recorder, const struct event *event, const void *extra)
{
    struct listed_caller *caller = caller_list_find(&recorder->callers, event->caller);
    if (caller) {
        caller->is_stack = event->kind == EVENT_CALLER_STACK;
        keep_text(&caller->text, event, extra);
    }
}

void recorder_take(struct recorder *recorder, const struct event *event, const void *extra)
{
    struct kernel_list *kernels = &recorder->kernels;
    switch (event->kind) {
    case EVENT_KERNEL:
        take_kernel(recorder, event);
        break;
    case EVENT_COPY:
        if (event->copy.direction < DIRECTION_COUNT && event->copy.history < HISTORY_COUNT)
            queue(recorder, event);
        break;
    case EVENT_CALL:
        recorder->launched_kernels += event->call.queued_kernel;
        if (event->call.kind < CALL_KIND_COUNT)
            queue(recorder, event);
        break;
    case EVENT_PAUSE:
    case EVENT_SAMPLE:
        queue(recorder, event);
        break;
    case EVENT_CARD:
        take_card(recorder, event, extra);
        break;
    case EVENT_NAME:
        keep_text(&kernel_list_name(kernels, event->kernel.shape.name_hash)->name, event, extra);
        break;
    case EVENT_SOURCE:
        keep_text(&kernel_list_name(kernels, event->kernel.shape.name_hash)->source, event, extra);
        break;
    case EVENT_NO_COUNTERS:
        keep_text(&recorder->capture->no_counters, event, extra);
        break;
    case EVENT_NO_TRACE:
        keep_text(&recorder->capture->no_trace, event, extra);
        break;
    case EVENT_CALLER_LINE:
    case EVENT_CALLER_STACK:
        take_caller(recorder, event, extra);
        break;
    case EVENT_NO_CALLERS:
        keep_text(&recorder->capture->no_callers, event, extra);
        break;
    case EVENT_COUNTERS:
        take_counters(recorder, event, extra);
        break;
    case EVENT_UNCOUNTED:
        keep_text(&kernel_list_find(kernels, event->kernel.shape)->record.uncounted, event, extra);
        break;
    default:
        break;
    }
}

static struct captured_card described(const struct card *card)
{
    return (struct captured_card){
        .name = text_copy(card->name),
        .architecture = card->architecture,
        .sm_count = card->sm_count,
        .sm_mhz = card->sm_mhz,
        .l2_bytes = (double)card->l2_bytes,
        .peak_dram_gb_per_s = card_peak_gb_per_s(card),
        .peak_fp32_gflop_per_s = card_peak_gop_per_s(card, ARITHMETIC_FP32),
        .peak_fp64_gflop_per_s = card_peak_gop_per_s(card, ARITHMETIC_FP64),
        .max_threads_per_sm = card->max_threads_per_sm,
        .max_blocks_per_sm = card->max_blocks_per_sm,
        .registers_per_sm = card->registers_per_sm,
        .shared_bytes_per_sm = (double)card->shared_bytes_per_sm,
        .reserved_shared_bytes = (double)card->reserved_shared_bytes_per_block,
    };
}

void recorder_close(struct recorder *recorder, struct card *card)
{
    struct capture *capture = recorder->capture;
    while (recorder->waiting_count > 0)
        book_earliest(recorder);
    accounts_finish(&recorder->accounts, &recorder->callers);
    kernel_list_finish(&recorder->kernels, &recorder->callers, capture);
    if (recorder->callers.lacks_lines && !capture->no_callers)
        capture->no_callers =
            text_copy("build the program with -g, and have binutils' addr2line on the PATH");
    caller_list_free(&recorder->callers);
    capture_sort(capture);
    capture->totals = capture_totals(capture);
    *card = recorder->cards[0];
    capture->card = described(card);
    capture->cards = (double)recorder->card_count;
    capture->lost_kernels = fmax(0, recorder->launched_kernels - recorder->recorded_kernels);
    free(recorder);
}
