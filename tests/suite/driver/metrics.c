/* CUPTI's host library knows every chip's metrics, so this needs no GPU. */

#include "bench/common/counters.h"
#include "bench/experiments.h"
#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/core/cupti/profiler.h"

#include <criterion/criterion.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_CUPTI
#include "harness/core/cupti/metric_set.h"
#include "harness/core/model/kernel_counters.h"

static struct cupti cupti;

static void load_cupti(void)
{
    if (CUDART_VERSION >= 13020 && !getenv("WARPGAUGE_CUPTI_DIR") && !path_exists("/dev/nvidiactl"))
        cr_skip_test("needs a GPU: without a driver, the CUPTI of CUDA 13.2 overflows its stack");
    struct error error;
    if (!cupti_load(&cupti, &error))
        cr_skip_test("needs CUPTI: %s", error.message);
}

static void add_metric(struct words *metrics, const char *metric)
{
    if (metric && !words_have(*metrics, metric))
        words_add(metrics, metric);
}

static void expect_kernel_counters(struct metric_set *asked)
{
#define METRIC(name, column, unit, metric, description) metric,
    const char *metrics[] = {KERNEL_COUNTERS(METRIC)};
    for (enum kernel_counter counter = 0; counter < KERNEL_COUNTER_COUNT; counter++)
        if (kernel_counter_newer_metric(counter) && !metric_set_has(asked, metrics[counter]))
            metrics[counter] = kernel_counter_newer_metric(counter);
    struct metric_set set = {
        .cupti = cupti, .chip = asked->chip, .names = metrics, .count = COUNT_OF(metrics)};
    struct error error;
    cr_assert(metric_set_open(&set, &error) && metric_set_configure(&set, &error),
              "diagnose on %s: %s", set.chip, error.message);
    cr_expect_leq(metric_set_passes(&set), 7, "each pass costs a launch of the user's kernel");
    metric_set_close(&set);
}

/* Each name alone, as a run asks; and then each experiment's together, as a run collects them. */
static void expect_known_to(const char *chip)
{
    load_cupti();
    struct error error;
    struct metric_set asked = {.cupti = cupti, .chip = chip};
    cr_assert(metric_set_open(&asked, &error), "%s: %s", chip, error.message);
    cr_expect(!metric_set_has(&asked, "smsp__made_up.sum"));
    expect_kernel_counters(&asked);
    const struct suite suite = all_experiments();
    for (size_t i = 0; i < suite.count; i++) {
        const struct experiment *experiment = suite.experiments[i];
        struct words metrics = {0};
        for (unsigned j = 0; j < counter_count(experiment); j++) {
            add_metric(&metrics, experiment->counters[j]->metric);
            add_metric(&metrics, experiment->counters[j]->per_metric);
        }
        for (size_t j = 0; j < metrics.count; j++)
            cr_expect(metric_set_has(&asked, metrics.items[j]), "%s lacks %s, of %s", chip,
                      metrics.items[j], experiment->name);
        struct metric_set together = {
            .cupti = cupti, .chip = chip, .names = metrics.items, .count = metrics.count};
        cr_expect(metrics.count == 0 || (metric_set_open(&together, &error) &&
                                         metric_set_configure(&together, &error)),
                  "%s on %s: %s", experiment->name, chip, error.message);
        metric_set_close(&together);
        words_free(&metrics);
    }
    metric_set_close(&asked);
}

Test(metrics, exist_on_turing)
{
    expect_known_to("TU104");
}

Test(metrics, exist_on_ampere)
{
    expect_known_to("GA100");
    expect_known_to("GA102");
}

Test(metrics, exist_on_ada)
{
    expect_known_to("AD102");
}

Test(metrics, exist_on_hopper)
{
    expect_known_to("GH100");
}

Test(metrics, exist_on_blackwell)
{
    if (CUDART_VERSION < 12080)
        cr_skip_test("this toolkit is older than Blackwell");
    expect_known_to("GB100");
    expect_known_to("GB202");
}

Test(metrics, a_made_up_name_fails_its_set_and_a_made_up_chip_is_refused)
{
    load_cupti();
    struct error error;
    const char *const names[] = {counter_dram_bytes.metric, "dram__made_up.sum"};
    struct metric_set set = {
        .cupti = cupti, .chip = "GH100", .names = names, .count = COUNT_OF(names)};
    cr_expect(!metric_set_open(&set, &error));
    metric_set_close(&set);
    set.chip = "ZZ900";
    cr_expect(!metric_set_open(&set, &error));
    cr_expect(strstr(error.message, "a toolkit that knows it"), "%s", error.message);
    metric_set_close(&set);
}

Test(metrics, a_missing_cupti_is_told_with_its_remedy)
{
    setenv("WARPGAUGE_CUPTI_DIR", "/nonexistent", 1);
    struct error error;
    cr_assert(!cupti_load(&cupti, &error));
    cr_expect(strstr(error.message, "was not found; set WARPGAUGE_CUPTI_DIR"), "%s", error.message);
}

#else

Test(metrics, a_build_without_cupti_says_how_to_get_it)
{
    struct error error;
    cr_assert(!profiler_open(NULL, 0, &error));
    cr_expect(strstr(error.message, "rebuild with CUDA 12.6 or later"), "%s", error.message);
}

#endif
