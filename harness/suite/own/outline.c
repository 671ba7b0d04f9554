#include "harness/suite/own/outline.h"

#include "harness/core/base/memory.h"
#include "harness/suite/columns/point_columns.h"
#include "harness/suite/points/axis.h"
#include "harness/suite/points/results.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_NAME = 39 };

static const char VARIANT[] = "variant";

static const struct column results[] = {
    [RESULT_TIME] = {.name = "time_us", .unit = UNIT_US, .description = "time"},
    [RESULT_TIME_EACH] = {.name = "time_ns", .unit = UNIT_NS, .description = "time for each"},
    [RESULT_CYCLES] = {.name = "cycles", .unit = UNIT_CYCLES, .description = "time by clock64"},
    [RESULT_CYCLES_EACH] = {.name = "cycles_each",
                            .unit = UNIT_CYCLES,
                            .description = "time for each"},
    [RESULT_BYTES] = {.name = "gb_per_s", .unit = UNIT_GB_PER_S, .description = "bandwidth"},
    [RESULT_FLOPS] = {.name = "gflop_per_s", .unit = UNIT_GFLOP_PER_S, .description = "arithmetic"},
};

static const struct column details[] = {
    {.name = "cold_l2",
     .unit = UNIT_COUNT,
     .description = "1 if L2 was overwritten before each run"},
    {.name = "checked_pct",
     .unit = UNIT_PERCENT,
     .description = "share of the elements that were compared with the reference"},
    /* The rest are only for rates, and the last for a rate of arithmetic. */
    {.name = "pct_of_ceiling",
     .unit = UNIT_PERCENT,
     .description =
         "share of this card's measured ceiling: of DRAM or of arithmetic, whichever is nearer"},
    {.name = "gb_per_s", .unit = UNIT_GB_PER_S, .description = "bytes a second"},
};

/* Takes over the text. */
static bool keep(struct outline *outline, char *text, const char **kept, struct error *error)
{
    const size_t size = strlen(text) + 1;
    const bool ok = size <= sizeof outline->texts - outline->text_bytes && text_is_utf8(text);
    if (ok) {
        *kept = memcpy(outline->texts + outline->text_bytes, text, size);
        outline->text_bytes += size;
    }
    free(text);
    return ok || fail(error, "its names and texts must be UTF-8, and %d bytes at most in all",
                      OUTLINE_TEXT_BYTES);
}

/* As runs store it: in lower case, with '_' for what a name cannot hold, as in unsigned_int. */
static char *as_name(const char *text, const char *others)
{
    char *copy = text_copy(text), *name = text_copy(text_trim(copy));
    free(copy);
    text_lower(name);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(others, *at))
            *at = '_';
    memmove(name, name + strspn(name, "_"), strlen(name + strspn(name, "_")) + 1);
    return name;
}

static bool is_spelled(const char *name, const char *others, const char *text)
{
    char *spelled = as_name(text, others);
    const bool same = text_equal(spelled, name);
    free(spelled);
    return same;
}

static bool keep_name(struct outline *outline, const char *text, const char *others,
                      const char **name, struct error *error)
{
    char *spelled = as_name(text, others);
    if (isalnum((unsigned char)*spelled) && strlen(spelled) <= LONGEST_NAME)
        return keep(outline, spelled, name, error);
    free(spelled);
    return fail(
        error,
        "'%.60s' cannot be a name, which starts with a letter or a digit, and has %d at most", text,
        LONGEST_NAME);
}

static bool check_columns(const struct experiment *experiment, struct error *error)
{
    struct run run = run_empty();
    record_description(&run, experiment);
    struct words names = {0};
    words_add(&names, "sample");
    bool ok = true;
    for (size_t row = 0; ok && row < table_rows(&run.columns); row++) {
        const char *name = table_text(&run.columns, row, "column");
        ok = !words_have(names, name) ||
             fail(error, "the results have a column '%s' of their own; rename the axis", name);
        words_add(&names, name);
    }
    words_free(&names);
    run_free(&run);
    return ok;
}

static void specify(struct experiment *experiment, unsigned constant)
{
    struct constant_spec *spec = &experiment->constants[constant];
    spec->unit = experiment->result.unit;
    spec->better = unit_is_rate(spec->unit) ? BETTER_HIGHER : BETTER_LOWER;
    spec->kind = KIND_CEILING;
    spec->description = experiment->result.description;
}

static bool is_taken(const struct outlines *outlines, const char *name)
{
    for (size_t i = 0; i < outlines->count; i++)
        if (text_equal(outlines->items[i].experiment.name, name))
            return true;
    for (size_t i = 0; i < outlines->built_in.count; i++)
        if (text_equal(outlines->built_in.experiments[i]->name, name))
            return true;
    return is_capture_file(name) || words_have(WORDS("run", "summary", "columns", "experiments",
                                                     "overview", "constants", "soak", "check"),
                                               name);
}

bool outlines_add(struct outlines *outlines, const char *name, const char *file,
                  struct error *error)
{
    if (outlines->count == MOST_OUTLINES)
        return fail(error, "a file may have %d experiments at most", MOST_OUTLINES);
    struct outline *outline = &outlines->items[outlines->count];
    struct experiment *experiment = &outline->experiment;
    *experiment = (struct experiment){
        .name = name,
        .bottleneck = BOTTLENECK_OWN,
        .how_to_read = "Each point is the median of several runs of the work. For a rate, higher "
                       "is better; for a time, lower.",
        .variants = {{.name = ONLY_VARIANT, .description = "the only one"}},
        .full = {{.variants = ALL_VARIANTS}},
        .quick = {{.variants = ALL_VARIANTS}},
        .result = results[RESULT_TIME],
        .fit = results_add_best,
    };
    if (!keep_name(outline, name, "", &experiment->name, error))
        return false;
    if (is_taken(outlines, experiment->name))
        return fail(error,
                    "another experiment, or a file of every run, is named '%s'; choose another "
                    "name, such as my_%s",
                    experiment->name, experiment->name);
    outlines->count++;
    return keep(outline, text_format("How fast is %s, of %s?", name, file), &experiment->question,
                error);
}

static bool add_words(struct outline *outline, struct axis *axis, const char *words, size_t most,
                      struct error *error)
{
    char *copy = text_copy(words), *rest = copy;
    bool ok = true;
    for (size_t count = 0; ok && rest; count++)
        ok = (count < most || fail(error, "%s may have %zu words at most", axis->name, most)) &&
             keep_name(outline, strsep(&rest, ","), "-.", &axis->choices[count], error) &&
             (!words_have((struct words){axis->choices, count}, axis->choices[count]) ||
              fail(error, "%s has '%s' twice", axis->name, axis->choices[count]));
    free(copy);
    return ok;
}

static bool add_variants(struct outline *outline, const char *words, struct error *error)
{
    outline->variants.name = VARIANT;
    const bool ok = add_words(outline, &outline->variants, words, MAX_VARIANTS, error) &&
                    keep(outline, text_copy(words), &outline->variant_words, error);
    for (size_t i = 0; ok && outline->variants.choices[i]; i++)
        outline->experiment.variants[i] = (struct variant){
            .name = outline->variants.choices[i], .description = "as the experiment's file has it"};
    return ok;
}

/* An axis's description is its values as the body wrote them. */
static bool add_axis(struct outline *outline, unsigned place, const char *name, const char *values,
                     bool of_words, struct error *error)
{
    struct experiment *experiment = &outline->experiment;
    struct axis *axis = &experiment->axes[place];
    *axis =
        (struct axis){.unit = of_words ? UNIT_TEXT : UNIT_COUNT, .min = -HUGE_VAL, .max = HUGE_VAL};
    struct values parsed = {0};
    bool ok = keep_name(outline, name, "", &axis->name, error) &&
              keep(outline, text_copy(values), &axis->description, error);
    if (ok && !of_words && (strchr(values, 'B') || strcasestr(name, "bytes")))
        axis->unit = UNIT_BYTES;
    ok = ok &&
         (of_words ? add_words(outline, axis, values, MAX_CHOICES, error) &&
                         keep(outline, axis_limits(axis), &experiment->full[0].values[place], error)
                   : axis_parse(axis, values, &parsed, error) ||
                         fail_within(error, "the axis %s", axis->name));
    if (!of_words)
        experiment->full[0].values[place] = axis->description;
    experiment->quick[0] = experiment->full[0];
    values_free(&parsed);
    return ok && check_columns(experiment, error);
}

/* Where it is, or else would be. */
static unsigned find_axis(const struct experiment *experiment, const char *name)
{
    unsigned place = 0;
    while (place < axis_count(experiment) && !is_spelled(experiment->axes[place].name, "", name))
        place++;
    return place;
}

bool outline_axis(struct outline *outline, const char *name, const char *values, bool of_words,
                  unsigned *place, struct error *error)
{
    const struct experiment *experiment = &outline->experiment;
    const bool is_variant = of_words && text_equal(name, VARIANT);
    *place = is_variant ? MAX_AXES : find_axis(experiment, name);
    const char *known = is_variant                        ? outline->variant_words
                        : *place < axis_count(experiment) ? experiment->axes[*place].description
                                                          : NULL;
    if (known)
        return (text_equal(known, values) &&
                (is_variant || of_words == (experiment->axes[*place].unit == UNIT_TEXT))) ||
               fail(error, "%s is declared both as \"%s\" and as \"%s\"", name, known, values);
    if (outline->is_planned)
        return fail(error,
                    "%s was not declared when the body first ran, with no GPU; declare every axis "
                    "at the top of the body, before any CUDA call and under no condition",
                    name);
    if (is_variant)
        return add_variants(outline, values, error);
    return (*place < MAX_AXES ||
            fail(error, "an experiment may have %d axes at most, beside its variants", MAX_AXES)) &&
           add_axis(outline, *place, name, values, of_words, error);
}

bool outline_word(const struct outline *outline, const char *axis, const char *word, size_t *place,
                  struct error *error)
{
    const char *const *words =
        text_equal(axis, VARIANT)
            ? outline->variants.choices
            : outline->experiment.axes[find_axis(&outline->experiment, axis)].choices;
    for (*place = 0; *place < MAX_CHOICES && words[*place]; ++*place)
        if (is_spelled(words[*place], "-.", word))
            return true;
    return fail(error, "%s is compared with '%s', which is none of its words", axis, word);
}

static bool has_constant(const struct experiment *experiment, const char *name, unsigned *place)
{
    for (*place = 0; *place < MAX_CONSTANTS && experiment->constants[*place].name; ++*place)
        if (is_spelled(experiment->constants[*place].name, "", name))
            return true;
    return false;
}

bool outline_constant(const struct outlines *outlines, struct outline *outline, const char *name,
                      unsigned *place, struct error *error)
{
    if (has_constant(&outline->experiment, name, place))
        return true;
    for (size_t i = 0; i < outlines->built_in.count + outlines->count; i++) {
        const struct experiment *other = i < outlines->count
                                             ? &outlines->items[i].experiment
                                             : outlines->built_in.experiments[i - outlines->count];
        if (has_constant(other, name, &(unsigned){0}))
            return fail(error, "the experiment %s has a constant '%s' too; choose another name",
                        other->name, name);
    }
    if (*place == MAX_CONSTANTS)
        return fail(error, "an experiment may name %d constants at most", MAX_CONSTANTS);
    if (!keep_name(outline, name, "", &outline->experiment.constants[*place].name, error))
        return false;
    specify(&outline->experiment, *place);
    return true;
}

bool outline_counter(struct outline *outline, const char *metric, struct error *error)
{
    const unsigned count = counter_count(&outline->experiment);
    for (unsigned i = 0; i < count; i++)
        if (text_equal(outline->counters[i].metric, metric))
            return true;
    if (count == MAX_COUNTERS)
        return fail(error, "an experiment may have %d counters at most", MAX_COUNTERS);
    if (!strstr(metric, "__") || !strchr(metric, '.') || !isalpha((unsigned char)*metric))
        return fail(error, "'%.80s' is no metric's whole name, such as dram__bytes_read.sum",
                    metric);
    struct counter *counter = &outline->counters[count];
    counter->column = (struct column){.unit = strstr(metric, "pct") ? UNIT_PERCENT : UNIT_COUNT,
                                      .description = "of the work's first kernel"};
    if (!keep(outline, text_copy(metric), &counter->metric, error) ||
        !keep(outline, as_name(metric, "."), &counter->column.name, error))
        return false;
    outline->experiment.counters[count] = counter;
    return true;
}

bool outline_question(struct outline *outline, const char *text, struct error *error)
{
    return outline->has_result ||
           keep(outline, text_copy(text), &outline->experiment.question, error);
}

bool outline_result(struct outline *outline, enum outline_result result, struct error *error)
{
    struct experiment *experiment = &outline->experiment;
    if (outline->has_result && experiment->result.name != results[result].name)
        return fail(error,
                    "one point gives %s and another %s; all must state the same of bytes, flops "
                    "and per, and use the same timer",
                    experiment->result.name, results[result].name);
    outline->has_result = true;
    experiment->result = results[result];
    const size_t left_out = result == RESULT_FLOPS ? 0 : result == RESULT_BYTES ? 1 : 2;
    memcpy(experiment->details, details, sizeof details - left_out * sizeof *details);
    for (unsigned i = 0; i < MAX_CONSTANTS && experiment->constants[i].name; i++)
        specify(experiment, i);
    return check_columns(experiment, error);
}
