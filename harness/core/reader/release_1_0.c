#include "harness/core/reader/release_1_0.h"

#include "harness/core/base/units.h"
#include "harness/core/store/caveats.h"

#include <stdlib.h>
#include <string.h>

/* Starting and joining all cores takes microseconds, unless a thread waits for a time slice. */
static const double BUSY_FORK_US = 500;
/* A queued launch takes about half as long as an awaited one, unless every launch waits. */
static const double BLOCKING_SHARE = 0.9;

/* All others are about the card or its code. */
static const doubt_set CPU_DOUBTS =
    DOUBT(DOUBT_BUSY_HOST) | DOUBT(DOUBT_ONE_CORE) | DOUBT(DOUBT_UNKNOWN);

/* What a figure must be for a doubt to touch it. */
struct figure {
    bool by_host, in_cycles, on_all_cores, on_cpu_alone;
};

static double metadata_number(const struct run *run, const char *key)
{
    return parse_number(run_metadata(run, key));
}

static double summary_value(const struct run *run, const char *name)
{
    for (size_t row = 0; row < table_rows(&run->summary); row++)
        if (text_equal(table_text(&run->summary, row, "name"), name))
            return table_number(&run->summary, row, "value");
    return NO_VALUE;
}

static doubt_set symptoms_of(const struct run *run)
{
    const bool has[DOUBT_COUNT] = {
        [DOUBT_OTHER_PROCESS] = metadata_number(run, "other_processes") > 0,
        [DOUBT_MPS] = text_equal(run_metadata(run, "mps"), "true"),
        [DOUBT_DEBUG_BUILD] = metadata_number(run, "clock64_overhead_cycles") > DEBUG_CLOCK_CYCLES,
        [DOUBT_LAUNCH_BLOCKING] = summary_value(run, "launch_queued_us") >
                                  BLOCKING_SHARE * summary_value(run, "launch_wait_us"),
        [DOUBT_BUSY_HOST] = summary_value(run, "cpu_fork_us") > BUSY_FORK_US,
        [DOUBT_ONE_CORE] = metadata_number(run, "cpu_cores") == 1,
    };
    doubt_set doubts = 0;
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        doubts |= has[doubt] ? DOUBT(doubt) : 0;
    return doubts;
}

static doubt_set touching(doubt_set doubts, struct figure figure)
{
    return doubts & ~((figure.by_host ? 0 : DOUBT(DOUBT_BUSY_HOST)) |
                      (figure.in_cycles ? DOUBT(DOUBT_LAUNCH_BLOCKING) : 0) |
                      (figure.on_all_cores ? 0 : DOUBT(DOUBT_ONE_CORE)) |
                      (figure.on_cpu_alone ? ~CPU_DOUBTS : 0));
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

static void derive_for_points(struct table *points, doubt_set symptoms)
{
    const size_t column = table_widen(points, "doubts");
    for (size_t row = 0; row < table_rows(points); row++) {
        if (!text_equal(table_text(points, row, "status"), status_names[STATUS_OK]))
            continue;
        const char *timer = table_text(points, row, "timer"),
                   *variant = table_text(points, row, "variant");
        const struct figure figure = {.by_host = text_equal(timer, "host"),
                                      .in_cycles = text_equal(timer, "clock64"),
                                      .on_all_cores = starts_with(variant, "cpu-all"),
                                      .on_cpu_alone = starts_with(variant, "cpu")};
        doubt_set doubts = touching(symptoms, figure);
        if (table_number(points, row, "throttled") > 0)
            doubts |= DOUBT(DOUBT_THROTTLED);
        if (strcasestr(table_text(points, row, "note"), "counter mismatch"))
            doubts |= DOUBT(DOUBT_COUNTER_MISMATCH);
        table_replace(points, row, column, doubts_text(doubts).text);
    }
}

static bool needs_all_cores(const char *name)
{
    return (starts_with(name, "cpu_") && !starts_with(name, "cpu_core_") &&
            !starts_with(name, "cpu_serial_")) ||
           starts_with(name, "offload_") || starts_with(name, "prediction_");
}

static bool rests_on_cpu_alone(const char *name)
{
    return starts_with(name, "cpu_") || starts_with(name, "prediction_cpu_");
}

static doubt_set doubts_of_points(const struct table *points)
{
    doubt_set doubts = 0;
    for (size_t row = 0; row < table_rows(points); row++)
        doubts |= row_doubts(points, row);
    return doubts & (DOUBT(DOUBT_THROTTLED) | DOUBT(DOUBT_COUNTER_MISMATCH));
}

/* The files do not say which points a constant came from, so it takes those of its whole
 * experiment. Those are the card's doubts, and spare the CPU's rates. */
static void doubt_experiment(struct run *run, const char *experiment, doubt_set doubts)
{
    struct table *summary = &run->summary;
    for (size_t row = 0; doubts && row < table_rows(summary); row++)
        if (text_equal(table_text(summary, row, "experiment"), experiment) &&
            !rests_on_cpu_alone(table_text(summary, row, "name")))
            table_replace(summary, row, table_column(summary, "doubts"),
                          doubts_text(row_doubts(summary, row) | doubts).text);
}

static void derive_for_constants(struct run *run, doubt_set symptoms)
{
    struct table *summary = &run->summary;
    const size_t column = table_widen(summary, "doubts");
    for (size_t row = 0; symptoms && row < table_rows(summary); row++) {
        const doubt_set doubts = touching(
            symptoms,
            (struct figure){
                .by_host = !text_equal(table_text(summary, row, "timer"), side_names[SIDE_DEVICE]),
                .in_cycles = text_equal(table_text(summary, row, "unit"), unit_name(UNIT_CYCLES)),
                .on_all_cores = needs_all_cores(table_text(summary, row, "name")),
                .on_cpu_alone = rests_on_cpu_alone(table_text(summary, row, "name"))});
        table_replace(summary, row, column, doubts_text(doubts).text);
    }
    for (size_t i = 0; i < run->points_count; i++)
        doubt_experiment(run, run->points[i].experiment, doubts_of_points(&run->points[i].table));
}

bool lacks_doubts(const struct run *run)
{
    return table_column(&run->summary, "doubts") == NO_COLUMN;
}

void derive_doubts(struct run *run)
{
    /* A later run that has lost the column still names its doubts in run.csv. */
    const doubt_set symptoms = symptoms_of(run) | doubts_parse(run_metadata(run, "doubts"));
    for (size_t i = 0; i < run->points_count; i++)
        if (table_column(&run->points[i].table, "doubts") == NO_COLUMN)
            derive_for_points(&run->points[i].table, symptoms);
    if (lacks_doubts(run))
        derive_for_constants(run, symptoms);
}

void derive_from_skimmed(struct run *run, const char *experiment, doubt_set doubts)
{
    doubt_experiment(run, experiment, doubts);
    run_set_metadata(run, "doubts",
                     doubts_text(doubts_parse(run_metadata(run, "doubts")) | doubts).text);
}

/* From a description such as "Counter: sectors a request (a.sum / b.sum)". */
void derive_metrics(struct table *columns)
{
    static const char prefix[] = "Counter: ";
    if (table_column(columns, "metric") != NO_COLUMN)
        return;
    const size_t metric_column = table_widen(columns, "metric");
    for (size_t row = 0; row < table_rows(columns); row++) {
        if (!starts_with(table_text(columns, row, "description"), prefix))
            continue;
        char *description = text_copy(table_text(columns, row, "description") + strlen(prefix));
        char *metric = strrchr(description, '(');
        if (metric) {
            *metric++ = '\0';
            metric[strcspn(metric, ")")] = '\0';
            table_replace(columns, row, metric_column, metric);
            table_replace(columns, row, table_column(columns, "description"),
                          text_trim(description));
        }
        free(description);
    }
}
