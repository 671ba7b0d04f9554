#include "harness/analysis/paper/citation.h"

#include "harness/core/base/latex.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/core/store/caveats.h"

#include <stdlib.h>

/* Such as warpgauge-1-2-0. The caller frees it. */
static char *citation_key(const struct run *run)
{
    char *name = text_format("warpgauge %s", run_metadata(run, "version")), *key = text_slug(name);
    free(name);
    return key;
}

/* The text after the opening, if there is one. */
static void print_fact(FILE *stream, const char *opening, const char *text, const char *closing)
{
    if (!*text)
        return;
    char *flat = text_copy(text);
    text_flatten(flat);
    fputs(opening, stream);
    latex_print_text(flat, stream);
    fputs(closing, stream);
    free(flat);
}

/* The first characters of the time at which the run began. */
static struct short_text started(const struct run *run, int length)
{
    struct short_text start;
    snprintf(start.text, sizeof start.text, "%.*s", length, run_metadata(run, "started"));
    return start;
}

void citation_print_bibtex(struct runs runs, FILE *stream)
{
    struct words versions = {0};
    for (const struct run *run = runs.items; run < runs.items + runs.count; run++) {
        if (words_have(versions, run_metadata(run, "version")))
            continue;
        words_add(&versions, run_metadata(run, "version"));
        char *key = citation_key(run);
        fprintf(stream,
                "@misc{%s,\n  author = {{The warpgauge authors}},\n"
                "  title = {{warpgauge}: {CUDA} microbenchmarks},\n  howpublished = {Software},\n",
                key);
        print_fact(stream, "  note = {Version ", run_metadata(run, "version"), "},\n");
        print_fact(stream, "  year = {", started(run, 4).text, "},\n");
        fputs("}\n", stream);
        free(key);
    }
    words_free(&versions);
}

struct tally {
    size_t points[STATUS_COUNT], cold, of_energy;
    double fewest_samples, most_samples, least_checked_pct;
    char *timers;
};

static struct tally tally_of(const struct run *run)
{
    static const char *const timers[][2] = {{"clock64", "the SM's cycle counter"},
                                            {"events", "CUDA events"},
                                            {"host", "the host's clock"}};
    struct tally tally = {
        .fewest_samples = NO_VALUE, .most_samples = NO_VALUE, .least_checked_pct = 100};
    bool used[COUNT_OF(timers)] = {0};
    for (size_t i = 0; i < run->points_count; i++) {
        const struct table *table = &run->points[i].table;
        for (size_t row = 0; row < table_rows(table); row++) {
            const unsigned status =
                term_index(status_names, STATUS_COUNT, table_text(table, row, "status"));
            tally.points[status]++;
            if (status != STATUS_OK)
                continue;
            tally.of_energy += table_number(table, row, "energy_pj") > 0;
            tally.cold += table_number(table, row, "cold_l2") > 0;
            tally.least_checked_pct =
                fmin(tally.least_checked_pct, table_number(table, row, "checked_pct"));
            tally.fewest_samples = fmin(tally.fewest_samples, table_number(table, row, "samples"));
            tally.most_samples = fmax(tally.most_samples, table_number(table, row, "samples"));
            for (size_t j = 0; j < COUNT_OF(timers); j++)
                used[j] = used[j] || text_equal(table_text(table, row, "timer"), timers[j][0]);
        }
    }
    for (size_t j = 0; j < COUNT_OF(timers); j++)
        if (used[j])
            text_append(&tally.timers, j == 1 && used[2] ? ", " : " or ", "%s", timers[j][1]);
    return tally;
}

static void print_sampling(const struct run *run, const struct tally *tally, FILE *stream)
{
    print_fact(stream,
               run_doubts(run) & DOUBT(DOUBT_UNVERIFIED) ? "Each point was timed with "
               : run_is_own(run) ? "Each point's output was verified. It was timed with "
                                 : "Each point's output was verified, and then it was timed with ",
               tally->timers ? tally->timers : "", ".\n");
    if (tally->least_checked_pct < 100)
        fprintf(stream,
                "Some outputs were checked on a sample of their elements, of %s\\%% or more.\n",
                as_rounded(tally->least_checked_pct).text);
    if (tally->cold > 0)
        fprintf(stream, "The L2 cache was overwritten before each sample%s.\n",
                tally->cold < tally->points[STATUS_OK] ? " of some points" : "");
    if (!isnan(tally->most_samples)) {
        fprintf(stream, "A point's result is the median of %.0f", tally->fewest_samples);
        if (tally->most_samples > tally->fewest_samples)
            fprintf(stream, " to %.0f", tally->most_samples);
        fputs(" samples", stream);
        print_fact(stream, ", taken until its 95\\% confidence interval was within ",
                   run_metadata(run, "precision_pct"), "\\% of it or its time was spent");
        fputs(".\n", stream);
    }
    const double repeats = parse_number(run_metadata(run, "repeats"));
    if (repeats > 1)
        fprintf(stream,
                "We repeated the run in %.0f fresh processes and report the median between them; "
                "an interval is %s, and no narrower than that of a typical run.\n",
                repeats,
                repeats < (double)samples_to_bound(0.5)
                    ? "their range"
                    : "the 95\\% confidence interval of that median");
    else
        fputs("Intervals cover the noise within this one run, not that between runs.\n", stream);
}

static void print_paragraph_of(const struct run *run, FILE *stream)
{
    struct tally tally = tally_of(run);
    char *key = citation_key(run);
    print_fact(stream, "We measured the ", run_metadata(run, "gpu_name"), "");
    if (text_equal(run_metadata(run, "mig"), "true"))
        fputs(" (a MIG slice)", stream);
    print_fact(stream, " on ", started(run, (int)strlen("2000-01-01")).text, "");
    fputs(" with warpgauge", stream);
    print_fact(stream, " ", run_metadata(run, "version"), "");
    fprintf(stream, "~\\cite{%s}, at %zu point%s of %zu experiment%s", key, tally.points[STATUS_OK],
            tally.points[STATUS_OK] == 1 ? "" : "s", run->points_count,
            run->points_count == 1 ? "" : "s");
    for (enum status status = STATUS_SKIPPED; status < STATUS_COUNT; status++)
        if (tally.points[status] > 0)
            fprintf(stream, "; %zu more %s", tally.points[status],
                    status == STATUS_FAILED     ? "failed"
                    : tally.points[status] == 1 ? "was skipped"
                                                : "were skipped");
    fputs(".\n", stream);
    print_sampling(run, &tally, stream);
    if (tally.of_energy > 0)
        fputs("A point of energy is instead one figure: the board's power under a steady load, "
              "as NVML gives it, less its idle power, over the rate of the work.\n",
              stream);
    if (text_equal(run_metadata(run, "counters"), "on"))
        fputs(
            "Hardware counters were read for chosen points, in a separate pass after all timing.\n",
            stream);
    print_fact(stream, "At times the card held its clock down (", run_metadata(run, "throttled"),
               ").\n");
    if (!text_equal(run_metadata(run, "complete"), "true"))
        fputs("The run was stopped before its end.\n", stream);
    const doubt_set doubts = run_doubts(run);
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (doubts & DOUBT(doubt))
            print_fact(stream, "Some results are in doubt. ", doubt_words[doubt].cause, ".\n");
    free(key);
    free(tally.timers);
}

void citation_print_method(struct runs runs, FILE *stream)
{
    for (size_t i = 0; i < runs.count; i++) {
        fputs(i > 0 ? "\n" : "", stream);
        print_paragraph_of(&runs.items[i], stream);
    }
}

static const struct fact {
    const char *key, *label, *unit;
} facts[] = {{"gpu_name", "Card"},
             {"compute_capability", "Compute capability"},
             {"sm_count", "SMs"},
             {"sm_mhz", "SM clock, stated", "MHz"},
             {"measured_sm_mhz", "SM clock, measured", "MHz"},
             {"memory_mhz", "Memory clock", "MHz"},
             {"memory_bytes", "Memory", "bytes"},
             {"peak_dram_gb_per_s", "Peak of DRAM", "GB/s"},
             {"l2_bytes", "L2", "bytes"},
             {"ecc", "ECC"},
             {"power_limit_w", "Power limit", "W"},
             {"pcie_generation", "PCIe generation"},
             {"pcie_width", "PCIe lanes"},
             {"cpu_name", "CPU"},
             {"cpu_cores", "CPU cores used"},
             {"driver_version", "Driver"},
             {"toolkit_version", "CUDA Toolkit"},
             {"version", "warpgauge"},
             {"commit", "Its commit"},
             {"options", "Its options"}};

static void add_fact(struct text_table *table, const struct fact *fact, const char *text)
{
    if (fact->unit && !isnan(parse_number(text)))
        TEXT_TABLE_ADD(table, as_measure(parse_number(text), fact->unit).text);
    else
        TEXT_TABLE_ADD(table, !*text                      ? "–"
                              : text_equal(text, "true")  ? "on"
                              : text_equal(text, "false") ? "off"
                                                          : text);
}

void citation_print_setup(struct runs runs, FILE *stream)
{
    char *alignment = text_copy("l");
    for (size_t run = 0; run < runs.count; run++)
        text_append(&alignment, "", "p");
    struct text_table table = {alignment};
    for (const struct fact *fact = facts; fact < facts + COUNT_OF(facts); fact++) {
        bool is_recorded = false;
        for (size_t run = 0; run < runs.count; run++)
            is_recorded = is_recorded || *run_metadata(&runs.items[run], fact->key);
        if (!is_recorded)
            continue;
        TEXT_TABLE_ADD(&table, fact->label);
        for (size_t run = 0; run < runs.count; run++)
            add_fact(&table, fact, run_metadata(&runs.items[run], fact->key));
    }
    latex_print_table(&table, stream);
    free(alignment);
}
