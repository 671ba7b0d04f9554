#include "harness/profiler/capture/files.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"

#include <strings.h>

/* A number that is REQUIRED is 0 or more, and one that is OPTIONAL may also be empty or missing. */
enum field_kind { TEXT, OPTIONAL_TEXT, REQUIRED, OPTIONAL, DIRECTION, HISTORY, MEMORY };

struct field {
    const char *name;
    size_t offset;
    enum field_kind kind;
    const char *unit, *description, *metric;
};

static const char *const direction_names[DIRECTION_COUNT] = {"upload", "download", "on-card",
                                                             "fill"};
static const char *const history_names[HISTORY_COUNT] = {"new", "unchanged", "returned"};
static const char *const memory_names[] = {"pinned", "pageable"};

/* clang-format off */
#define IN(member) offsetof(struct capture, member)
static const struct field capture_fields[] = {
    {"program", IN(program), TEXT},
    {"label", IN(label), TEXT},
    {"range", IN(range), TEXT},
    {"failure", IN(failure), TEXT},
    {"no_trace", IN(no_trace), TEXT},
    {"no_counters", IN(no_counters), TEXT},
    {"no_callers", IN(no_callers), OPTIONAL_TEXT},
    {"launches_caller", IN(callers[ACCOUNT_LAUNCHES]), OPTIONAL_TEXT},
    {"allocation_caller", IN(callers[ACCOUNT_ALLOCATION]), OPTIONAL_TEXT},
    {"host_caller", IN(callers[ACCOUNT_HOST]), OPTIONAL_TEXT},
    {"setup_caller", IN(callers[ACCOUNT_SETUP]), OPTIONAL_TEXT},
    {"program_s", IN(program_s), REQUIRED},
    {"startup_s", IN(startup_s), REQUIRED},
    {"paused_s", IN(paused_s), REQUIRED},
    {"kernels_s", IN(seconds[ACCOUNT_KERNELS]), REQUIRED},
    {"copies_s", IN(seconds[ACCOUNT_COPIES]), REQUIRED},
    {"launches_s", IN(seconds[ACCOUNT_LAUNCHES]), REQUIRED},
    {"allocation_s", IN(seconds[ACCOUNT_ALLOCATION]), REQUIRED},
    {"host_s", IN(seconds[ACCOUNT_HOST]), REQUIRED},
    {"setup_s", IN(seconds[ACCOUNT_SETUP]), REQUIRED},
    {"unexplained_s", IN(seconds[ACCOUNT_UNEXPLAINED]), REQUIRED},
    {"kernels_total_s", IN(totals.kernels_s), REQUIRED},
    {"copies_total_s", IN(totals.copies_s), REQUIRED},
    {"launch_gaps", IN(launch_gaps), REQUIRED},
    {"launch_gaps_s", IN(launch_gaps_s), REQUIRED},
    {"waited_gaps", IN(waited_gaps), REQUIRED},
    {"allocation_gaps", IN(allocation_gaps), REQUIRED},
    {"host_gaps", IN(host_gaps), REQUIRED},
    {"lost_kernels", IN(lost_kernels), REQUIRED},
    {"processes", IN(processes), REQUIRED},
    {"cards", IN(cards), REQUIRED},
    {"gpu_name", IN(card.name), TEXT},
    {"architecture", IN(card.architecture), OPTIONAL},
    {"sm_count", IN(card.sm_count), OPTIONAL},
    {"sm_mhz", IN(card.sm_mhz), OPTIONAL},
    {"l2_bytes", IN(card.l2_bytes), OPTIONAL},
    {"peak_dram_gb_per_s", IN(card.peak_dram_gb_per_s), OPTIONAL},
    {"peak_fp32_gflop_per_s", IN(card.peak_fp32_gflop_per_s), OPTIONAL},
    {"peak_fp64_gflop_per_s", IN(card.peak_fp64_gflop_per_s), OPTIONAL},
    {"max_threads_per_sm", IN(card.max_threads_per_sm), OPTIONAL},
    {"max_blocks_per_sm", IN(card.max_blocks_per_sm), OPTIONAL},
    {"registers_per_sm", IN(card.registers_per_sm), OPTIONAL},
    {"shared_bytes_per_sm", IN(card.shared_bytes_per_sm), OPTIONAL},
    {"reserved_shared_bytes", IN(card.reserved_shared_bytes), OPTIONAL},
};
#undef IN

#define IN(member) offsetof(struct kernel_record, member)
#define COUNTER(name, column, unit, metric, description) {column, IN(counters[COUNTED_##name]), OPTIONAL, unit, description, metric},
static const struct field kernel_fields[] = {
    {"kernel", IN(name), TEXT, "", "demangled name"},
    {"source", IN(source), TEXT, "", "where it begins, if it was built with -lineinfo"},
    {"grid_x", IN(grid[0]), REQUIRED, "count", "blocks along x; 0 in a row that sums up further shapes"},
    {"grid_y", IN(grid[1]), REQUIRED, "count", "blocks along y"},
    {"grid_z", IN(grid[2]), REQUIRED, "count", "blocks along z"},
    {"block_x", IN(block[0]), REQUIRED, "count", "threads of a block along x"},
    {"block_y", IN(block[1]), REQUIRED, "count", "threads of a block along y"},
    {"block_z", IN(block[2]), REQUIRED, "count", "threads of a block along z"},
    {"launches", IN(launches), REQUIRED, "count", "launches of this shape"},
    {"graph_launches", IN(graph_launches), REQUIRED, "count", "launches that were part of a graph"},
    {"total_s", IN(total_s), REQUIRED, "s", "time of all launches"},
    {"median_s", IN(median_s.value), REQUIRED, "s", "time of one launch"},
    {"median_low_s", IN(median_s.low), OPTIONAL, "s", "low end of the median's 95% interval"},
    {"median_high_s", IN(median_s.high), OPTIONAL, "s", "high end of the median's 95% interval"},
    {"alone_s", IN(alone_s), REQUIRED, "s", "time in which nothing else ran"},
    {"among_kernels_s", IN(among_kernels_s), REQUIRED, "s", "its share of the time in which only other kernels ran too"},
    {"host_before_s", IN(host_before_s), REQUIRED, "s", "time in which the card idled for the host's work before its launches"},
    {"registers", IN(registers), OPTIONAL, "count", "registers of a thread"},
    {"static_shared_bytes", IN(static_shared_bytes), OPTIONAL, "bytes", "shared memory that the kernel declares"},
    {"dynamic_shared_bytes", IN(dynamic_shared_bytes), OPTIONAL, "bytes", "shared memory that the launch asks for"},
    {"local_bytes", IN(local_bytes), OPTIONAL, "bytes", "local memory of a thread"},
    {"uncounted", IN(uncounted), TEXT, "", "why it has no counters"},
    {"reach_bytes", IN(argument_bytes), OPTIONAL, "bytes", "size of the allocations that its arguments point into"},
    KERNEL_COUNTERS(COUNTER)
    {"caller", IN(caller), OPTIONAL_TEXT, "", "the line of the program that is behind most of its time"},
};
#undef IN

#define IN(member) offsetof(struct copy_record, member)
static const struct field copy_fields[] = {
    {"direction", IN(direction), DIRECTION, "", "upload, download, on-card or fill"},
    {"memory", IN(pageable), MEMORY, "", "pageable if the host's end of the copy is, else pinned"},
    {"history", IN(history), HISTORY, "", "an upload's data is new, unchanged since its last upload, or returned from a download"},
    {"count", IN(count), REQUIRED, "count", "copies of this kind, with sizes within a factor of four"},
    {"bytes", IN(bytes), REQUIRED, "bytes", "size of all of them"},
    {"after_copy", IN(after_copy), REQUIRED, "count", "copies that came straight after one in their direction"},
    {"after_kernel", IN(after_kernel), REQUIRED, "count", "copies that came straight after a kernel"},
    {"total_s", IN(total_s), REQUIRED, "s", "time of all of them"},
    {"alone_s", IN(alone_s), REQUIRED, "s", "their share of the time in which no kernel ran"},
    {"idle_s", IN(idle_s), REQUIRED, "s", "time in which the card idled for them"},
    {"least_bytes", IN(least_bytes), OPTIONAL, "bytes", "size of the smallest"},
    {"most_bytes", IN(most_bytes), OPTIONAL, "bytes", "size of the largest"},
    {"caller", IN(caller), OPTIONAL_TEXT, "", "the line of the program that is behind most of their time"},
};
#undef IN

#define IN(member) offsetof(struct slice, member)
static const struct field slice_fields[] = {
    {"start_s", IN(start_s), REQUIRED, "s", "start of this slice of time, from the first GPU work"},
    {"kernels_s", IN(seconds[ACCOUNT_KERNELS]), REQUIRED, "s", "a kernel ran"},
    {"copies_s", IN(seconds[ACCOUNT_COPIES]), REQUIRED, "s", "only copies ran, or the card waited for one"},
    {"launches_s", IN(seconds[ACCOUNT_LAUNCHES]), REQUIRED, "s", "the card idled between launches"},
    {"allocation_s", IN(seconds[ACCOUNT_ALLOCATION]), REQUIRED, "s", "the card idled while memory was allocated or freed"},
    {"host_s", IN(seconds[ACCOUNT_HOST]), REQUIRED, "s", "the card idled while the host worked"},
    {"setup_s", IN(seconds[ACCOUNT_SETUP]), REQUIRED, "s", "the card idled before the first use of a kernel or copy"},
    {"unexplained_s", IN(seconds[ACCOUNT_UNEXPLAINED]), REQUIRED, "s", "the card idled though work was queued"},
};
#undef IN
/* clang-format on */

static const struct layout {
    const char *name;
    const struct field *fields;
    size_t field_count, record_bytes;
} layouts[CAPTURE_FILE_COUNT] = {
    [FILE_CAPTURE] = {"capture", capture_fields, COUNT_OF(capture_fields)},
    [FILE_KERNELS] = {"kernels", kernel_fields, COUNT_OF(kernel_fields),
                      sizeof(struct kernel_record)},
    [FILE_COPIES] = {"copies", copy_fields, COUNT_OF(copy_fields), sizeof(struct copy_record)},
    [FILE_TIMELINE] = {"timeline", slice_fields, COUNT_OF(slice_fields), sizeof(struct slice)},
};

const char *capture_file_name(enum capture_file file)
{
    return layouts[file].name;
}

static bool may_be_missing(const struct field *field)
{
    return field->kind == OPTIONAL || field->kind == OPTIONAL_TEXT;
}

struct words capture_file_required(enum capture_file file)
{
    struct words names = {0};
    for (size_t i = 0; i < layouts[file].field_count; i++)
        if (!may_be_missing(&layouts[file].fields[i]))
            words_add(&names, layouts[file].fields[i].name);
    return names;
}

struct words capture_file_numbers(enum capture_file file)
{
    struct words names = {0};
    for (size_t i = 0; i < layouts[file].field_count; i++)
        if (layouts[file].fields[i].kind == REQUIRED || layouts[file].fields[i].kind == OPTIONAL)
            words_add(&names, layouts[file].fields[i].name);
    return names;
}

void capture_describe(enum capture_file file, struct table *columns)
{
    const struct layout layout = layouts[file];
    for (const struct field *field = layout.fields;
         file != FILE_CAPTURE && field < layout.fields + layout.field_count; field++)
        TABLE_ADD(columns, layout.name, field->name, role_names[ROLE_DETAIL], field->unit, "",
                  field->description, field->metric ? field->metric : "");
}

static void add_cell(struct table *table, const struct field *field, const void *record)
{
    const void *value = (const char *)record + field->offset;
    switch (field->kind) {
    case TEXT:
    case OPTIONAL_TEXT:
        table_add(table, *(char *const *)value ? *(char *const *)value : "");
        break;
    case DIRECTION:
        table_add(table, direction_names[*(const enum direction *)value]);
        break;
    case HISTORY:
        table_add(table, history_names[*(const enum history *)value]);
        break;
    case MEMORY:
        table_add(table, memory_names[*(const bool *)value]);
        break;
    default:
        table_add_number(table, *(const double *)value);
    }
}

struct table capture_table(const struct capture *capture, enum capture_file file)
{
    const struct layout layout = layouts[file];
    if (file == FILE_CAPTURE) {
        struct table table = table_with_columns(METADATA_HEADER);
        for (size_t i = 0; i < layout.field_count; i++) {
            table_add(&table, layout.fields[i].name);
            add_cell(&table, &layout.fields[i], capture);
        }
        return table;
    }
    const void *const records[] = {NULL, capture->kernels, capture->copies, capture->slices};
    const size_t counts[] = {0, capture->kernel_count, capture->copy_count, capture->slice_count};
    struct table table = {0};
    for (size_t i = 0; i < layout.field_count; i++)
        table_add_column(&table, "%s", layout.fields[i].name);
    for (size_t row = 0; row < counts[file]; row++)
        for (size_t i = 0; i < layout.field_count; i++)
            add_cell(&table, &layout.fields[i],
                     (const char *)records[file] + row * layout.record_bytes);
    return table;
}

static bool take_word(const char *const *names, unsigned count, const char *cell, unsigned *index)
{
    for (*index = 0; *index < count; ++*index)
        if (strcasecmp(names[*index], cell) == 0)
            return true;
    *index = 0;
    return false;
}

static bool take_cell(const struct field *field, const char *cell, void *record,
                      struct error *error)
{
    void *value = (char *)record + field->offset;
    unsigned index = 0;
    bool known = true;
    switch (field->kind) {
    case TEXT:
    case OPTIONAL_TEXT:
        *(char **)value = text_copy(cell);
        break;
    case DIRECTION:
        known = take_word(direction_names, DIRECTION_COUNT, cell, &index);
        *(enum direction *)value = index;
        break;
    case HISTORY:
        known = take_word(history_names, HISTORY_COUNT, cell, &index);
        *(enum history *)value = index;
        break;
    case MEMORY:
        known = take_word(memory_names, COUNT_OF(memory_names), cell, &index);
        *(bool *)value = index;
        break;
    default:
        *(double *)value = parse_number(cell);
        return *(double *)value >= 0 || (!*cell && field->kind == OPTIONAL) ||
               fail(error, "%s must be a number of 0 or more, not '%.60s'", field->name, cell);
    }
    return known || fail(error, "%s cannot be '%.60s'", field->name, cell);
}

static bool take_keys(struct capture *capture, const struct table *table, size_t *row,
                      struct error *error)
{
    for (const struct field *field = capture_fields;
         field < capture_fields + COUNT_OF(capture_fields); field++) {
        for (*row = 0;
             *row < table_rows(table) && !text_equal(table_text(table, *row, "key"), field->name);)
            ++*row;
        const bool is_missing = *row == table_rows(table);
        if (is_missing && !may_be_missing(field))
            return fail(error, "the key %s is missing, so the file may be cut off", field->name);
        if (is_missing && field->kind == OPTIONAL)
            text_append(&capture->lacks, ", ", "%s", field->name);
        if (!take_cell(field, is_missing ? "" : table_text(table, *row, "value"), capture, error))
            return false;
    }
    return true;
}

bool capture_take(struct capture *capture, enum capture_file file, const struct table *table,
                  size_t *row, struct error *error)
{
    if (file == FILE_CAPTURE)
        return take_keys(capture, table, row, error);
    const struct layout layout = layouts[file];
    const size_t rows = table_rows(table);
    void *records = allocate(rows, layout.record_bytes);
    if (file == FILE_KERNELS)
        capture->kernels = records, capture->kernel_count = rows;
    else if (file == FILE_COPIES)
        capture->copies = records, capture->copy_count = rows;
    else
        capture->slices = records, capture->slice_count = rows;
    for (size_t i = 0; i < layout.field_count; i++) {
        const size_t column = table_column(table, layout.fields[i].name);
        if (column == NO_COLUMN && layout.fields[i].metric)
            text_append(&capture->lacks, ", ", "%s", layout.fields[i].name);
        for (*row = 0; *row < rows; ++*row)
            if (!take_cell(&layout.fields[i],
                           column == NO_COLUMN ? "" : table_cell(table, *row, column),
                           (char *)records + *row * layout.record_bytes, error))
                return false;
    }
    return true;
}
