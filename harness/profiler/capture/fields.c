#include "harness/profiler/capture/fields.h"

#include "harness/core/base/memory.h"

#define FACT false
#define DERIVED true

struct words field_words(enum field_kind kind)
{
    static const char *flags[] = {"", "true"},
                      *tasks[TASK_COUNT] = {"", "exchange", "compile", "load-data"},
                      *memories[] = {"pinned", "pageable"},
                      *directions[DIRECTION_COUNT + 1] = {"upload", "download", "on-card", "fill",
                                                          ""},
                      *histories[HISTORY_COUNT + 1] = {"new", "unchanged", "returned", ""},
                      *kinds[SITE_KIND_COUNT] = {"kernel",    "counted", "copy",     "launch-call",
                                                 "copy-call", "wait",    "allocate", "free",
                                                 "load",      "pause",   "sample",   "range",
                                                 "weight"};
    static const struct words words[SITE_KIND + 1] = {
        [FLAG] = {flags, COUNT_OF(flags)},
        [DIRECTION] = {directions, COUNT_OF(directions)},
        [HISTORY] = {histories, COUNT_OF(histories)},
        [MEMORY] = {memories, COUNT_OF(memories)},
        [TASK] = {tasks, COUNT_OF(tasks)},
        [SITE_KIND] = {kinds, COUNT_OF(kinds)}};
    return words[kind];
}

/* clang-format off */
#define IN(member) offsetof(struct capture, member)
static const struct field capture_fields[] = {
    {"program", IN(program), TEXT, FACT},
    {"script", IN(script), OPTIONAL_TEXT, FACT},
    {"started", IN(started), OPTIONAL_TEXT, FACT},
    {"label", IN(label), TEXT, FACT},
    {"range", IN(range), TEXT, FACT},
    {"failure", IN(failure), TEXT, FACT},
    {"no_trace", IN(no_trace), TEXT, FACT},
    {"no_counters", IN(no_counters), TEXT, FACT},
    {"no_callers", IN(no_callers), OPTIONAL_TEXT, FACT},
    {"launches_caller", IN(callers[ACCOUNT_LAUNCHES]), OPTIONAL_TEXT, DERIVED},
    {"allocation_caller", IN(callers[ACCOUNT_ALLOCATION]), OPTIONAL_TEXT, DERIVED},
    {"host_caller", IN(callers[ACCOUNT_HOST]), OPTIONAL_TEXT, DERIVED},
    {"setup_caller", IN(callers[ACCOUNT_SETUP]), OPTIONAL_TEXT, DERIVED},
    {"warmup_caller", IN(warmup_caller), OPTIONAL_TEXT, DERIVED},
    {"python", IN(is_python), FLAG, FACT},
    {"cut_short", IN(is_cut_short), FLAG, FACT},
    {"events", IN(stated_events), SUM, FACT},
    {"steps", IN(steps), SUM, DERIVED},
    {"step_s", IN(step_s), SUM, DERIVED},
    {"warmup_s", IN(warmup_s), SUM, DERIVED},
    {"tracing_s", IN(tracing_s), SUM, DERIVED},
    {"peers_s", IN(seconds[ACCOUNT_PEERS]), SUM, DERIVED},
    {"program_s", IN(program_s), NUMBER, DERIVED},
    {"startup_s", IN(startup_s), NUMBER, DERIVED},
    {"paused_s", IN(paused_s), NUMBER, DERIVED},
    {"kernels_s", IN(seconds[ACCOUNT_KERNELS]), NUMBER, DERIVED},
    {"copies_s", IN(seconds[ACCOUNT_COPIES]), NUMBER, DERIVED},
    {"launches_s", IN(seconds[ACCOUNT_LAUNCHES]), NUMBER, DERIVED},
    {"allocation_s", IN(seconds[ACCOUNT_ALLOCATION]), NUMBER, DERIVED},
    {"host_s", IN(seconds[ACCOUNT_HOST]), NUMBER, DERIVED},
    {"setup_s", IN(seconds[ACCOUNT_SETUP]), NUMBER, DERIVED},
    {"unexplained_s", IN(seconds[ACCOUNT_UNEXPLAINED]), NUMBER, DERIVED},
    {"kernels_total_s", IN(totals.kernels_s), NUMBER, DERIVED},
    {"copies_total_s", IN(totals.copies_s), NUMBER, DERIVED},
    {"launch_gaps", IN(launch_gaps), NUMBER, DERIVED},
    {"launch_gaps_s", IN(launch_gaps_s), NUMBER, DERIVED},
    {"waited_gaps", IN(waited_gaps), NUMBER, DERIVED},
    {"allocation_gaps", IN(allocation_gaps), NUMBER, DERIVED},
    {"host_gaps", IN(host_gaps), NUMBER, DERIVED},
    {"lost_kernels", IN(lost_kernels), NUMBER, FACT},
    {"processes", IN(processes), NUMBER, FACT},
    {"ranks", IN(ranks), SUM, FACT},
    {"cards", IN(cards), NUMBER, FACT},
    {"gpu_name", IN(card.name), TEXT, FACT},
    {"architecture", IN(card.architecture), OPTIONAL, FACT},
    {"sm_count", IN(card.sm_count), OPTIONAL, FACT},
    {"sm_mhz", IN(card.sm_mhz), OPTIONAL, FACT},
    {"l2_bytes", IN(card.l2_bytes), OPTIONAL, FACT},
    {"peak_dram_gb_per_s", IN(card.peak_dram_gb_per_s), OPTIONAL, FACT},
    {"peak_fp32_gflop_per_s", IN(card.peak_fp32_gflop_per_s), OPTIONAL, FACT},
    {"peak_fp64_gflop_per_s", IN(card.peak_fp64_gflop_per_s), OPTIONAL, FACT},
    {"max_threads_per_sm", IN(card.max_threads_per_sm), OPTIONAL, FACT},
    {"max_blocks_per_sm", IN(card.max_blocks_per_sm), OPTIONAL, FACT},
    {"registers_per_sm", IN(card.registers_per_sm), OPTIONAL, FACT},
    {"shared_bytes_per_sm", IN(card.shared_bytes_per_sm), OPTIONAL, FACT},
    {"reserved_shared_bytes", IN(card.reserved_shared_bytes), OPTIONAL, FACT},
};
#undef IN

#define IN(member) offsetof(struct kernel_record, member)
#define COUNTER(name, column, unit, metric, description) {column, IN(counters[COUNTED_##name]), OPTIONAL, FACT, unit, description, metric},
static const struct field kernel_fields[] = {
    {"kernel", IN(name), TEXT, FACT, "", "demangled name"},
    {"source", IN(source), TEXT, FACT, "", "where it begins, if it was built with -lineinfo"},
    {"grid_x", IN(grid[0]), NUMBER, FACT, "count", "blocks along x; 0 in a row that sums up further shapes"},
    {"grid_y", IN(grid[1]), NUMBER, FACT, "count", "blocks along y"},
    {"grid_z", IN(grid[2]), NUMBER, FACT, "count", "blocks along z"},
    {"block_x", IN(block[0]), NUMBER, FACT, "count", "threads of a block along x"},
    {"block_y", IN(block[1]), NUMBER, FACT, "count", "threads of a block along y"},
    {"block_z", IN(block[2]), NUMBER, FACT, "count", "threads of a block along z"},
    {"launches", IN(launches), NUMBER, DERIVED, "count", "launches of this shape"},
    {"graph_launches", IN(graph_launches), NUMBER, DERIVED, "count", "launches that were part of a graph"},
    {"total_s", IN(total_s), NUMBER, DERIVED, "s", "time of all launches"},
    {"median_s", IN(median_s.value), NUMBER, DERIVED, "s", "time of one launch"},
    {"median_low_s", IN(median_s.low), OPTIONAL, DERIVED, "s", "low end of the median's 95% interval"},
    {"median_high_s", IN(median_s.high), OPTIONAL, DERIVED, "s", "high end of the median's 95% interval"},
    {"alone_s", IN(alone_s), NUMBER, DERIVED, "s", "time in which nothing else ran"},
    {"among_kernels_s", IN(among_kernels_s), NUMBER, DERIVED, "s", "its share of the time in which only other kernels ran too"},
    {"host_before_s", IN(host_before_s), NUMBER, DERIVED, "s", "time in which the card idled for the host's work before its launches"},
    {"registers", IN(registers), OPTIONAL, FACT, "count", "registers of a thread"},
    {"static_shared_bytes", IN(static_shared_bytes), OPTIONAL, FACT, "bytes", "shared memory that the kernel declares"},
    {"dynamic_shared_bytes", IN(dynamic_shared_bytes), OPTIONAL, FACT, "bytes", "shared memory that the launch asks for"},
    {"local_bytes", IN(local_bytes), OPTIONAL, FACT, "bytes", "local memory of a thread"},
    {"uncounted", IN(uncounted), TEXT, FACT, "", "why it has no counters"},
    {"reach_bytes", IN(argument_bytes), OPTIONAL, FACT, "bytes", "size of the allocations that its arguments point into"},
    KERNEL_COUNTERS(COUNTER)
    {"caller", IN(caller), OPTIONAL_TEXT, DERIVED, "", "the line of the program that is behind most of its time"},
};
#undef IN

#define IN(member) offsetof(struct copy_record, member)
static const struct field copy_fields[] = {
    {"direction", IN(direction), DIRECTION, DERIVED, "", "upload, download, on-card or fill"},
    {"memory", IN(pageable), MEMORY, DERIVED, "", "pageable if the host's end of the copy is, else pinned"},
    {"history", IN(history), HISTORY, DERIVED, "", "an upload's data is new, unchanged since its last upload, or returned from a download"},
    {"count", IN(count), NUMBER, DERIVED, "count", "copies of this kind, with sizes within a factor of four"},
    {"bytes", IN(bytes), NUMBER, DERIVED, "bytes", "size of all of them"},
    {"after_copy", IN(after_copy), NUMBER, DERIVED, "count", "copies that came straight after one in their direction"},
    {"after_kernel", IN(after_kernel), NUMBER, DERIVED, "count", "copies that came straight after a kernel"},
    {"total_s", IN(total_s), NUMBER, DERIVED, "s", "time of all of them"},
    {"alone_s", IN(alone_s), NUMBER, DERIVED, "s", "their share of the time in which no kernel ran"},
    {"idle_s", IN(idle_s), NUMBER, DERIVED, "s", "time in which the card idled for them"},
    {"least_bytes", IN(least_bytes), OPTIONAL, DERIVED, "bytes", "size of the smallest"},
    {"most_bytes", IN(most_bytes), OPTIONAL, DERIVED, "bytes", "size of the largest"},
    {"caller", IN(caller), OPTIONAL_TEXT, DERIVED, "", "the line of the program that is behind most of their time"},
};
#undef IN

#define ACCOUNT_FIELDS \
    {"kernels_s", IN(seconds[ACCOUNT_KERNELS]), NUMBER, DERIVED, "s", "a kernel ran"}, \
    {"copies_s", IN(seconds[ACCOUNT_COPIES]), NUMBER, DERIVED, "s", "only copies ran, or the card waited for one"}, \
    {"launches_s", IN(seconds[ACCOUNT_LAUNCHES]), NUMBER, DERIVED, "s", "the card idled between launches"}, \
    {"allocation_s", IN(seconds[ACCOUNT_ALLOCATION]), NUMBER, DERIVED, "s", "the card idled while memory was allocated or freed"}, \
    {"host_s", IN(seconds[ACCOUNT_HOST]), NUMBER, DERIVED, "s", "the card idled while the host worked"}, \
    {"setup_s", IN(seconds[ACCOUNT_SETUP]), NUMBER, DERIVED, "s", "the card idled before the first use of a kernel or copy"}, \
    {"unexplained_s", IN(seconds[ACCOUNT_UNEXPLAINED]), NUMBER, DERIVED, "s", "the card idled though work was queued"}, \
    {"peers_s", IN(seconds[ACCOUNT_PEERS]), SUM, DERIVED, "s", "it waited for another rank or card, or exchanged data with it"}

#define IN(member) offsetof(struct slice, member)
static const struct field slice_fields[] = {
    {"start_s", IN(start_s), NUMBER, DERIVED, "s", "start of this slice of time, within the program's time"},
    ACCOUNT_FIELDS,
};
#undef IN

#define IN(member) offsetof(struct lane_record, member)
static const struct field lane_fields[] = {
    {"rank", IN(rank), INDEX, DERIVED, "", "as its launcher numbers it"},
    {"card", IN(card), INDEX, DERIVED, "", "cards are numbered from 0, as the program came to them"},
    {"judged", IN(is_judged), FLAG, DERIVED, "", "it has most work of its own, and the other files are of it"},
    {"program_s", IN(program_s), NUMBER, DERIVED, "s", "its time"},
    {"steps", IN(steps), SUM, DERIVED, "count", "its steps, or 0"},
    {"step_s", IN(step_s), SUM, DERIVED, "s", "time of a step, or 0"},
    ACCOUNT_FIELDS,
};
#undef IN

#define IN(member) offsetof(struct site, member)
static const struct field site_fields[] = {
    {"kind", IN(kind), SITE_KIND, FACT, "", "what its events are"},
    {"process", IN(process), INDEX, FACT, "", "processes are numbered from 0, as they started CUDA"},
    {"rank", IN(rank), INDEX, FACT, "", "as its launcher numbers it"},
    {"thread", IN(thread), INDEX, FACT, "", "a process's threads are numbered from 1, as they first called the driver"},
    {"card", IN(card), INDEX, FACT, "", "cards are numbered from 0, as the program came to them"},
    {"stream", IN(stream), INDEX, FACT, "", "as CUPTI numbers it"},
    {"caller", IN(caller), TEXT, FACT, "", "the innermost line of the program's own host code"},
    {"shape", IN(shape), INDEX, FACT, "", "its kernel's row in shapes.csv"},
    {"in_graph", IN(in_graph), FLAG, FACT, "", "the work was part of a graph, or the call launched one"},
    {"blocks", IN(blocks), FLAG, FACT, "", "the call waits for the card"},
    {"direction", IN(direction), DIRECTION, FACT, "", "of a copy, as in copies.csv"},
    {"history", IN(history), HISTORY, FACT, "", "of a copy, as in copies.csv"},
    {"pageable", IN(pageable), FLAG, FACT, "", "the host's end of the copy is not pinned"},
    {"task", IN(task), TASK, FACT, "", "what the libraries on a sample's stack do: exchange, compile or load-data"},
    {"count", IN(count), NUMBER, FACT, "count", "its events, also those that events.csv leaves out"},
    {"total_s", IN(total_s), NUMBER, FACT, "s", "time of all of them"},
    {"bytes", IN(bytes), SUM, FACT, "bytes", "size of all its copies"},
    {"own_s", IN(own_s), SUM, FACT, "s", "time that the tracing library took round its calls"},
};
#undef IN

#define IN(member) offsetof(struct event, member)
static const struct field event_fields[] = {
    {"site", IN(site), ROW, FACT, "", "its row in sites.csv"},
    {"start_ns", IN(start_ns), NUMBER, FACT, "ns", "from the program's start"},
    {"duration_ns", IN(duration_ns), NUMBER, FACT, "ns", "its length, as traced"},
    {"queued_for_ns", IN(queued_for_ns), OPTIONAL, FACT, "ns", "from the end of the call that queued the work, if that came first"},
    {"bytes", IN(bytes), OPTIONAL, FACT, "bytes", "size of a copy"},
    {"weight", IN(weight), OPTIONAL, FACT, "", "how often the time counts from here to the next weight; 0 where events are left out"},
};
#undef IN

#define IN(member) offsetof(struct line_record, member)
#define LINE_COUNT(name, column, description) {column, IN(counts[LINE_##name]), OPTIONAL, FACT, "count", description},
static const struct field line_fields[] = {
    {"shape", IN(shape), ROW, FACT, "", "its kernel's row in shapes.csv"},
    {"source", IN(source), TEXT, FACT, "", "a line of the kernel"},
    {"counted", IN(was_counted), FLAG, FACT, "", "the counts are of one launch; if not, each loop is taken to go round eight times"},
    LINE_COUNTS(LINE_COUNT)
};
#undef IN
/* clang-format on */

#define ROWS(fields, records, count)                                                               \
    fields, COUNT_OF(fields), sizeof *(struct capture){0}.records,                                 \
        offsetof(struct capture, records), offsetof(struct capture, count)

const struct layout capture_layouts[CAPTURE_FILE_COUNT] = {
    [FILE_CAPTURE] = {"capture", capture_fields, COUNT_OF(capture_fields)},
    [FILE_KERNELS] = {"kernels", ROWS(kernel_fields, kernels, kernel_count)},
    [FILE_COPIES] = {"copies", ROWS(copy_fields, copies, copy_count)},
    [FILE_TIMELINE] = {"timeline", ROWS(slice_fields, slices, slice_count)},
    [FILE_RANKS] = {"ranks", ROWS(lane_fields, lanes, lane_count)},
    [FILE_SHAPES] = {"shapes", ROWS(kernel_fields, recording.shapes, recording.shape_count),
                     "shape"},
    [FILE_SITES] = {"sites", ROWS(site_fields, recording.sites, recording.site_count), "site"},
    [FILE_LINES] = {"lines", ROWS(line_fields, recording.lines, recording.line_count)},
    [FILE_EVENTS] = {"events", ROWS(event_fields, recording.events, recording.event_count)},
};
