#pragma once

/* How an experiment describes itself. Every list ends at its first empty entry. */

#include "harness/core/base/named_fields.h"
#include "harness/core/base/units.h"
#include "harness/core/model/terms.h"

enum {
    MAX_VARIANTS = 24,
    MAX_AXES = 4,
    MAX_CHOICES = 48,
    MAX_SWEEPS = 12,
    MAX_DETAILS = 12,
    MAX_COUNTERS = 6,
    MAX_CONSTANTS = 24,
};

/* Sets of variants, or of axes. */
#define ONLY(index) (1U << (index))
#define ALL_VARIANTS (~0U)

/* The variant's index and the keys follow the order of the descriptor. A key that does not apply is
 * NAN. */
struct point {
    unsigned variant;
    double keys[MAX_AXES];
};

struct NAMED_FIELDS variant {
    const char *name, *description;
    unsigned without_axes;
};

struct NAMED_FIELDS axis {
    const char *name;
    enum unit unit;
    const char *description;
    /* What --set may ask for: min to max, in multiples of `step` unless that is 0; */
    double min, max, step;
    /* or only these, written as for --set; */
    const char *allowed;
    /* or, for UNIT_TEXT, these words. The key is then the word's index. */
    const char *choices[MAX_CHOICES];
};

/* Every combination of the values, written as for --set, for each variant of a set. */
struct NAMED_FIELDS sweep {
    unsigned variants;
    const char *values[MAX_AXES];
};

struct NAMED_FIELDS column {
    const char *name;
    enum unit unit;
    const char *description;
};

/* A CUPTI metric, or the ratio of two. */
struct NAMED_FIELDS counter {
    struct column column;
    const char *metric, *per_metric;
};

/* A row of summary.csv. Those with a headline also make the short summary. */
struct NAMED_FIELDS constant_spec {
    const char *name;
    enum unit unit;
    enum better better;
    enum kind kind;
    const char *description;
    const char *headline;
    enum side side;
    /* The harness works it out from the points that the constant rests on. Set SUBJECT_HOST where
     * the host is the limit though the points do not show it. */
    enum subject subject;
    /* How far sound runs of one card model differ in it, if that is more than the usual allowance
     * for its subject. */
    double spread_pct;
    /* For a ratio, what to call its control's unit where the result's name for it is too general.
     */
    enum unit control_unit;
};

struct trial;
struct results;

struct NAMED_FIELDS experiment {
    const char *name;
    enum bottleneck bottleneck;
    const char *question, *how_to_read;
    struct variant variants[MAX_VARIANTS];
    struct axis axes[MAX_AXES];

    /* `full` has the default points. `quick` has those of --quick, which are also the fewest that a
     * fit accepts. `counted` has those that get counters, at some 30 ms each. The last two are
     * subsets of the first. */
    struct sweep full[MAX_SWEEPS], quick[MAX_SWEEPS], counted[MAX_SWEEPS];

    /* Higher is better for a rate, and lower for anything else. A result in UNIT_PJ is energy above
     * idle, and needs the details that trial/energy.h names. */
    struct column result;
    struct column details[MAX_DETAILS];
    const struct counter *counters[MAX_COUNTERS];
    struct constant_spec constants[MAX_CONSTANTS];

    /* Optional: whether this experiment uses the constants of another, which then runs first. */
    bool (*runs_after)(const char *experiment);
    /* Optional: leaves out combinations that mean nothing on any card. */
    bool (*applies)(struct point point);
    /* Optional: the point that does the same work without the bottleneck. `slowdown` is measured
     * against it. */
    struct point (*control)(struct point point);
    void (*measure)(struct trial *trial, struct point point);
    /* Optional: the constants and the `model` column. */
    void (*fit)(struct results *results);

    /* Roughly how long the full sweep takes, for the progress bar. */
    double seconds;
    /* Even its quick sweep is slow, so --quick runs it only where experiments are named. */
    bool is_slow;
};

/* The experiments of a build. */
struct suite {
    const struct experiment *const *experiments;
    size_t count;
    /* The load of `check --soak`, which `run` does not offer. */
    const struct experiment *soak;
};

unsigned variant_count(const struct experiment *experiment);
unsigned axis_count(const struct experiment *experiment);
unsigned detail_count(const struct experiment *experiment);
unsigned counter_count(const struct experiment *experiment);

/* Empties the keys that the point's variant does not have. */
struct point point_normalised(const struct experiment *experiment, struct point point);
/* By variant, then key by key, with NAN first. For qsort and bsearch. */
int point_compare(const void *left, const void *right);
struct short_text key_text(const struct axis *axis, double key);
/* Such as "stride load element_bytes=4 stride=32". The caller frees it. */
char *point_text(const struct experiment *experiment, struct point point);
