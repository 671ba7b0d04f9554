#include "harness/core/store/caveats.h"

#include "harness/core/base/units.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 4 };

/* The rows that have this doubt or, if that is empty, this status. */
struct selection {
    doubt_set doubt;
    enum status status;
};

struct tally {
    size_t count;
    /* Such as "stride (2), tail (1)". */
    char *where;
    const char *first_note;
};

static bool selects(struct selection selection, const struct table *table, size_t row)
{
    return selection.doubt
               ? row_doubts(table, row) & selection.doubt
               : text_equal(table_text(table, row, "status"), status_names[selection.status]);
}

static struct tally tally_points(const struct run *run, struct selection selection)
{
    struct tally tally = {0};
    size_t experiments = 0;
    for (size_t i = 0; i < run->points_count; i++) {
        const struct table *table = &run->points[i].table;
        const size_t before = tally.count;
        for (size_t row = 0; row < table_rows(table); row++)
            if (selects(selection, table, row) && tally.count++ == 0)
                tally.first_note = table_text(table, row, "note");
        if (tally.count > before && experiments++ < MOST_NAMED)
            text_append(&tally.where, ", ", "%s (%zu)", run->points[i].experiment,
                        tally.count - before);
    }
    text_end_list(&tally.where, experiments, MOST_NAMED);
    return tally;
}

static struct tally tally_constants(const struct run *run, enum doubt doubt)
{
    struct tally tally = {0};
    struct constants constants = run_constants(run);
    for (size_t i = 0; i < constants.count; i++)
        if ((constants.items[i].doubts & DOUBT(doubt)) && tally.count++ < MOST_NAMED)
            text_append(&tally.where, ", ", "%s", constants.items[i].name);
    constants_free(&constants);
    text_end_list(&tally.where, tally.count, MOST_NAMED);
    return tally;
}

static char *describe_doubt(const struct run *run, enum doubt doubt)
{
    const struct tally points = tally_points(run, (struct selection){.doubt = DOUBT(doubt)});
    const struct tally constants = tally_constants(run, doubt);
    char *text = text_format("%s: %s.", doubt_words[doubt].name, doubt_words[doubt].cause);
    if (points.count > 0)
        text_append(&text, " ", "It touches %zu point%s, in %s.", points.count,
                    points.count == 1 ? "" : "s", points.where);
    if (doubt == DOUBT_COUNTER_MISMATCH && points.count > 0 && *points.first_note)
        text_append(&text, " ", "The first: %s.", points.first_note);
    if (constants.count > 0)
        text_append(&text, " ", "Do not rely on %s.", constants.where);
    text_append(&text, " ", "%s.", doubt_words[doubt].remedy);
    free(points.where);
    free(constants.where);
    return text;
}

static char *describe_status(const struct run *run, enum status status)
{
    const struct tally tally = tally_points(run, (struct selection){.status = status});
    if (tally.count == 0)
        return NULL;
    char *text = text_format("%zu point%s %s: %s.", tally.count, tally.count == 1 ? "" : "s",
                             status_names[status], tally.where);
    if (*tally.first_note)
        text_append(&text, " ", "The first: %s.", tally.first_note);
    free(tally.where);
    return text;
}

static char *describe_absent_files(const struct run *run)
{
    char *absent = NULL;
    for (size_t row = 0; !run->without_points && row < table_rows(&run->experiments); row++) {
        const char *experiment = table_text(&run->experiments, row, "experiment");
        if (run_covers(run, experiment) && !run_points(run, experiment))
            text_append(&absent, ", ", "%s.csv", experiment);
    }
    char *text = absent ? text_format("Files are missing from its folder: %s.", absent) : NULL;
    free(absent);
    return text;
}

doubt_set run_doubts(const struct run *run)
{
    doubt_set doubts = 0;
    struct constants constants = run_constants(run);
    for (size_t i = 0; i < constants.count; i++)
        doubts |= constants.items[i].doubts;
    constants_free(&constants);
    for (const struct points *points = run->points; points < run->points + run->points_count;
         points++)
        for (size_t row = 0; row < table_rows(&points->table); row++)
            doubts |= row_doubts(&points->table, row);
    /* run.csv speaks for the points that were not read. */
    return run->only ? doubts : doubts | doubts_parse(run_metadata(run, "doubts"));
}

size_t run_failed_points(const struct run *run, const char **first_note)
{
    const struct tally tally = tally_points(run, (struct selection){.status = STATUS_FAILED});
    if (first_note && tally.count > 0)
        *first_note = tally.first_note;
    free(tally.where);
    const double recorded = parse_number(run_metadata(run, "failed_points"));
    return recorded > (double)tally.count ? (size_t)fmin(recorded, UINT32_MAX) : tally.count;
}

char *run_describe_unrecorded(const struct run *run, const char *name)
{
    const char *facts = run_metadata(run, "not_recorded");
    return *facts ? text_format("%s does not record %s.", name, facts) : NULL;
}

char *run_describe_mma_only(const struct run *run, const char *name)
{
    struct constants constants = run_constants(run);
    bool any = false;
    for (size_t i = 0; i < constants.count; i++)
        any = any || constant_is_mma_only(&constants.items[i]);
    constants_free(&constants);
    return any ? text_format("The tensor rates of %s are those of mma.sync. The card has a faster "
                             "instruction, which libraries use, so they are not its ceilings.",
                             name)
               : NULL;
}

bool run_met_power_limit(const struct run *run, const char *experiment)
{
    char *key = text_format("throttled_%s", experiment);
    const bool met = strstr(run_metadata(run, key), throttle_names[THROTTLE_POWER_LIMIT]);
    free(key);
    return met;
}

static bool metadata_is(const struct run *run, const char *key, const char *value)
{
    return text_equal(run_metadata(run, key), value);
}

static void add(struct words *sentences, struct pool *pool, char *text)
{
    if (text)
        words_add(sentences, pool_adopt(pool, text));
}

static void add_remarks(struct words *remarks, struct pool *pool, const struct run *run)
{
    if (*run_metadata(run, "mode") && !metadata_is(run, "mode", mode_names[MODE_FULL]) &&
        !run_is_own(run))
        add(remarks, pool,
            text_format("Its mode is %s, not full: points and constants may be missing.",
                        run_metadata(run, "mode")));
    if (parse_number(run_metadata(run, "repeats")) > 1)
        add(remarks, pool,
            text_format("Its values are medians of %s runs, and its intervals cover the "
                        "differences between them.",
                        run_metadata(run, "repeats")));
    if (metadata_is(run, "mig", "true"))
        words_add(remarks, "This is a MIG slice, not a whole card.");
    add(remarks, pool, describe_status(run, STATUS_SKIPPED));
    if (*run_metadata(run, "constants_missing") && !run->only)
        add(remarks, pool,
            text_format("Its points did not yield these constants: %s.",
                        run_metadata(run, "constants_missing")));
    if (*run_metadata(run, "counters") && !metadata_is(run, "counters", "on") &&
        !(run_is_own(run) && strncmp(run_metadata(run, "counters"), "off", 3) == 0))
        add(remarks, pool,
            text_format("No counters back the times: %s.", run_metadata(run, "counters")));
    add(remarks, pool, run_describe_unrecorded(run, "It"));
    add(remarks, pool, run_describe_mma_only(run, "this run"));
    if (*run_metadata(run, "environment_ignored"))
        add(remarks, pool,
            text_format("These variables would have changed the results, and were ignored: %s.",
                        run_metadata(run, "environment_ignored")));
}

struct caveats caveats_of(const struct run *run)
{
    struct caveats caveats = {0};
    if (!metadata_is(run, "complete", "true"))
        words_add(&caveats.doubts, "The run is incomplete: it was stopped before its end.");
    add(&caveats.doubts, &caveats.pool, describe_absent_files(run));
    add(&caveats.doubts, &caveats.pool, describe_status(run, STATUS_FAILED));
    const doubt_set doubts = run_doubts(run);
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (doubts & DOUBT(doubt))
            add(&caveats.doubts, &caveats.pool, describe_doubt(run, doubt));
    add_remarks(&caveats.remarks, &caveats.pool, run);
    return caveats;
}

void caveats_free(struct caveats *caveats)
{
    words_free(&caveats->doubts);
    words_free(&caveats->remarks);
    pool_free(&caveats->pool);
}

bool run_is_doubted(const struct run *run, const struct table *points)
{
    struct caveats caveats = caveats_of(run);
    const size_t doubts = caveats.doubts.count;
    caveats_free(&caveats);
    bool is_apart = points && doubts == 1 && run_doubts(run) == DOUBT(DOUBT_BUSY_LINK);
    for (size_t row = 0; is_apart && row < table_rows(points); row++)
        is_apart = row_subject(points, row) == SUBJECT_CARD;
    return doubts > 0 && !is_apart;
}
