#include "harness/analysis/pages/setup.h"

#include "harness/analysis/compare/comparison.h"
#include "harness/analysis/pages/html.h"
#include "harness/analysis/pages/prose.h"
#include "harness/analysis/summary/summary.h"
#include "harness/core/base/units.h"
#include "harness/core/store/caveats.h"

#include <stdlib.h>

/* One sentence for all the runs that have this value in run.csv. */
static void print_remark(FILE *page, struct runs runs, const char *key, const char *value,
                         const char *remark)
{
    struct words names = {0};
    for (size_t i = 0; i < runs.count; i++)
        if (text_equal(run_metadata(&runs.items[i], key), value))
            words_add(&names, runs.items[i].name);
    char *list = prose_list(names, names.count);
    if (names.count > 0)
        HTML(page, "<p class=remark>@: @.</p>\n", list, remark);
    free(list);
    words_free(&names);
}

void setup_print_doubts(FILE *page, struct runs runs)
{
    struct pool pool = {0};
    struct words doubts = {0};
    for (size_t i = 0; i < runs.count; i++) {
        struct caveats caveats = caveats_of(&runs.items[i]);
        for (size_t j = 0; j < caveats.doubts.count; j++)
            words_add(&doubts,
                      pool_adopt(&pool, text_format(
                                            "%s%s%s", runs.count > 1 ? runs.items[i].name : "",
                                            runs.count > 1 ? " – " : "", caveats.doubts.items[j])));
        caveats_free(&caveats);
    }
    fputs("<div id=doubts>", page);
    html_doubts(page, doubts);
    for (enum mode mode = MODE_QUICK; mode < MODE_COUNT && !run_is_own(runs.items); mode++)
        print_remark(
            page, runs, "mode", mode_names[mode],
            pool_adopt(
                &pool,
                text_format("the mode is %s, not full, so points and constants may be missing",
                            mode_names[mode])));
    print_remark(page, runs, "mig", "true", "a MIG slice, not a whole card");
    fputs("</div>\n", page);
    words_free(&doubts);
    pool_free(&pool);
}

/* Keys of run.csv that have a unit, or that do not read well as they are. */
static const struct key_words {
    const char *key, *label, *unit;
} key_words[] = {
    {"gpu_name", "card"},
    {"sm_count", "SMs"},
    {"sm_mhz", "SM clock", "MHz"},
    {"memory_mhz", "memory clock", "MHz"},
    {"memory_bus_bits", "memory bus", "bits"},
    {"memory_bytes", "memory", "bytes"},
    {"l2_bytes", "L2", "bytes"},
    {"peak_dram_gb_per_s", "DRAM's peak", "GB/s"},
    {"power_limit_w", "power limit", "W"},
    {"ecc", "ECC"},
    {"mig", "MIG"},
    {"mps", "MPS"},
    {"driver_cuda_version", "the driver's CUDA"},
    {"pcie_generation", "PCIe generation"},
    {"pcie_width", "PCIe width", "lanes"},
    {"cpu_name", "CPU"},
    {"cpu_cores", "CPU cores"},
    {"numa_node", "NUMA node"},
    {"host_load_pct", "other load on the host", "%"},
    {"version", "warpgauge's version"},
    {"commit", "warpgauge's commit"},
};

static void print_difference(FILE *page, struct runs runs, const char *key)
{
    char *plain = prose_name(key);
    struct key_words words = {key, plain};
    for (size_t i = 0; i < COUNT_OF(key_words); i++)
        if (text_equal(key_words[i].key, key))
            words = key_words[i];
    HTML(page, "<tr><td>@", words.label);
    for (size_t run = 0; run < runs.count; run++) {
        const char *text = run_metadata(&runs.items[run], key);
        const struct short_text measure =
            as_prose(words.unit ? parse_number(text) : NO_VALUE, words.unit ? words.unit : "");
        HTML(page, "<td>@", *measure.text ? measure.text : *text ? text : "–");
    }
    fputc('\n', page);
    free(plain);
}

static void print_differences(FILE *page, struct runs runs)
{
    struct words keys = setup_differences(runs), headings = {0};
    if (keys.count == 0)
        return;
    words_add(&headings, "Set-up that differs");
    for (size_t run = 0; run < runs.count; run++)
        words_add(&headings, runs.items[run].name);
    html_open_table(page, HTML_WORDS, headings);
    for (size_t i = 0; i < keys.count; i++)
        print_difference(page, runs, keys.items[i]);
    html_close_table(page);
    words_free(&headings);
    words_free(&keys);
}

void setup_print(FILE *page, struct runs runs)
{
    html_open_section(page, "setup", runs.count > 1 ? "The runs" : "The run");
    for (size_t i = 0; i < runs.count; i++) {
        const struct run *run = &runs.items[i];
        char *card = run_card_line(run), *date = prose_date(run_metadata(run, "started"));

        HTML(page, "<p><b>@</b>: @.", run->name, card);
        HTML(page, *date ? " Measured on @.</p>\n" : "</p>\n", date);
        struct caveats caveats = caveats_of(run);
        for (size_t j = 0; j < caveats.remarks.count; j++)
            HTML(page, "<p class=remark>@</p>\n", caveats.remarks.items[j]);
        caveats_free(&caveats);
        free(card);
        free(date);
    }
    print_differences(page, runs);
    html_close_section(page);
}
