#include "harness/suite/columns/point_columns.h"

#include <stdlib.h>

/* The columns are listed once, in walk_columns, which either describes them or fills a row. */
struct walk {
    const struct point_table *measured;
    const struct row *row;
    struct table *points, *dictionary;
    /* Set while a counter's column is visited. */
    const char *metric;
};

static void visit_text(const struct walk *walk, enum role role, struct column column,
                       const char *cell)
{
    const struct experiment *experiment = walk->measured->experiment;
    const enum better better = role != ROLE_RESULT         ? BETTER_NEITHER
                               : unit_is_rate(column.unit) ? BETTER_HIGHER
                                                           : BETTER_LOWER;
    if (walk->dictionary)
        TABLE_ADD(walk->dictionary, experiment->name, column.name, role_names[role],
                  unit_name(column.unit), better_names[better], column.description,
                  walk->metric ? walk->metric : "");
    else if (walk->row->tried)
        table_add(walk->points, cell);
    else
        table_add_column(walk->points, "%s", column.name);
}

static void visit(const struct walk *walk, struct column column, double value)
{
    visit_text(walk, ROLE_DETAIL, column, as_cell(value).text);
}

static void visit_about(const struct walk *walk, struct column about, const char *suffix,
                        const char *description, double value)
{
    char *name = text_format("%s_%s", about.name, suffix);
    visit(walk, (struct column){.name = name, .unit = about.unit, .description = description},
          value);
    free(name);
}

static void walk_keys(const struct walk *walk)
{
    const struct experiment *experiment = walk->measured->experiment;
    const struct point point = walk->row->point;
    char *variants = NULL;
    for (unsigned i = 0; walk->dictionary && i < variant_count(experiment); i++)
        text_append(&variants, "; ", "%s: %s", experiment->variants[i].name,
                    experiment->variants[i].description);
    visit_text(walk, ROLE_KEY,
               (struct column){.name = "variant", .unit = UNIT_TEXT, .description = variants},
               experiment->variants[point.variant].name);
    free(variants);
    for (unsigned i = 0; i < axis_count(experiment); i++) {
        const struct axis *axis = &experiment->axes[i];
        visit_text(walk, ROLE_KEY,
                   (struct column){
                       .name = axis->name, .unit = axis->unit, .description = axis->description},
                   key_text(axis, point.keys[i]).text);
    }
}

static void walk_result(const struct walk *walk)
{
    static const char *const timer_names[] = {
        [TIMER_EVENTS] = "events", [TIMER_CYCLES] = "clock64", [TIMER_HOST] = "host"};
    const struct experiment *experiment = walk->measured->experiment;
    const struct row *row = walk->row;
    const bool ok = row->status == STATUS_OK;
    visit_text(walk, ROLE_DETAIL,
               (struct column){
                   .name = "status", .unit = UNIT_TEXT, .description = "ok, skipped or failed"},
               status_names[row->status]);
    visit_text(walk, ROLE_DETAIL,
               (struct column){
                   .name = "note", .unit = UNIT_TEXT, .description = "why, or a counter mismatch"},
               row->note ? row->note : "");
    visit(walk, (struct column){.name = "samples", .unit = UNIT_COUNT, .description = "timed runs"},
          ok ? (double)row->samples : NO_VALUE);
    visit_text(walk, ROLE_RESULT, experiment->result, as_cell(row->result.value).text);
    visit_about(walk, experiment->result, "low", "lower end of the result's 95% interval",
                row->result.low);
    visit_about(walk, experiment->result, "high", "upper end of the result's 95% interval",
                row->result.high);
    visit_about(walk, experiment->result, "q1", "lower quartile of the samples",
                row->lower_quartile);
    visit_about(walk, experiment->result, "q3", "upper quartile of the samples",
                row->upper_quartile);
    visit_text(walk, ROLE_DETAIL,
               (struct column){.name = "timer",
                               .unit = UNIT_TEXT,
                               .description = "what timed the result: clock64, events or host"},
               ok ? timer_names[row->timer] : "");
    visit(walk,
          (struct column){.name = "sample_us",
                          .unit = UNIT_US,
                          .description =
                              "median length of one timed run, by events or the host's clock"},
          row->time_us);
}

static void walk_details(const struct walk *walk)
{
    const struct experiment *experiment = walk->measured->experiment;
    const struct row *row = walk->row;
    if (experiment->control)
        visit(walk,
              (struct column){.name = "slowdown",
                              .unit = UNIT_RATIO,
                              .description = "how many times worse than the point's control"},
              row->tried ? point_table_slowdown(walk->measured, row->point).value : NO_VALUE);
    if (unit_is_rate(experiment->result.unit))
        visit(walk,
              (struct column){.name = "pct_of_peak",
                              .unit = UNIT_PERCENT,
                              .description = "share of the theoretical peak"},
              row->pct_of_peak);
    visit(walk,
          (struct column){.name = "model",
                          .unit = experiment->result.unit,
                          .description = "what the experiment's model predicts"},
          row->model);
    for (unsigned i = 0; i < detail_count(experiment); i++)
        visit(walk, experiment->details[i], row->details[i]);
    visit(walk,
          (struct column){.name = "sm_mhz", .unit = UNIT_MHZ, .description = "SM clock, from NVML"},
          row->sensors.sm_mhz);
    visit(walk,
          (struct column){.name = "throttled",
                          .unit = UNIT_COUNT,
                          .description = "1 if power or heat held the clock down"},
          row->sensors.throttled);
}

static void walk_counters(const struct walk *walk)
{
    const struct experiment *experiment = walk->measured->experiment;
    for (unsigned i = 0; i < counter_count(experiment); i++) {
        const struct counter *counter = experiment->counters[i];
        char *metric = text_copy(counter->metric);
        if (counter->per_metric)
            text_append(&metric, " / ", "%s", counter->per_metric);
        struct walk counted = *walk;
        counted.metric = metric;
        visit(&counted, counter->column, walk->row->counters[i]);
        free(metric);
        visit_about(walk, counter->column, "least", "lowest reading that the experiment expects",
                    walk->row->counters_least[i]);
        visit_about(walk, counter->column, "most", "highest reading that the experiment expects",
                    walk->row->counters_most[i]);
    }
}

static void walk_columns(const struct walk *walk)
{
    walk_keys(walk);
    walk_result(walk);
    walk_details(walk);
    walk_counters(walk);
    visit_text(walk, ROLE_DETAIL,
               (struct column){.name = "doubts",
                               .unit = UNIT_TEXT,
                               .description = "known reasons why the result may be wrong"},
               doubts_text(walk->row->doubts).text);
    visit_text(walk, ROLE_DETAIL,
               (struct column){.name = "subject",
                               .unit = UNIT_TEXT,
                               .description = "what the result describes: card, link or host"},
               walk->row->status == STATUS_OK ? subject_names[point_subject(walk->row)] : "");
}

static struct row heading_row(const struct experiment *experiment)
{
    return row_at(point_normalised(experiment, (struct point){0}));
}

void record_description(struct run *run, const struct experiment *experiment)
{
    TABLE_ADD(&run->experiments, experiment->name, bottleneck_names[experiment->bottleneck],
              experiment->question, experiment->how_to_read);
    const struct row heading = heading_row(experiment);
    walk_columns(&(struct walk){&(struct point_table){experiment}, &heading, NULL, &run->columns});
}

struct table record_points(const struct point_table *measured)
{
    struct table table = {0};
    const struct row heading = heading_row(measured->experiment);
    walk_columns(&(struct walk){measured, &heading, &table});
    for (size_t i = 0; i < measured->row_count; i++)
        if (measured->rows[i].tried)
            walk_columns(&(struct walk){measured, &measured->rows[i], &table});
    return table;
}

struct table record_samples(const struct point_table *measured)
{
    struct table table = {0};
    const struct row heading = heading_row(measured->experiment);
    walk_keys(&(struct walk){measured, &heading, &table});
    table_add_column(&table, "sample");
    table_add_column(&table, "%s", measured->experiment->result.name);
    table_add_column(&table, "sample_us");
    for (size_t i = 0; i < measured->row_count; i++) {
        const struct row *row = &measured->rows[i];
        for (size_t sample = 0; sample < row->raw_results.count; sample++) {
            walk_keys(&(struct walk){measured, row, &table});
            table_add_number(&table, (double)sample + 1);
            table_add_number(&table, row->raw_results.items[sample]);
            table_add_number(&table, row->raw_times_us.items[sample]);
        }
    }
    return table;
}
