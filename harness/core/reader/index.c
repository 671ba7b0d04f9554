#include "harness/core/reader/index.h"

#include "harness/core/base/memory.h"
#include "harness/core/reader/cells.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every row of a comparison repeats its unit. */
enum { UNIT_LIMIT = 100 };

void warn_of_abrupt_end(const struct csv *csv, struct run *run)
{
    if (!csv->ends_abruptly)
        return;
    size_t last_line = 1;
    for (size_t row = 0; row < table_rows(&csv->table); row++)
        last_line = csv->lines[row] > last_line ? csv->lines[row] : last_line;
    run_warn(run, "%s, line %zu: no line break ends the file, so its last cell may be cut off",
             csv->path, last_line);
}

void warn_of_lost_columns(const struct csv *csv, struct words optional, struct run *run)
{
    char *lost = NULL;
    for (size_t i = 0; i < optional.count; i++)
        if (table_column(&csv->table, optional.items[i]) == NO_COLUMN)
            text_append(&lost, ", ", "%s", optional.items[i]);
    if (lost)
        run_warn(run, "%s lacks these of its columns, which are taken as empty: %s", csv->path,
                 lost);
    free(lost);
}

static bool keep(bool ok, struct csv *csv, struct run *run, struct table *table)
{
    if (ok) {
        warn_of_abrupt_end(csv, run);
        table_free(table);
        *table = csv->table;
        csv->table = (struct table){0};
    }
    csv_release(csv);
    return ok;
}

/* run.csv holds numbers and texts in one column, so each goes by its key. */
static void restore_value(struct table *metadata, size_t row)
{
    const char *key = table_text(metadata, row, "key");
    if (words_have(WORDS("label", "gpu_name", "cpu_name", "host", "uuid", "commit", "version",
                         "options", "source", "build_flags", "environment", "environment_ignored"),
                   key))
        return;
    char *value = text_copy(table_text(metadata, row, "value"));
    char *plain = text_copy(value), *comma = strchr(plain, ',');
    text_lower(plain);
    if (comma)
        *comma = '.';
    const double number = parse_number(plain);
    const char *restored = value;
    const struct short_text number_text = as_key(number);
    char version[40];
    snprintf(version, sizeof version, "%.1f", fmin(fabs(number), 1e9));
    if (text_equal(key, "mode") || words_have(WORDS("true", "false", "on"), plain))
        restored = plain;
    else if (!isnan(number) &&
             words_have(WORDS("compute_capability", "toolkit_version", "driver_cuda_version"), key))
        restored = version;
    else if (!isnan(number))
        restored = text_equal(key, "driver_version") ? plain : number_text.text;
    table_replace(metadata, row, table_column(metadata, "value"), restored);
    free(plain);
    free(value);
}

static bool check_version(struct csv *csv, struct error *error)
{
    for (size_t row = 0; row < table_rows(&csv->table); row++) {
        if (!text_equal(table_text(&csv->table, row, "key"), "format_version"))
            continue;
        restore_value(&csv->table, row);
        const double version = table_number(&csv->table, row, "value");
        if (version > FORMAT_VERSION)
            return csv_fail(csv, row, error,
                            "format_version %s is newer than the %d that this warpgauge reads; "
                            "update warpgauge",
                            as_key(version).text, FORMAT_VERSION);
        return version == FORMAT_VERSION ||
               csv_fail(csv, row, error, "format_version '%.60s' is no version of this format",
                        table_text(&csv->table, row, "value"));
    }
    return fail(error, "%s has no format_version, so it is cut off or is not a run's", csv->path);
}

/* A spreadsheet may translate these, and a slice or a shared card would pass for a whole one. */
static bool check_truths(const struct csv *csv, struct error *error)
{
    for (size_t row = 0; row < table_rows(&csv->table); row++) {
        const char *key = table_text(&csv->table, row, "key"),
                   *value = table_text(&csv->table, row, "value");
        if (words_have(WORDS("complete", "ecc", "mig", "mps"), key) &&
            !words_have(WORDS("true", "false", ""), value))
            return csv_fail(csv, row, error,
                            "%s must be true or false, not '%.60s'; a spreadsheet in another "
                            "language translates these words when it saves, so write them back "
                            "with a text editor",
                            key, value);
    }
    return true;
}

/* `seed` is written after everything that describes the set-up, and `started` before it. */
static void warn_of_lost_keys(const char *path, struct run *run)
{
    const char *lost = !*run_metadata(run, "complete")                                ? "complete"
                       : !*run_metadata(run, "mode")                                  ? "mode"
                       : *run_metadata(run, "started") && !*run_metadata(run, "seed") ? "seed"
                                                                                      : NULL;
    if (lost)
        run_warn(run, "%s has no value for %s, so it may be cut off", path, lost);
}

bool read_metadata(const char *path, struct run *run, struct error *error)
{
    struct csv csv;
    bool ok = csv_read(path, WORDS("key", "value"), METADATA_LIMIT, &csv, error);
    if (ok)
        cells_as_words(&csv, "key");
    /* Those that are computed with or compared, and `seconds`, which shows the decimal mark. */
    const struct words numbers =
        WORDS("sm_count", "sm_mhz", "measured_sm_mhz", "memory_mhz", "memory_bus_bits",
              "memory_bytes", "l2_bytes", "peak_dram_gb_per_s", "power_limit_w", "cpu_cores",
              "default_power_limit_w", "other_processes", "seconds");
    /* The version comes first, since nothing else of a newer format can be judged. */
    ok = ok && rows_sort(&csv, WORDS("key"), "key", error) && check_version(&csv, error) &&
         values_as_numbers(&csv, numbers, error);
    for (size_t row = 0; ok && row < table_rows(&csv.table); row++)
        restore_value(&csv.table, row);
    if (!keep(ok && check_truths(&csv, error), &csv, run, &run->metadata))
        return false;
    warn_of_lost_keys(path, run);
    return *run_metadata(run, "gpu_name") ||
           fail(error, "%s has no gpu_name, so it may be cut off", path);
}

bool read_experiments(const char *path, struct run *run, struct error *error)
{
    struct csv csv;
    const bool ok =
        csv_read(path, WORDS("experiment", "bottleneck"), EXPERIMENT_LIMIT, &csv, error) &&
        cells_as_names(&csv, "experiment", error) &&
        rows_sort(&csv, WORDS("experiment"), "experiment", error);
    if (ok) {
        cells_as_words(&csv, "bottleneck");
        warn_of_lost_columns(&csv, WORDS("question", "how_to_read"), run);
    }
    return keep(ok, &csv, run, &run->experiments);
}

static void restore_terms(struct csv *csv)
{
    const struct words terms = WORDS("better", "kind", "timer", "role", "subject");
    for (size_t i = 0; i < terms.count; i++)
        cells_as_words(csv, terms.items[i]);
    const size_t column = table_column(&csv->table, "unit");
    for (size_t row = 0; row < table_rows(&csv->table); row++) {
        /* Gigabits are no slip of the letter case. */
        if (text_equal(table_cell(&csv->table, row, column), "Gb/s"))
            continue;
        for (enum unit unit = UNIT_COUNT; unit <= UNIT_LAST; unit++)
            if (strcasecmp(table_cell(&csv->table, row, column), unit_name(unit)) == 0)
                table_replace(&csv->table, row, column, unit_name(unit));
    }
}

static bool check_terms(const struct csv *csv, struct error *error)
{
    for (size_t row = 0; row < table_rows(&csv->table); row++) {
        const char *better = table_text(&csv->table, row, "better");
        if (strlen(table_text(&csv->table, row, "unit")) > UNIT_LIMIT)
            return csv_fail(csv, row, error, "the unit is longer than the limit of %d bytes",
                            UNIT_LIMIT);
        /* A word that is not known here would turn a loss into a gain, or into nothing. */
        if (term_index(better_names, BETTER_COUNT, better) == BETTER_COUNT)
            return csv_fail(csv, row, error, "better must be higher, lower or empty, not '%.60s'",
                            better);
    }
    return true;
}

static bool check_values(const struct csv *csv, struct error *error)
{
    for (size_t row = 0; row < table_rows(&csv->table); row++)
        if (!*table_text(&csv->table, row, "value"))
            return csv_fail(csv, row, error, "%s has no value",
                            table_text(&csv->table, row, "name"));
    return true;
}

static void warn_of_timers(const struct csv *csv, struct run *run)
{
    for (size_t row = 0; row < table_rows(&csv->table); row++) {
        const char *timer = table_text(&csv->table, row, "timer");
        if (term_index(side_names, SIDE_COUNT, timer) == SIDE_COUNT) {
            run_warn(run,
                     "%s, line %zu: timer '%.60s' is neither device nor host; such a constant is "
                     "allowed the host's greater noise",
                     csv->path, csv->lines[row], timer);
            return;
        }
    }
}

bool read_summary(const char *path, struct run *run, struct error *error)
{
    struct csv csv;
    const struct words required =
        WORDS("experiment", "name", "value", "low", "high", "unit", "better", "kind", "timer");
    bool ok =
        csv_read(path, required, CONSTANT_LIMIT, &csv, error) &&
        cells_as_names(&csv, "experiment", error) && cells_as_names(&csv, "name", error) &&
        cells_as_numbers(
            &csv, WORDS("value", "low", "high", "pct_of_peak", "control", "spread_pct"), error);
    if (ok)
        restore_terms(&csv);
    ok = ok && check_values(&csv, error) && check_terms(&csv, error) &&
         rows_sort(&csv, WORDS("name"), "constant", error);
    if (ok) {
        warn_of_timers(&csv, run);
        warn_of_lost_columns(&csv, WORDS("description", "pct_of_peak", "headline"), run);
    }
    return keep(ok, &csv, run, &run->summary);
}

bool read_columns(const char *path, struct run *run, struct error *error)
{
    struct csv csv;
    bool ok = csv_read(path, WORDS("experiment", "column", "role", "unit", "better"),
                       DICTIONARY_LIMIT, &csv, error) &&
              cells_as_names(&csv, "experiment", error) && cells_as_names(&csv, "column", error);
    if (ok)
        restore_terms(&csv);
    ok = ok && check_terms(&csv, error) &&
         rows_sort(&csv, WORDS("experiment", "column"), "column", error);
    if (ok)
        warn_of_lost_columns(&csv, WORDS("description"), run);
    return keep(ok, &csv, run, &run->columns);
}
