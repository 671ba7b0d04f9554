#include "harness/core/store/dictionary.h"

#include "harness/core/base/units.h"

#include <stdlib.h>
#include <string.h>

static int compare_keys(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    const int variant_first = text_equal(b, "variant") - text_equal(a, "variant");
    return variant_first ? variant_first : strcmp(a, b);
}

static void add_column(struct dictionary *dictionary, const struct table *columns, size_t row)
{
    const char *name = table_text(columns, row, "column"), *role = table_text(columns, row, "role");
    const char *unit = table_text(columns, row, "unit");
    const char *description = table_text(columns, row, "description");
    const bool is_key = text_equal(role, role_names[ROLE_KEY]);
    const bool is_result = text_equal(role, role_names[ROLE_RESULT]);
    words_add(*unit || is_result ? &dictionary->numbers : &dictionary->texts, name);
    if (is_key)
        words_add(&dictionary->keys, name);
    if (is_key && text_equal(unit, unit_name(UNIT_BYTES)))
        words_add(&dictionary->sizes, name);
    if (*table_text(columns, row, "metric")) {
        words_add(&dictionary->counters, name);
        words_add(&dictionary->counter_descriptions, description);
        words_add(&dictionary->counter_metrics, table_text(columns, row, "metric"));
    }
    if (is_result) {
        dictionary->result = name;
        dictionary->unit = unit;
        dictionary->description = description;
        dictionary->better =
            term_index(better_names, BETTER_COUNT, table_text(columns, row, "better")) %
            BETTER_COUNT;
        dictionary->result_count++;
    }
}

struct dictionary dictionary_of(const struct run *run, const char *experiment)
{
    struct dictionary dictionary = {.result = "", .unit = "", .description = ""};
    const size_t experiment_column = table_column(&run->columns, "experiment");
    for (size_t row = 0; row < table_rows(&run->columns); row++)
        if (text_equal(table_cell(&run->columns, row, experiment_column), experiment))
            add_column(&dictionary, &run->columns, row);
    if (dictionary.keys.count > 1)
        qsort(dictionary.keys.items, dictionary.keys.count, sizeof *dictionary.keys.items,
              compare_keys);
    dictionary.low = text_format("%s_low", dictionary.result);
    dictionary.high = text_format("%s_high", dictionary.result);
    return dictionary;
}

void dictionary_free(struct dictionary *dictionary)
{
    free(dictionary->low);
    free(dictionary->high);
    words_free(&dictionary->keys);
    words_free(&dictionary->numbers);
    words_free(&dictionary->texts);
    words_free(&dictionary->counters);
    words_free(&dictionary->counter_descriptions);
    words_free(&dictionary->counter_metrics);
    words_free(&dictionary->sizes);
}

char *dictionary_point_name(const struct dictionary *dictionary, const struct table *points,
                            size_t row)
{
    char *name = text_copy("");
    for (size_t i = 0; i < dictionary->keys.count; i++) {
        const char *key = dictionary->keys.items[i], *value = table_text(points, row, key);
        const bool says_nothing = i == 0 && dictionary->keys.count > 1 &&
                                  text_equal(value, ONLY_VARIANT) && text_equal(key, "variant");
        if (*value && !says_nothing)
            text_append(&name, " ", "%s=%s", key, value);
    }
    text_flatten(name);
    return name;
}
