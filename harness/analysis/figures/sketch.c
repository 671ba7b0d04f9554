#include "harness/analysis/figures/sketch.h"

#include "harness/analysis/figures/plot_data.h"
#include "harness/core/base/units.h"
#include "harness/core/model/title.h"
#include "harness/core/store/dictionary.h"

#include <stdlib.h>

enum { MOST_CURVES = 8, MOST_PANELS = 12, MOST_VALUES = 48, MOST_KEYS = 8 };

struct key {
    const char *name;
    bool is_number, is_size;
    /* The first of its distinct values, as the plotted files hold them. */
    struct words values;
    double least, most;
};

static const char *own(struct sketch *sketch, char *text)
{
    return pool_adopt(&sketch->pool, text);
}

static char *value_at(const struct key *key, const struct table *points, size_t row)
{
    const char *cell = table_text(points, row, key->name);
    return key->is_number ? text_copy(as_key(parse_number(cell)).text) : plot_word(cell);
}

static void survey(struct sketch *sketch, struct key *key, const struct table *points)
{
    for (size_t row = 0; row < table_rows(points); row++) {
        char *value = value_at(key, points, row);
        key->least = fmin(key->least, parse_number(value));
        key->most = fmax(key->most, parse_number(value));
        if (*value && key->values.count < MOST_VALUES && !words_have(key->values, value))
            words_add(&key->values, own(sketch, value));
        else
            free(value);
    }
}

/* Whether the steps between its values grow, as those of 1, 2, 4, 8 do. */
static bool is_geometric(const struct key *key)
{
    size_t in_lower_half = 0;
    for (size_t i = 0; i < key->values.count; i++)
        in_lower_half += parse_number(key->values.items[i]) < (key->least + key->most) / 2;
    return key->least > 0 && key->most >= 8 * key->least && key->values.count < MOST_VALUES
               ? 3 * in_lower_half >= 2 * key->values.count
               : key->least > 0 && key->most >= 1000 * key->least;
}

static void choose_x(struct sketch *sketch, const char *experiment, const struct key *key)
{
    if (key->is_number && key->values.count > 1) {
        sketch->x = key->name;
        sketch->x_label = key->is_size && is_geometric(key)
                              ? own(sketch, text_replaced(key->name, "_bytes", ""))
                              : key->name;
        sketch->bytes_x = key->is_size && is_geometric(key);
        sketch->log_x = !is_geometric(key) || key->is_size                               ? 0
                        : exp2(round(log2(key->most))) == key->most && key->most <= 8192 ? 2
                                                                                         : 10;
        return;
    }
    char *list = text_copy("");
    for (size_t i = 0; i < key->values.count; i++)
        text_append(&list, " ", "%s", key->values.items[i]);
    own(sketch, list);
    sketch->categories = text_equal(list, ONLY_VARIANT) ? own(sketch, plot_word(experiment)) : list;
    sketch->x = own(sketch, text_format("(place_in(\"%s\", text_of(\"%s\")))", list, key->name));
}

/* Adds the row's group, by these keys, if that is new. False if there is no room for it. */
static bool group_row(struct sketch *sketch, struct groups *groups, size_t most,
                      const struct key *keys, size_t key_count, const struct table *points,
                      size_t row)
{
    char *title = text_copy(""), *condition = text_copy("1");
    for (const struct key *key = keys; key < keys + key_count; key++) {
        char *value = value_at(key, points, row);
        text_append(&condition, " && ", "is(\"%s\", \"%s\")", key->name, value);
        if (*value && key->is_number)
            text_append(&title, ", ", "%s %s", key->name,
                        key->is_size ? as_size(parse_number(value)).text : value);
        else if (*value)
            text_append(&title, ", ", "%s", value);
        free(value);
    }
    const bool is_known = words_have(groups->conditions, condition);
    if (is_known || groups->conditions.count == most) {
        free(title);
        free(condition);
        return is_known;
    }
    words_add(&groups->titles, own(sketch, title));
    words_add(&groups->conditions, own(sketch, condition));
    return true;
}

/* The key for x, then that for the curves, then the rest. Gives the count of those that vary. */
static size_t order_keys(struct key *keys, size_t count)
{
    size_t varying = 0;
    for (size_t place = 0; place < count; place++) {
        size_t best = place, best_score = 0;
        for (size_t i = place; i < count; i++) {
            const size_t values = keys[i].values.count;
            const bool suits = place == 0 ? keys[i].is_number : place == 1 && values <= MOST_CURVES;
            const size_t score =
                values < 2
                    ? 0
                    : values + MOST_VALUES * (suits ? 1U + text_equal(keys[i].name, "variant") : 0);
            best = score > best_score ? i : best;
            best_score = score > best_score ? score : best_score;
        }
        const struct key chosen = keys[best];
        keys[best] = keys[place];
        keys[place] = chosen;
        varying += best_score > 0;
    }
    return varying;
}

static void group_rows(struct sketch *sketch, struct runs runs, const char *experiment,
                       const struct key *keys, size_t varying)
{
    const size_t curve_keys = varying > 1, panel_keys = varying > 2 ? varying - 2 : 0;
    double least = HUGE_VAL, most = 0;
    bool fits = true;
    for (const struct run *run = runs.items; run < runs.items + runs.count; run++) {
        const struct table *points = run_points(run, experiment);
        for (size_t row = 0; points && row < table_rows(points); row++) {
            fits &=
                group_row(sketch, &sketch->curves, MOST_CURVES, keys + 1, curve_keys, points, row);
            fits &=
                group_row(sketch, &sketch->panels, MOST_PANELS, keys + 2, panel_keys, points, row);
            least = fmin(least, table_number(points, row, sketch->result));
            most = fmax(most, table_number(points, row, sketch->result));
        }
    }
    const struct titled_unit unit = unit_title(sketch->unit, most);
    sketch->unit = unit.name;
    sketch->scale = unit.factor;
    sketch->log_y = !*sketch->categories && least > 0 && most > 50 * least ? 10 : 0;
    if (!fits)
        tell("the figure of %s has room for %d curves and %d panels, and leaves the rest out",
             experiment, MOST_CURVES, MOST_PANELS);
    if (sketch->curves.titles.count == 0) {
        group_row(sketch, &sketch->curves, 1, keys, 0, NULL, 0);
        group_row(sketch, &sketch->panels, 1, keys, 0, NULL, 0);
    }
}

struct sketch sketch_of(struct runs runs, const char *experiment)
{
    const struct run *first = runs_first_with(runs, experiment);
    struct dictionary dictionary = dictionary_of(first, experiment);
    struct sketch sketch = {.result = dictionary.result, .x_label = "", .categories = ""};
    const bool has_short_name = run_is_own(first) && !strchr(dictionary.description, '\n');
    sketch.quantity = own(
        &sketch, text_format("%.40s", has_short_name ? dictionary.description : dictionary.result));
    sketch.unit = dictionary.unit;
    struct key keys[MOST_KEYS] = {{"variant"}};
    size_t count = 0;
    for (; count < dictionary.keys.count && count < MOST_KEYS; count++) {
        const char *name = dictionary.keys.items[count];
        keys[count] =
            (struct key){name, words_have(dictionary.numbers, name),
                         words_have(dictionary.sizes, name), .least = HUGE_VAL, .most = -HUGE_VAL};
        for (const struct run *run = runs.items; run < runs.items + runs.count; run++)
            if (run_points(run, experiment))
                survey(&sketch, &keys[count], run_points(run, experiment));
    }
    const size_t varying = order_keys(keys, count);
    choose_x(&sketch, experiment, keys);
    group_rows(&sketch, runs, experiment, keys, varying);
    /* A lone curve is named after its variant, if that has a name. */
    for (size_t i = 0; varying < 2 && i < count; i++)
        if (text_equal(keys[i].name, "variant") && keys[i].values.count == 1 && i > 0 &&
            !text_equal(*keys[i].values.items, ONLY_VARIANT))
            *sketch.panels.titles.items = *keys[i].values.items;
    for (size_t i = 0; i < count; i++)
        words_free(&keys[i].values);
    dictionary_free(&dictionary);
    return sketch;
}

void sketch_free(struct sketch *sketch)
{
    words_free(&sketch->curves.titles);
    words_free(&sketch->curves.conditions);
    words_free(&sketch->panels.titles);
    words_free(&sketch->panels.conditions);
    pool_free(&sketch->pool);
}
