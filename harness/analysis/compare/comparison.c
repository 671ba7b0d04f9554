#include "harness/analysis/compare/comparison.h"

#include "harness/core/store/dictionary.h"

#include <stdlib.h>
#include <string.h>

/* One run's constant or point. Sorted by name and then by run, those that match lie together. */
struct sighting {
    struct constant figure;
    size_t run;
    bool failed;
};

struct sightings {
    struct sighting *items;
    size_t count;
};

static void add_sighting(struct sightings *sightings, struct sighting sighting)
{
    sightings->items = grow(sightings->items, sightings->count, sizeof *sightings->items);
    sightings->items[sightings->count++] = sighting;
}

static int compare_figures(const struct sighting *a, const struct sighting *b)
{
    int order = strcmp(a->figure.experiment, b->figure.experiment);
    /* So that stride=2 comes before stride=16. */
    order = order ? order : strverscmp(a->figure.name, b->figure.name);
    /* In another unit it is another figure. */
    return order ? order : strcmp(a->figure.unit, b->figure.unit);
}

static int compare_sightings(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    const int order = compare_figures(a, b);
    return order ? order : (a->run > b->run) - (a->run < b->run);
}

static struct entry entry_for(const struct sighting *baseline, const struct sighting *own,
                              double noise)
{
    const struct estimate base =
        baseline && !baseline->failed ? baseline->figure.estimate : NO_ESTIMATE;
    const struct estimate other = own && !own->failed ? own->figure.estimate : NO_ESTIMATE;
    struct entry entry = {other.value, .compared = !isnan(base.value) || !isnan(other.value),
                          .doubts = own ? own->figure.doubts : 0, .low = other.low,
                          .high = other.high};
    entry.difference = isnan(base.value) || isnan(other.value) || !baseline || !own
                           ? difference_of(base, other, BETTER_NEITHER, 0)
                           : difference_between(&baseline->figure, &own->figure, noise);
    if (baseline && own && own->failed)
        entry.difference.verdict = VERDICT_FAILED;
    return entry;
}

static void add_line(struct comparison *comparison, const struct sighting *alike, size_t count)
{
    struct constant first = alike[0].figure;
    for (size_t i = 1; i < count; i++)
        if (!alike[i].failed)
            constant_learn(&first, &alike[i].figure);
    struct entry *entries =
        pool_allocate(&comparison->pool, comparison->runs.count, sizeof *entries);
    const struct sighting *baseline = alike[0].run == 0 ? alike : NULL;
    for (size_t run = 0, next = 0; run < comparison->runs.count; run++)
        entries[run] =
            entry_for(baseline, next < count && alike[next].run == run ? &alike[next++] : NULL,
                      noise_between_runs(&first));
    comparison->lines = grow(comparison->lines, comparison->line_count, sizeof *comparison->lines);
    comparison->lines[comparison->line_count++] =
        (struct line_up){first.experiment, first.name,    first.unit, first.description,
                         entries,          first.subject, first.kind, first.headline};
}

/* An experiment's file given for one run narrows the whole comparison to that experiment. */
static bool all_cover(struct runs runs, const char *experiment)
{
    for (size_t i = 0; i < runs.count; i++)
        if (!run_covers(&runs.items[i], experiment))
            return false;
    return true;
}

static void line_up(struct comparison *comparison, struct sightings sightings)
{
    if (sightings.count > 1)
        qsort(sightings.items, sightings.count, sizeof *sightings.items, compare_sightings);
    for (size_t first = 0, end = 0; first < sightings.count; first = end) {
        while (end < sightings.count &&
               compare_figures(&sightings.items[first], &sightings.items[end]) == 0)
            end++;
        if (all_cover(comparison->runs, sightings.items[first].figure.experiment))
            add_line(comparison, &sightings.items[first], end - first);
    }
    free(sightings.items);
}

struct comparison compare_constants(struct runs runs)
{
    struct comparison comparison = {runs};
    struct sightings sightings = {0};
    for (size_t run = 0; run < runs.count; run++) {
        struct constants constants = run_figures(&runs.items[run]);
        for (size_t i = 0; i < constants.count; i++)
            add_sighting(&sightings, (struct sighting){constants.items[i], run});
        constants_free(&constants);
    }
    line_up(&comparison, sightings);
    return comparison;
}

static void sight_points(struct comparison *comparison, size_t run, const struct points *points,
                         struct sightings *sightings)
{
    const struct table *table = &points->table;
    struct dictionary dictionary = dictionary_of(&comparison->runs.items[run], points->experiment);
    for (size_t row = 0; row < table_rows(table); row++) {
        const unsigned status =
            term_index(status_names, STATUS_COUNT, table_text(table, row, "status"));
        if (status == STATUS_SKIPPED)
            continue;
        const bool by_host = text_equal(table_text(table, row, "timer"), side_names[SIDE_HOST]);
        const struct constant figure = {
            .experiment = points->experiment,
            .bottleneck = "",
            .name = pool_adopt(&comparison->pool, dictionary_point_name(&dictionary, table, row)),
            .unit = dictionary.unit,
            .description = dictionary.description,
            .estimate = {table_number(table, row, dictionary.result),
                         table_number(table, row, dictionary.low),
                         table_number(table, row, dictionary.high)},
            .headline = "",
            .better = dictionary.better,
            /* One rate or time of the card, which is as steady as a ceiling. */
            .kind = row_subject(table, row) == SUBJECT_CARD ? KIND_CEILING : KIND_FIT,
            .subject = row_subject(table, row),
            .side = by_host ? SIDE_HOST : SIDE_DEVICE,
            .doubts = row_doubts(table, row),
            .spread_pct = 100 * noise_of_timer(table, row),
        };
        add_sighting(sightings, (struct sighting){figure, run, status == STATUS_FAILED});
    }
    dictionary_free(&dictionary);
}

struct comparison compare_points(struct runs runs)
{
    struct comparison comparison = {runs};
    struct sightings sightings = {0};
    for (size_t run = 0; run < runs.count; run++)
        for (size_t i = 0; i < runs.items[run].points_count; i++)
            sight_points(&comparison, run, &runs.items[run].points[i], &sightings);
    line_up(&comparison, sightings);
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    free(comparison->lines);
    pool_free(&comparison->pool);
    *comparison = (struct comparison){0};
}

doubt_set line_doubts(const struct line_up *line, size_t run)
{
    return line->entries[0].doubts | line->entries[run].doubts;
}

enum part line_part(const struct line_up *line)
{
    return line->subject == SUBJECT_HOST ? PART_HOST : PART_CARD_AND_LINK;
}

void comparison_narrow(struct comparison *comparison, const struct selection *selection)
{
    size_t kept = 0;
    for (size_t i = 0; i < comparison->line_count; i++)
        if (selection_takes(selection,
                            WORDS(comparison->lines[i].experiment, comparison->lines[i].name)))
            comparison->lines[kept++] = comparison->lines[i];
    comparison->line_count = kept;
}

size_t comparison_count(const struct comparison *comparison, size_t run, enum part part,
                        enum verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct entry *entry = &comparison->lines[i].entries[run];
        count += line_part(&comparison->lines[i]) == part && entry->compared &&
                 entry->difference.verdict == verdict;
    }
    return count;
}

/* A run from before a key was recorded says nothing about it. */
static bool runs_differ_in(struct runs runs, const char *key)
{
    const char *first = NULL;
    for (size_t i = 0; i < runs.count; i++) {
        if (!run_has_metadata(&runs.items[i], key))
            continue;
        const char *value = run_metadata(&runs.items[i], key);
        if (first && !text_equal(first, value))
            return true;
        first = value;
    }
    return false;
}

struct words setup_differences(struct runs runs)
{
    static const char *const keys[] = {
        "gpu_name",
        "compute_capability",
        "sm_count",
        "sm_mhz",
        "memory_mhz",
        "memory_bus_bits",
        "memory_bytes",
        "l2_bytes",
        "peak_dram_gb_per_s",
        "power_limit_w",
        "ecc",
        "mig",
        "mps",
        "driver_version",
        "driver_cuda_version",
        "toolkit_version",
        "pcie_generation",
        "pcie_width",
        "cpu_name",
        "cpu_cores",
        "numa_node",
        "other_processes",
        "host_load_pct",
        "environment",
        "environment_ignored",
        "build_flags",
        "source",
        "kernel_code",
        "version",
        "commit",
        "mode",
        "options",
    };
    struct words differing = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (runs_differ_in(runs, keys[i]))
            words_add(&differing, keys[i]);
    return differing;
}

const struct difference *line_first_of_case(const struct line_up *line, size_t runs)
{
    for (size_t run = 1; run < runs; run++)
        if (difference_is_of_case(line->entries[run].difference))
            return &line->entries[run].difference;
    return NULL;
}
