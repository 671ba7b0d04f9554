/* The recorded points go through each experiment's fit again, and must give what was recorded.
 *
 * The files hold seven digits, and a fit may magnify what the rounding took away. So the fit is
 * also run on points that are shaken within their rounding, and each figure is allowed a few times
 * what that moves it by. No experiment needs a tolerance of its own. */

#include "bench/experiments.h"
#include "harness/core/base/memory.h"
#include "harness/suite/columns/point_columns.h"
#include "harness/suite/points/inherited.h"
#include "harness/suite/points/intervals.h"
#include "harness/suite/points/plan.h"
#include "kernels/compute/tensor.h"
#include "tests/support/counted.h"
#include "tests/support/fake/fake.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { SHAKES = 12, TIMES_THE_SHAKE = 4 };

static const char *const recorded_folders[] = {SOURCE_FOLDER "/results/h100",
                                               SOURCE_FOLDER "/results/h200"};

static double metadata_number(const struct run *run, const char *key)
{
    return parse_number(run_metadata(run, key));
}

/* From -1 to 1. Equal values get equal shares, and shake 0 is none. */
static double share_of_shake(double value, uint32_t shake)
{
    const union {
        double value;
        uint64_t bits;
    } same = {value};
    return shake ? 2 * pattern_double(pattern_word(shake, same.bits >> 32), same.bits) - 1 : 0;
}

/* What run.csv does not hold is the same on every Hopper. */
static struct card card_of(const struct run *run, uint32_t shake)
{
    cr_assert_str_eq(run_metadata(run, "compute_capability"), "9.0");
    struct card card = fake_h100;
    card.code_architecture = card.architecture;
    card.sm_count = (unsigned)metadata_number(run, "sm_count");
    card.sm_mhz = metadata_number(run, "sm_mhz");
    /* It is written to a tenth. Release 1.0 took its peaks at the stated clock. */
    const double measured = metadata_number(run, "measured_sm_mhz");
    card.measured_sm_mhz =
        isnan(measured) ? card.sm_mhz : measured + 0.05 * share_of_shake(measured, shake);
    card.memory_mhz = metadata_number(run, "memory_mhz");
    card.memory_bus_bits = metadata_number(run, "memory_bus_bits");
    card.memory_bytes = (size_t)metadata_number(run, "memory_bytes");
    card.l2_bytes = (size_t)metadata_number(run, "l2_bytes");
    return card;
}

/* Half a unit of the last digit that as_cell writes. */
static double rounding_of(double value)
{
    return value == 0 ? 0 : 0.5 * fmin(1, pow(10, floor(log10(fabs(value))) - 6));
}

static double shaken(double value, uint32_t shake)
{
    return value + share_of_shake(value, shake) * rounding_of(value);
}

/* A whole count lost nothing. Any other figure may be whole because it was rounded, as all from a
 * million up are. */
static bool is_exact(enum unit unit, double value)
{
    return (unit == UNIT_COUNT || unit == UNIT_BYTES) && value == floor(value);
}

static struct point point_at(const struct experiment *experiment, const struct table *points,
                             size_t row)
{
    const char *variant = table_text(points, row, "variant");
    struct point point = {0};
    while (point.variant < variant_count(experiment) &&
           !text_equal(experiment->variants[point.variant].name, variant))
        point.variant++;
    if (point.variant == variant_count(experiment))
        cr_assert_fail("%s has lost the variant %s", experiment->name, variant);
    for (unsigned i = 0; i < axis_count(experiment); i++) {
        const struct axis *axis = &experiment->axes[i];
        const char *key = table_text(points, row, axis->name);
        point.keys[i] = parse_number(key);
        for (unsigned choice = 0; choice < MAX_CHOICES && axis->choices[choice]; choice++)
            if (text_equal(axis->choices[choice], key))
                point.keys[i] = choice;
    }
    return point_normalised(experiment, point);
}

static double result_cell(const struct experiment *experiment, const struct table *points,
                          size_t row, const char *suffix)
{
    char *column = text_format("%s%s", experiment->result.name, suffix);
    const double value = table_number(points, row, column);
    free(column);
    return value;
}

static struct row row_of(const struct experiment *experiment, const struct table *points, size_t at,
                         uint32_t shake)
{
    const char *status = table_text(points, at, "status");
    struct row row = row_at(point_at(experiment, points, at));
    row.tried = true;
    row.status = text_equal(status, "ok")        ? STATUS_OK
                 : text_equal(status, "skipped") ? STATUS_SKIPPED
                                                 : STATUS_FAILED;
    row.result = (struct estimate){shaken(result_cell(experiment, points, at, ""), shake),
                                   shaken(result_cell(experiment, points, at, "_low"), shake),
                                   shaken(result_cell(experiment, points, at, "_high"), shake)};
    row.pct_of_peak = shaken(table_number(points, at, "pct_of_peak"), shake);
    for (unsigned i = 0; i < detail_count(experiment); i++) {
        const double detail = table_number(points, at, experiment->details[i].name);
        row.details[i] =
            is_exact(experiment->details[i].unit, detail) ? detail : shaken(detail, shake);
    }
    for (unsigned i = 0; i < counter_count(experiment); i++)
        row.counters[i] = table_number(points, at, experiment->counters[i]->column.name);
    return row;
}

struct replay {
    struct point_table table;
    struct constants constants;
};

static struct replay replayed(const struct run *run, const struct experiment *experiment,
                              uint32_t shake)
{
    const struct table *points = run_points(run, experiment->name);
    const size_t count = table_rows(points);
    struct replay replay = {.table = {.experiment = experiment,
                                      .rows = allocate(count, sizeof(struct row)),
                                      .row_count = count}};
    for (size_t i = 0; i < count; i++)
        replay.table.rows[i] = row_of(experiment, points, i, shake);
    qsort(replay.table.rows, count, sizeof(struct row), point_compare);
    const struct card card = card_of(run, shake);
    point_table_fit(&replay.table, &card, &replay.constants);
    intervals_widen(&replay.table, &card, &replay.constants, 0);
    return replay;
}

static void replay_free(struct replay *replay)
{
    point_table_free(&replay->table);
    constants_free(&replay->constants);
}

/* `figures` has one for each shake. */
static bool agrees(double recorded, const double *figures)
{
    if (isnan(recorded) || !isfinite(figures[0]))
        return isnan(recorded) && !isfinite(figures[0]);
    double moved = 0;
    for (size_t shake = 1; shake <= SHAKES; shake++)
        moved = fmax(moved, fabs(figures[shake] - figures[0]));
    return fabs(figures[0] - recorded) <= 2 * rounding_of(recorded) + TIMES_THE_SHAKE * moved;
}

static void compare_constant(const struct table *summary, size_t row, const struct replay *replays,
                             char **faults)
{
    static const char *const columns[] = {"value", "low", "high", "pct_of_peak"};
    const char *name = table_text(summary, row, "name");
    for (size_t column = 0; column < COUNT_OF(columns); column++) {
        double figures[SHAKES + 1];
        for (size_t shake = 0; shake <= SHAKES; shake++) {
            const struct constant *found = constants_find(&replays[shake].constants, name);
            figures[shake] = !found ? NO_VALUE
                                    : (double[]){found->estimate.value, found->estimate.low,
                                                 found->estimate.high, found->pct_of_peak}[column];
        }
        if (!agrees(table_number(summary, row, columns[column]), figures))
            text_append(faults, "\n", "%s has the %s %.9g, and '%s' was recorded", name,
                        columns[column], figures[0], table_text(summary, row, columns[column]));
    }
}

/* Tells of the first row that differs, since one fault usually spoils them all. */
static void compare_column(const struct table *points, const char *column,
                           const struct replay *replays, char **faults)
{
    const struct experiment *experiment = replays[0].table.experiment;
    for (size_t row = 0; row < table_rows(points); row++) {
        const struct point point = point_at(experiment, points, row);
        double figures[SHAKES + 1];
        for (size_t shake = 0; shake <= SHAKES; shake++)
            figures[shake] = text_equal(column, "model")
                                 ? point_table_find(&replays[shake].table, point)->model
                                 : point_table_slowdown(&replays[shake].table, point).value;
        if (!agrees(table_number(points, row, column), figures)) {
            text_append(faults, "\n", "%s has the %s %.9g, and '%s' was recorded",
                        kept(point_text(experiment, point)), column, figures[0],
                        table_text(points, row, column));
            return;
        }
    }
}

/* One line for each figure that the fit no longer gives; else empty. */
static const char *faults_of(const struct run *run, const struct experiment *experiment)
{
    struct replay replays[SHAKES + 1];
    for (uint32_t shake = 0; shake <= SHAKES; shake++)
        replays[shake] = replayed(run, experiment, shake);
    char *faults = NULL;
    for (size_t row = 0; row < table_rows(&run->summary); row++)
        if (text_equal(table_text(&run->summary, row, "experiment"), experiment->name))
            compare_constant(&run->summary, row, replays, &faults);
    compare_column(run_points(run, experiment->name), "model", replays, &faults);
    compare_column(run_points(run, experiment->name), "slowdown", replays, &faults);
    for (size_t shake = 0; shake <= SHAKES; shake++)
        replay_free(&replays[shake]);
    return faults ? kept(faults) : "";
}

static const struct experiment *experiment_named(const char *name)
{
    struct error error;
    const struct experiment *experiment = suite_find(all_experiments(), name, &error);
    cr_assert(experiment, "%s", error.message);
    return experiment;
}

/* The recorded ceilings of `tensor` are wgmma's, and its fit takes those only in a build that has
 * Hopper's kernels. */
static bool this_build_can_replay(const char *experiment)
{
    return !text_equal(experiment, "tensor") ||
           tensor_wgmma_kernel(TENSOR_FP16, TENSOR_INDEPENDENT);
}

Test(replay, every_fit_gives_the_recorded_constants_and_model)
{
    for (size_t i = 0; i < COUNT_OF(recorded_folders); i++) {
        const struct run *run = written_run(recorded_folders[i]);
        cr_assert(run->points_count > 0 && table_rows(&run->summary) > 0);
        for (size_t j = 0; j < run->points_count; j++) {
            if (!this_build_can_replay(run->points[j].experiment))
                continue;
            const char *faults = faults_of(run, experiment_named(run->points[j].experiment));
            cr_expect(!*faults, "%s:\n%s", recorded_folders[i], faults);
        }
    }
}

static bool is_measured(const struct run *run, const struct experiment *experiment, double figure,
                        double slack)
{
    const struct table *tables[] = {run_points(run, experiment->name), &run->summary};
    const char *columns[] = {experiment->result.name, "value"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (size_t row = 0; row < table_rows(tables[i]); row++)
            if (fabs(table_number(tables[i], row, columns[i]) / figure - 1) < slack)
                return true;
    return false;
}

Test(replay, a_ratio_and_its_control_lead_to_a_point_or_a_constant)
{
    const struct run *run = written_run(recorded_folders[0]);
    size_t checked = 0, recorded = 0;
    for (size_t i = 0; i < run->points_count; i++) {
        const struct experiment *experiment = experiment_named(run->points[i].experiment);
        if (!this_build_can_replay(experiment->name))
            continue;
        const struct card card = card_of(run, 0);
        struct replay replay = replayed(run, experiment, 0);
        inherit_controls(&replay.table, &card, &replay.constants, 0);
        for (size_t j = 0; j < replay.constants.count; j++) {
            const struct constant *ratio = &replay.constants.items[j];
            const double control = ratio->control, value = ratio->estimate.value;
            if (!ratio->control_unit)
                continue;
            checked++;
            /* Both sides of this one are smoothed over several points. */
            const double slack = text_equal(ratio->name, "fusion_small_speedup") ? 0.015 : 2e-6;
            cr_expect(is_measured(run, experiment, control * value, slack) ||
                          is_measured(run, experiment, control / value, slack),
                      "%s is %g against %g", ratio->name, value, control);
        }
        replay_free(&replay);
    }
    for (size_t row = 0; row < table_rows(&run->summary); row++)
        recorded += table_number(&run->summary, row, "control") > 0 &&
                    this_build_can_replay(table_text(&run->summary, row, "experiment"));
    cr_expect(checked > 0 && checked == recorded, "%zu controls, and %zu were recorded", checked,
              recorded);
}

Test(replay, a_time_that_was_rounded_to_a_whole_number_is_shaken_by_up_to_a_half)
{
    const struct experiment *experiment = experiment_named("prediction");
    struct table points = *run_points(written_run(recorded_folders[0]), experiment->name);
    table_replace(&points, 0, table_column(&points, "predicted_ns"), as_cell(1019684.6).text);
    double moved = 0;
    for (uint32_t shake = 1; shake <= SHAKES; shake++) {
        const struct row row = row_of(experiment, &points, 0, shake);
        moved = fmax(moved, fabs(row.details[detail_index(experiment, "predicted_ns")] - 1019685));
    }
    cr_expect(moved <= 0.5 && TIMES_THE_SHAKE * moved >= 0.5, "%g", moved);
}

/* Else the allowance for rounding could hide a changed fit. */
Test(replay, a_constant_that_is_off_by_a_thousandth_is_noticed)
{
    struct run run = *written_run(recorded_folders[0]);
    const size_t column = table_column(&run.summary, "value");
    for (size_t row = 0; row < table_rows(&run.summary); row++) {
        const double value = table_number(&run.summary, row, "value");
        table_replace(&run.summary, row, column, as_cell(value + fmax(1, fabs(value)) / 1000).text);
    }
    char *faults = text_copy("");
    for (size_t i = 0; i < run.points_count; i++)
        text_append(&faults, "", "\n%s",
                    faults_of(&run, experiment_named(run.points[i].experiment)));
    for (size_t row = 0; row < table_rows(&run.summary); row++) {
        const char *name = table_text(&run.summary, row, "name");
        cr_expect(strstr(faults, kept(text_format("\n%s has the value ", name))), "%s", name);
    }
    free(faults);
}

static const char *missing_column(const struct table *points, const struct experiment *experiment)
{
    struct run described = run_empty();
    record_description(&described, experiment);
    const char *missing = NULL;
    for (size_t row = 0; !missing && row < table_rows(&described.columns); row++) {
        const char *column = table_text(&described.columns, row, "column");
        if (table_column(points, column) == NO_COLUMN)
            missing = kept(text_format("the column %s", column));
    }
    run_free(&described);
    return missing;
}

static const char *missing_point(struct point_table *recorded, const struct point_table *planned)
{
    for (size_t i = 0; i < planned->row_count; i++) {
        struct row *row = point_table_find(recorded, planned->rows[i].point);
        if (!row)
            return kept(point_text(planned->experiment, planned->rows[i].point));
        row->counted = planned->rows[i].counted;
    }
    const struct row *row = first_uncounted(recorded);
    return row ? kept(text_format("the counters of %s",
                                  kept(point_text(planned->experiment, row->point))))
               : NULL;
}

/* The first thing of the planned experiment that the run lacks; else NULL. */
static const char *missing_from(const struct run *run, const struct point_table *planned)
{
    const struct experiment *experiment = planned->experiment;
    if (!run_points(run, experiment->name))
        return "all of it";
    const char *missing = missing_column(run_points(run, experiment->name), experiment);
    struct replay replay = replayed(run, experiment, 0);
    if (!missing)
        missing = missing_point(&replay.table, planned);
    for (size_t i = 0; !missing && i < replay.constants.count; i++)
        if (isnan(written_constant(run, replay.constants.items[i].name)))
            missing = replay.constants.items[i].name;
    replay_free(&replay);
    return missing;
}

/* What is not recorded is not replayed. CONTRIBUTING.md says how to record the runs again. */
Test(replay, the_recorded_runs_hold_every_experiment_whole)
{
    struct plan plan;
    struct error error;
    cr_assert(plan_make(all_experiments(), &(struct request){0}, &plan, &error));
    for (size_t i = 0; i < COUNT_OF(recorded_folders); i++) {
        const struct run *run = written_run(recorded_folders[i]);
        for (size_t j = 0; j < plan.table_count; j++) {
            const char *missing = missing_from(run, &plan.tables[j]);
            cr_expect(!missing, "%s must be recorded again: of %s, it lacks %s",
                      recorded_folders[i], plan.tables[j].experiment->name, missing);
        }
    }
    plan_free(&plan);
}
