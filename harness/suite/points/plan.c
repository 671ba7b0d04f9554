#include "harness/suite/points/plan.h"

#include "harness/core/base/memory.h"
#include "harness/suite/points/axis.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Counting every point of a small custom sweep is cheap, and is what its author wants. */
enum { COUNT_ALL_LIMIT = 32 };

static const struct request no_request;

/* The values that a setting gives this axis, or NULL if it names another. */
static const char *setting_for(const char *setting, const struct axis *axis)
{
    const size_t length = strlen(axis->name);
    const bool names_it = strncmp(setting, axis->name, length) == 0 && setting[length] == '=';
    return names_it ? setting + length + 1 : NULL;
}

static bool axis_values(const struct experiment *experiment, unsigned axis, const char *otherwise,
                        const struct request *request, struct values *values, struct error *error)
{
    for (size_t i = 0; i < request->settings.count; i++) {
        const char *text = setting_for(request->settings.items[i], &experiment->axes[axis]);
        if (text && !axis_parse(&experiment->axes[axis], text, values, error))
            return fail_within(error, "--set %.60s, for %s", request->settings.items[i],
                               experiment->name);
    }
    return values->count > 0 || axis_parse(&experiment->axes[axis], otherwise, values, error);
}

static void add_combinations(struct point_table *table, unsigned variant,
                             const struct values *values, size_t combinations)
{
    for (size_t i = 0; i < combinations; i++) {
        struct point point = {variant};
        size_t rest = i;
        for (unsigned axis = 0; axis < MAX_AXES; axis++) {
            point.keys[axis] = values[axis].items[rest % values[axis].count];
            rest /= values[axis].count;
        }
        if (!table->experiment->applies || table->experiment->applies(point)) {
            table->rows = grow(table->rows, table->row_count, sizeof *table->rows);
            table->rows[table->row_count++] = row_at(point);
        }
    }
}

static bool add_sweep(struct point_table *table, const struct sweep *sweep, unsigned variant,
                      const struct request *request, struct error *error)
{
    const struct experiment *experiment = table->experiment;
    const struct point shape = point_normalised(experiment, (struct point){variant});
    struct values values[MAX_AXES] = {{0}};
    double combinations = 1;
    bool ok = true;
    for (unsigned axis = 0; ok && axis < MAX_AXES; axis++) {
        if (isnan(shape.keys[axis]))
            values_add(&values[axis], NO_VALUE);
        else
            ok = axis_values(experiment, axis, sweep->values[axis], request, &values[axis], error);
        combinations *= (double)values[axis].count;
    }
    if (ok && combinations + (double)table->row_count > PLAN_LIMIT)
        ok = fail_as(error, ERROR_USAGE,
                     "--set asks for %.15g points or more of %s, and the limit is %d",
                     combinations + (double)table->row_count, experiment->name, PLAN_LIMIT);
    if (ok)
        add_combinations(table, variant, values, (size_t)combinations);
    for (unsigned axis = 0; axis < MAX_AXES; axis++)
        values_free(&values[axis]);
    return ok;
}

static void sort_and_drop_repeats(struct point_table *table)
{
    if (table->row_count == 0)
        return;
    qsort(table->rows, table->row_count, sizeof *table->rows, point_compare);
    size_t kept = 1;
    for (size_t i = 1; i < table->row_count; i++)
        if (point_compare(&table->rows[i], &table->rows[kept - 1]) != 0)
            table->rows[kept++] = table->rows[i];
    table->row_count = kept;
}

static bool add_sweeps(struct point_table *table, const struct sweep *sweeps,
                       const struct request *request, struct error *error)
{
    const struct experiment *experiment = table->experiment;
    for (size_t i = 0; i < MAX_SWEEPS && sweeps[i].variants; i++) {
        for (unsigned variant = 0; variant < variant_count(experiment); variant++) {
            const bool wanted = request->variants.count == 0 ||
                                words_have(request->variants, experiment->variants[variant].name);
            if (wanted && sweeps[i].variants & ONLY(variant) &&
                !add_sweep(table, &sweeps[i], variant, request, error))
                return false;
        }
        sort_and_drop_repeats(table);
    }
    return true;
}

struct point_table point_table_of(const struct experiment *experiment, const struct sweep *sweeps)
{
    struct point_table table = {experiment, allocate(1, sizeof *table.rows)};
    struct error error;
    if (!add_sweeps(&table, sweeps, &no_request, &error)) {
        tell("the descriptor of %s is wrong: %s", experiment->name, error.message);
        abort();
    }
    return table;
}

/* A quick run counts only the first and the last of the chosen points. */
static void choose_counted(struct point_table *table, const struct request *request)
{
    const struct experiment *experiment = table->experiment;
    if (counter_count(experiment) == 0)
        return;
    const bool all = request->settings.count > 0 && table->row_count <= COUNT_ALL_LIMIT;
    struct point_table chosen = point_table_of(experiment, experiment->counted);
    struct row *first = NULL, *last = NULL;
    for (size_t i = 0; i < table->row_count; i++) {
        struct row *row = &table->rows[i];
        if (all || point_table_find(&chosen, row->point)) {
            row->counted = all || !request->quick;
            first = first ? first : row;
            last = row;
        }
    }
    if (first)
        first->counted = last->counted = true;
    point_table_free(&chosen);
}

static bool fail_for_experiment(struct suite suite, const char *word, struct error *error)
{
    struct nearest nearest = {word};
    for (size_t i = 0; i < suite.count; i++)
        nearest_offer(&nearest, suite.experiments[i]->name);
    return fail_as(error, ERROR_USAGE, "no experiment is named '%s'; the nearest is '%s'", word,
                   nearest.name);
}

const struct experiment *suite_find(struct suite suite, const char *name, struct error *error)
{
    for (size_t i = 0; i < suite.count; i++)
        if (text_equal(suite.experiments[i]->name, name))
            return suite.experiments[i];
    fail_for_experiment(suite, name, error);
    return NULL;
}

static bool matches_any(struct words patterns, const char *name)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (fnmatch(patterns.items[i], name, 0) == 0)
            return true;
    return patterns.count == 0;
}

static bool check_pattern(struct suite suite, const char *pattern, struct error *error)
{
    for (size_t i = 0; i < suite.count; i++)
        if (fnmatch(pattern, suite.experiments[i]->name, 0) == 0)
            return true;
    return fail_for_experiment(suite, pattern, error);
}

static bool check_name(const char *option, const char *kind, const char *name, struct words known,
                       struct error *error)
{
    struct nearest nearest = {name};
    for (size_t i = 0; i < known.count; i++)
        nearest_offer(&nearest, known.items[i]);
    if (!nearest.name)
        return fail_as(error, ERROR_USAGE, "%s: what was chosen has no %s at all", option, kind);
    return words_have(known, name) ||
           fail_as(error, ERROR_USAGE, "%s: what was chosen has no %s '%s'; the nearest is '%s'",
                   option, kind, name, nearest.name);
}

static bool check_setting(const char *setting, struct words axes, struct error *error)
{
    const char *equals = strchr(setting, '=');
    if (!equals)
        return fail_as(error, ERROR_USAGE, "--set takes AXIS=VALUES, not '%s'", setting);
    char *name = text_format("%.*s", (int)(equals - setting), setting);
    const bool ok = check_name("--set", "axis", name, axes, error);
    free(name);
    return ok;
}

static void add_names(const struct experiment *experiment, const struct request *request,
                      struct words *variants, struct words *axes)
{
    for (unsigned i = 0; i < variant_count(experiment); i++) {
        const struct variant *variant = &experiment->variants[i];
        words_add(variants, variant->name);
        if (request->variants.count > 0 && !words_have(request->variants, variant->name))
            continue;
        for (unsigned axis = 0; axis < axis_count(experiment); axis++)
            if (!(variant->without_axes & ONLY(axis)))
                words_add(axes, experiment->axes[axis].name);
    }
}

bool request_check(struct suite suite, const struct request *request, struct error *error)
{
    struct words variants = {0}, axes = {0};
    for (size_t i = 0; i < suite.count; i++)
        if (matches_any(request->experiments, suite.experiments[i]->name))
            add_names(suite.experiments[i], request, &variants, &axes);
    bool ok = true;
    for (size_t i = 0; ok && i < request->experiments.count; i++)
        ok = check_pattern(suite, request->experiments.items[i], error);
    for (size_t i = 0; ok && i < request->variants.count; i++)
        ok = check_name("--variant", "variant", request->variants.items[i], variants, error);
    for (size_t i = 0; ok && i < request->settings.count; i++)
        ok = check_setting(request->settings.items[i], axes, error);
    words_free(&variants);
    words_free(&axes);
    return ok;
}

static enum mode mode_of(const struct request *request, bool every_experiment)
{
    if (request->once)
        return MODE_ONCE;
    if (request->variants.count > 0 || request->settings.count > 0)
        return MODE_CUSTOM;
    if (request->quick)
        return MODE_QUICK;
    return every_experiment ? MODE_FULL : MODE_CUSTOM;
}

/* Setting the counters up for an experiment takes longer than most quick sweeps, so a quick run
 * does it once for each bottleneck. */
static bool counts_bottleneck(const struct plan *plan, enum bottleneck bottleneck)
{
    for (size_t i = 0; i < plan->table_count; i++)
        if (plan->tables[i].experiment->bottleneck == bottleneck &&
            counter_count(plan->tables[i].experiment) > 0)
            return true;
    return false;
}

static bool add_experiment(struct plan *plan, const struct experiment *experiment,
                           const struct request *request, struct error *error)
{
    if (experiment->is_slow && plan->mode == MODE_QUICK && request->experiments.count == 0)
        return true;
    struct point_table table = {experiment};
    bool ok =
        add_sweeps(&table, request->quick ? experiment->quick : experiment->full, request, error);
    plan->point_count += table.row_count;
    if (ok && plan->point_count > PLAN_LIMIT)
        ok = fail_as(error, ERROR_USAGE, "--set asks for more points than the limit of %d",
                     PLAN_LIMIT);
    if (ok && table.row_count > 0) {
        if (plan->mode != MODE_QUICK || !counts_bottleneck(plan, experiment->bottleneck))
            choose_counted(&table, request);
        plan->tables[plan->table_count++] = table;
    } else {
        point_table_free(&table);
    }
    return ok;
}

static bool must_wait(const struct plan *plan, size_t first_waiting, size_t index)
{
    const struct experiment *experiment = plan->tables[index].experiment;
    for (size_t i = first_waiting; experiment->runs_after && i < plan->table_count; i++)
        if (i != index && experiment->runs_after(plan->tables[i].experiment->name))
            return true;
    return false;
}

/* Keeps the order of the suite, except that an experiment waits for those that it runs after. */
static void order_experiments(struct plan *plan)
{
    for (size_t place = 0; place < plan->table_count; place++) {
        size_t next = place;
        while (next + 1 < plan->table_count && must_wait(plan, place, next))
            next++;
        const struct point_table ready = plan->tables[next];
        memmove(&plan->tables[place + 1], &plan->tables[place], (next - place) * sizeof ready);
        plan->tables[place] = ready;
    }
}

/* Whether an axis of the plan would take this setting. */
static bool plan_takes(const struct plan *plan, const char *setting)
{
    bool takes = false;
    for (size_t i = 0; i < plan->table_count; i++) {
        const struct experiment *experiment = plan->tables[i].experiment;
        for (unsigned axis = 0; !takes && axis < axis_count(experiment); axis++) {
            const char *text = setting_for(setting, &experiment->axes[axis]);
            struct values values = {0};
            struct error refusal;
            takes = text && axis_parse(&experiment->axes[axis], text, &values, &refusal);
            values_free(&values);
        }
    }
    return takes;
}

/* size_bytes=16,384 is a list, but it may have been meant as one number. */
static void tell_of_thousands(const struct plan *plan, const char *setting)
{
    const char *values = strchr(setting, '=') + 1;
    char *plain = values_ungrouped(values);
    char *other = text_format("%.*s%s", (int)(values - setting), setting, plain);
    if (!text_equal(plain, values) && !strchr(plain, ',') && plan_takes(plan, other))
        tell("--set %s is read as a list; if its commas part thousands, write %s", setting, other);
    free(other);
    free(plain);
}

bool plan_make(struct suite suite, const struct request *request, struct plan *plan,
               struct error *error)
{
    *plan =
        (struct plan){allocate(suite.count, sizeof *plan->tables), .mode = mode_of(request, true)};
    bool ok = request_check(suite, request, error);
    for (size_t i = 0; ok && i < suite.count; i++)
        if (matches_any(request->experiments, suite.experiments[i]->name))
            ok = add_experiment(plan, suite.experiments[i], request, error);
    if (ok && plan->point_count == 0)
        ok = fail_as(error, ERROR_USAGE,
                     "--set and --variant leave no point that means anything; "
                     "`warpgauge list EXPERIMENT` describes the axes");
    for (size_t i = 0; ok && i < request->settings.count; i++)
        tell_of_thousands(plan, request->settings.items[i]);
    plan->mode = mode_of(request, plan->table_count == suite.count);
    if (ok && plan->mode != MODE_ONCE && plan->tables->experiment->bottleneck == BOTTLENECK_OWN)
        plan->mode = MODE_CUSTOM;
    order_experiments(plan);
    if (!ok)
        plan_free(plan);
    return ok;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->table_count; i++)
        point_table_free(&plan->tables[i]);
    free(plan->tables);
    *plan = (struct plan){0};
}
