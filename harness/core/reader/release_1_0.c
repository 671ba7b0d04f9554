#include "harness/core/reader/release_1_0.h"

#include "harness/core/base/units.h"
#include "harness/core/store/caveats.h"

#include <stdlib.h>
#include <string.h>

/* Starting and joining all cores takes microseconds, unless a thread waits for a time slice. */
static const double BUSY_FORK_US = 500;
/* A queued launch takes about half as long as an awaited one, unless every launch waits. */
static const double BLOCKING_SHARE = 0.9;

static doubt_set doubt_if(bool holds, enum doubt doubt)
{
    return holds ? DOUBT(doubt) : 0;
}

static doubt_set doubts_of_setup(const struct run *run)
{
    struct constants constants = run_constants(&(struct run){.summary = run->summary});
    const double fork_us = constants_value(&constants, "cpu_fork_us"),
                 queued_us = constants_value(&constants, "launch_queued_us"),
                 awaited_us = constants_value(&constants, "launch_wait_us"),
                 clock_cycles = parse_number(run_metadata(run, "clock64_overhead_cycles"));
    constants_free(&constants);
    /* A later run that has lost the column still names its doubts in run.csv. */
    return doubts_parse(run_metadata(run, "doubts")) |
           doubt_if(parse_number(run_metadata(run, "other_processes")) > 0, DOUBT_OTHER_PROCESS) |
           doubt_if(text_equal(run_metadata(run, "mps"), "true"), DOUBT_MPS) |
           doubt_if(text_equal(run_metadata(run, "cpu_cores"), "1"), DOUBT_ONE_CORE) |
           doubt_if(clock_cycles > DEBUG_CLOCK_CYCLES, DOUBT_DEBUG_BUILD) |
           doubt_if(queued_us > BLOCKING_SHARE * awaited_us, DOUBT_LAUNCH_BLOCKING) |
           doubt_if(fork_us > BUSY_FORK_US, DOUBT_BUSY_HOST);
}

static bool starts_with(const char *text, const char *prefix)
{
    return text_after(text, prefix) != text;
}

static void fill_cell(struct table *table, size_t row, const char *name, const char *text)
{
    if (table_column(table, name) == NO_COLUMN)
        table_widen(table, name);
    if (!*table_text(table, row, name))
        table_replace(table, row, table_column(table, name), text);
}

/* Gives a constant or a point its subject, and those of the doubts that can touch it. */
static void migrate_row(struct table *table, size_t row, const char *name, doubt_set doubts)
{
    const bool by_host = text_equal(table_text(table, row, "timer"), side_names[SIDE_HOST]);
    const bool on_cpu = starts_with(name, "cpu") || starts_with(name, "prediction_cpu_");
    const bool needs_cpu =
        on_cpu || starts_with(name, "offload_") || starts_with(name, "prediction_");
    const bool of_host = needs_cpu || starts_with(name, "pageable_") ||
                         text_equal(table_text(table, row, "memory"), "pageable") ||
                         words_have(WORDS("pinned_both_gb_per_s", "pinned_speedup", "bus_slowdown",
                                          "serial_chase_slowdown", "round_trip_p99_us"),
                                    name);
    fill_cell(table, row, "subject",
              subject_names[by_host && of_host ? SUBJECT_HOST : row_subject(table, row)]);
    if (on_cpu)
        doubts &= DOUBT(DOUBT_BUSY_HOST) | DOUBT(DOUBT_ONE_CORE);
    doubts &= ~(doubt_if(!by_host, DOUBT_BUSY_HOST) | doubt_if(!needs_cpu, DOUBT_ONE_CORE));
    fill_cell(table, row, "doubts", doubts_text(doubts).text);
}

/* From a description such as "Counter: sectors a request (a.sum / b.sum)". */
static void migrate_column(struct table *columns, size_t row)
{
    const char *description = table_text(columns, row, "description"),
               *bracket = strrchr(description, '(');
    const char *from = starts_with(description, "Counter: ") && bracket ? bracket + 1 : "";
    char *metric = text_format("%.*s", (int)strcspn(from, ")"), from);
    fill_cell(columns, row, "metric", metric);
    free(metric);
}

/* The files do not say which points a constant came from, so it takes the doubts of them all. */
static doubt_set doubts_of_points(const struct table *points)
{
    doubt_set doubts = 0;
    for (size_t row = 0; points && row < table_rows(points); row++)
        doubts |= row_doubts(points, row);
    return doubts;
}

static void migrate_points(struct table *points, doubt_set of_setup)
{
    for (size_t row = 0; row < table_rows(points); row++) {
        const bool is_ok = text_equal(table_text(points, row, "status"), status_names[STATUS_OK]);
        const doubt_set own =
            doubt_if(table_number(points, row, "throttled") > 0, DOUBT_THROTTLED) |
            doubt_if(strcasestr(table_text(points, row, "note"), "counter mismatch"),
                     DOUBT_COUNTER_MISMATCH);
        migrate_row(points, row, table_text(points, row, "variant"), is_ok ? of_setup | own : 0);
    }
}

bool needs_migration(const struct run *run)
{
    return table_column(&run->summary, "doubts") == NO_COLUMN;
}

void migrate(struct run *run)
{
    const doubt_set of_setup = doubts_of_setup(run);
    for (size_t row = 0; row < table_rows(&run->columns); row++)
        migrate_column(&run->columns, row);
    for (size_t i = 0; i < run->points_count; i++)
        migrate_points(&run->points[i].table, of_setup);
    for (size_t row = 0; row < table_rows(&run->summary); row++) {
        const struct table *points = run_points(run, table_text(&run->summary, row, "experiment"));
        migrate_row(&run->summary, row, table_text(&run->summary, row, "name"),
                    of_setup | doubts_of_points(points));
    }
    if (run_has_metadata(run, "doubts"))
        return;
    const doubt_set doubts = run_doubts(run);
    run_set_metadata(run, "doubts", doubts_text(doubts).text);
    run_set_metadata(run, "throttled", doubts & DOUBT(DOUBT_THROTTLED) ? "not-recorded" : "");
    run_set_number(run, "failed_points", (double)run_failed_points(run, NULL));
    run_set_metadata(run, "not_recorded",
                     "the host's load, the environment or the build's flags, so it may have doubts "
                     "that do not show; nor its ratios' controls, so a faster control can make a "
                     "ratio seem worse");
}
