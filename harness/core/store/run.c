#include "harness/core/store/run.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/core/store/link.h"

#include <stdlib.h>
#include <string.h>

struct run run_empty(void)
{
    return (struct run){.metadata = table_with_columns(METADATA_HEADER),
                        .columns = table_with_columns(COLUMNS_HEADER),
                        .experiments = table_with_columns(EXPERIMENTS_HEADER),
                        .summary = table_with_columns(SUMMARY_HEADER "," SUMMARY_EXTRAS)};
}

void run_free(struct run *run)
{
    for (size_t i = 0; i < run->points_count; i++) {
        free(run->points[i].experiment);
        table_free(&run->points[i].table);
    }
    for (size_t i = 0; i < run->warning_count; i++)
        free(run->warnings[i]);
    free(run->warnings);
    table_free(&run->metadata);
    table_free(&run->columns);
    table_free(&run->experiments);
    table_free(&run->summary);
    free(run->points);
    free(run->folder);
    free(run->name);
    free(run->only);
    for (size_t i = 0; i < run->counted_count; i++)
        free(run->counted[i].experiment);
    free(run->counted);
    *run = (struct run){0};
}

void run_warn(struct run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    run->warnings = grow(run->warnings, run->warning_count, sizeof *run->warnings);
    run->warnings[run->warning_count++] = text_vformat(format, arguments);
    va_end(arguments);
}

/* The first row with that text in that column, or the count of rows. */
static size_t find_row(const struct table *table, const char *name, const char *text)
{
    const size_t column = table_column(table, name), rows = table_rows(table);
    size_t row = 0;
    while (row < rows && !text_equal(table_cell(table, row, column), text))
        row++;
    return row;
}

const char *run_folder_name(const struct run *run)
{
    const char *slash = strrchr(run->folder, '/');
    return slash ? slash + 1 : run->folder;
}

const char *run_metadata(const struct run *run, const char *key)
{
    const size_t row = find_row(&run->metadata, "key", key);
    return row < table_rows(&run->metadata) ? table_text(&run->metadata, row, "value") : "";
}

bool run_has_metadata(const struct run *run, const char *key)
{
    return find_row(&run->metadata, "key", key) < table_rows(&run->metadata);
}

void run_set_metadata(struct run *run, const char *key, const char *value)
{
    const size_t row = find_row(&run->metadata, "key", key);
    if (row < table_rows(&run->metadata))
        table_replace(&run->metadata, row, table_column(&run->metadata, "value"), value);
    else
        TABLE_ADD(&run->metadata, key, value);
}

void run_set_number(struct run *run, const char *key, double value)
{
    run_set_metadata(run, key, as_cell(value).text);
}

bool run_is_own(const struct run *run)
{
    return *run_metadata(run, "source");
}

bool run_covers(const struct run *run, const char *experiment)
{
    return !run->only || text_equal(run->only, experiment);
}

static struct points *find_points(const struct run *run, const char *experiment)
{
    for (size_t i = 0; i < run->points_count; i++)
        if (text_equal(run->points[i].experiment, experiment))
            return &run->points[i];
    return NULL;
}

const struct table *run_points(const struct run *run, const char *experiment)
{
    const struct points *points = find_points(run, experiment);
    return points ? &points->table : NULL;
}

void run_set_points(struct run *run, const char *experiment, struct table table)
{
    struct points *points = find_points(run, experiment);
    if (points) {
        table_free(&points->table);
        points->table = table;
    } else {
        run->points = grow(run->points, run->points_count, sizeof *run->points);
        run->points[run->points_count++] = (struct points){text_copy(experiment), table};
    }
}

static size_t place_among_counted(const struct run *run, const char *experiment)
{
    size_t place = 0;
    while (place < run->counted_count && !text_equal(run->counted[place].experiment, experiment))
        place++;
    return place;
}

size_t run_point_count(const struct run *run, const char *experiment)
{
    const size_t place = place_among_counted(run, experiment);
    if (place < run->counted_count)
        return run->counted[place].count;
    const struct table *points = run_points(run, experiment);
    return points ? table_rows(points) : 0;
}

void run_set_point_count(struct run *run, const char *experiment, size_t count)
{
    const size_t place = place_among_counted(run, experiment);
    if (place == run->counted_count) {
        run->counted = grow(run->counted, run->counted_count++, sizeof *run->counted);
        run->counted[place].experiment = text_copy(experiment);
    }
    run->counted[place].count = count;
}

double run_points_written(const struct run *run, const char *experiment)
{
    char *key = text_format("points_%s", experiment);
    const double written = parse_number(run_metadata(run, key));
    free(key);
    return written;
}

bool is_capture_file(const char *stem)
{
    return words_have(WORDS("capture", "findings", "kernels", "copies", "timeline", "ranks",
                            "shapes", "sites", "lines", "events"),
                      stem);
}

bool run_lists(const struct run *run, const char *experiment)
{
    return find_row(&run->experiments, "experiment", experiment) < table_rows(&run->experiments);
}

const char *run_about(const struct run *run, const char *experiment, const char *column)
{
    const size_t row = find_row(&run->experiments, "experiment", experiment);
    return row < table_rows(&run->experiments) ? table_text(&run->experiments, row, column) : "";
}

void run_add_constant(struct run *run, const struct constant *constant)
{
    const struct estimate estimate = constant->estimate;
    TABLE_ADD(&run->summary, constant->experiment, constant->name, as_cell(estimate.value).text,
              as_cell(estimate.low).text, as_cell(estimate.high).text, constant->unit,
              better_names[constant->better], kind_names[constant->kind],
              side_names[constant->side], constant->description,
              as_cell(constant->pct_of_peak).text, constant->headline, constant->bottleneck,
              doubts_text(constant->doubts).text, subject_names[constant->subject],
              as_cell(constant->control > 0 ? constant->control : NO_VALUE).text,
              constant->control_unit ? constant->control_unit : "",
              as_cell(constant->spread_pct > 0 ? constant->spread_pct : NO_VALUE).text);
}

doubt_set row_doubts(const struct table *table, size_t row)
{
    return doubts_parse(table_text(table, row, "doubts"));
}

unsigned term_index(const char *const *names, unsigned count, const char *word)
{
    unsigned index = 0;
    while (index < count && !text_equal(names[index], word))
        index++;
    return index;
}

/* A word from a later version reads as the one that claims least. */
static unsigned term_or(const char *const *names, unsigned count, const char *word,
                        unsigned otherwise)
{
    const unsigned index = term_index(names, count, word);
    return index < count ? index : otherwise;
}

enum subject row_subject(const struct table *table, size_t row)
{
    const char *timer = table_text(table, row, "timer");
    const bool by_card = words_have(WORDS(side_names[SIDE_DEVICE], "events", "clock64"), timer);
    return term_or(subject_names, SUBJECT_COUNT, table_text(table, row, "subject"),
                   by_card ? SUBJECT_CARD : SUBJECT_LINK);
}

int bottleneck_compare(const char *a, const char *b)
{
    if (a == b)
        return 0;
    const int order = (int)term_index(bottleneck_names, BOTTLENECK_COUNT, a) -
                      (int)term_index(bottleneck_names, BOTTLENECK_COUNT, b);
    return order ? order : strcmp(a, b);
}

int constant_compare(const void *left, const void *right)
{
    const struct constant *a = left, *b = right;
    int order = bottleneck_compare(a->bottleneck, b->bottleneck);
    order = order ? order : strcmp(a->experiment, b->experiment);
    return order ? order : strcmp(a->name, b->name);
}

/* What follows from the files, though the release that wrote them did not say it. */
static void add_hindsight(const struct run *run, struct constants *constants)
{
    const bool is_disturbed =
        (doubts_parse(run_metadata(run, "doubts")) & DOUBT(DOUBT_BUSY_LINK)) ||
        link_was_disturbed(constants, run_points(run, "transfer"));
    for (struct constant *constant = constants->items;
         constant < constants->items + constants->count; constant++) {
        if (is_disturbed && is_rate_of_link(constant))
            constant->doubts |= DOUBT(DOUBT_BUSY_LINK);
        /* Release 1.1 put most of these calls down to the link. */
        if (text_equal(constant->experiment, "allocation"))
            constant->subject = SUBJECT_HOST;
        /* Releases 1.0 and 1.1 gave it no direction, where an allowance for the driver's two speeds
         * was enough. */
        if (text_equal(constant->name, "memcpy_gb_per_s") && constant->better == BETTER_NEITHER) {
            constant->better = BETTER_HIGHER;
            constant->spread_pct = 20;
        }
    }
}

struct constants run_constants(const struct run *run)
{
    const struct table *table = &run->summary;
    struct constants constants = {0};
    const char *bottleneck = "", *before = "";
    for (size_t row = 0; row < table_rows(table); row++) {
        const char *experiment = table_text(table, row, "experiment");
        /* An experiment's rows lie together, so its bottleneck is looked up once. */
        if (!text_equal(experiment, before))
            bottleneck = run_about(run, experiment, "bottleneck");
        before = experiment;
        const struct constant constant = {
            .experiment = experiment,
            .bottleneck = bottleneck,
            .name = table_text(table, row, "name"),
            .unit = table_text(table, row, "unit"),
            .description = table_text(table, row, "description"),
            .headline = table_text(table, row, "headline"),
            .estimate = {table_number(table, row, "value"), table_number(table, row, "low"),
                         table_number(table, row, "high")},
            .pct_of_peak = table_number(table, row, "pct_of_peak"),
            .better = term_or(better_names, BETTER_COUNT, table_text(table, row, "better"),
                              BETTER_NEITHER),
            .kind = term_or(kind_names, KIND_COUNT, table_text(table, row, "kind"), KIND_FIT),
            .side = term_or(side_names, SIDE_COUNT, table_text(table, row, "timer"), SIDE_HOST),
            .doubts = row_doubts(table, row),
            .subject = row_subject(table, row),
            .control = table_number(table, row, "control"),
            .control_unit = table_text(table, row, "control_unit"),
            .spread_pct = table_number(table, row, "spread_pct"),
        };
        if (!isnan(constant.estimate.value) && run_covers(run, experiment))
            constants_add(&constants, constant);
    }
    add_hindsight(run, &constants);
    if (constants.count > 1)
        qsort(constants.items, constants.count, sizeof *constants.items, constant_compare);
    return constants;
}
