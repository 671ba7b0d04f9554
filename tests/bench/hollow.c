#include "tests/bench/hollow.h"

#include "bench/experiments.h"
#include "harness/suite/runner/runner.h"
#include "harness/suite/trial/page_in.h"
#include "harness/suite/trial/trial_state.h"
#include "tests/support/scratch.h"
#include "tests/support/wrap.h"
#include "tests/support/written.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_EXPERIMENTS = 64 };

static const double CPU_WORK_US = 300;

static struct grants grants[MOST_EXPERIMENTS];

static struct grants *grants_of(const struct experiment *experiment)
{
    size_t index = 0;
    while (all_experiments().experiments[index] != experiment)
        index++;
    return &grants[index];
}

struct grants hollow_grants(const struct experiment *experiment)
{
    return *grants_of(experiment);
}

REAL_AND_WRAPPED(void, trial_reject, (struct trial * trial, const char *format, ...))
{
    if (fake.hollow)
        return;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-diagnostic-format-nonliteral): trial_reject checks its callers'. */
    real_trial_reject(trial, "%s", kept(text_vformat(format, arguments)));
    va_end(arguments);
}

REAL_AND_WRAPPED(void, page_in, (char *memory, size_t bytes))
{
    if (!fake.hollow)
        real_page_in(memory, bytes);
}

/* The run's limit holds, but all buffers share one region, whose pages are then met only once. */
REAL_AND_WRAPPED(void *, trial_pageable, (struct trial * trial, size_t bytes))
{
    const size_t region_bytes = 2 * GIB;
    static void *region;
    if (!region)
        region = mmap(NULL, region_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    void *own = real_trial_pageable(trial, bytes);
    return region != MAP_FAILED && bytes <= region_bytes ? region : own;
}

REAL_AND_WRAPPED(size_t, trial_dram_bytes,
                 (struct trial * trial, unsigned buffers, double times_l2))
{
    const size_t bytes = real_trial_dram_bytes(trial, buffers, times_l2);
    struct grants *granted = grants_of(trial->experiment);
    granted->dram_bytes = bytes > granted->dram_bytes ? bytes : granted->dram_bytes;
    return bytes;
}

/* The rounds that the experiment starts with take an eighth of its target on the default card. */
REAL_AND_WRAPPED(void, trial_calibrate,
                 (struct trial * trial, const struct launch *launch, uint32_t *rounds,
                  double target_us))
{
    if (!fake.hollow) {
        real_trial_calibrate(trial, launch, rounds, target_us);
        return;
    }
    fake.round_us = target_us / 8 / *rounds;
    fake.rounds = rounds;
    real_trial_calibrate(trial, launch, rounds, target_us);
    struct grants *granted = grants_of(trial->experiment);
    granted->rounds = *rounds > granted->rounds ? *rounds : granted->rounds;
    granted->calibrated_us = fmax(granted->calibrated_us, *rounds * fake.round_us * fake.slowness);
    fake.rounds = NULL;
}

static void pass_time(struct trial *trial, const void *context)
{
    (void)trial, (void)context;
    fake.now_us += CPU_WORK_US;
}

/* A point without device memory is the CPU's alone, and the same whatever the card. */
REAL_AND_WRAPPED(struct estimate, trial_measure,
                 (struct trial * trial, const struct measurement *measurement))
{
    const struct measurement on_cpu = {
        .timer = TIMER_HOST, .work = pass_time, .verify = pass_time, .amount = measurement->amount};
    const bool uses_card = measurement->timer != TIMER_HOST || trial->buffers->buffers_used > 0;
    fake.cycles = measurement->cycles;
    return real_trial_measure(trial, uses_card ? measurement : &on_cpu);
}

REAL_AND_WRAPPED(void, trial_run, (struct trial * trial))
{
    /* The soak's kernels are emulated, so its results count. */
    if (trial->experiment == all_experiments().soak)
        fake.hollow = false;
    real_trial_run(trial);
    fake.rounds = NULL;
    fake.cycles = NULL;
}

void hollow_card(const struct card *card)
{
    fake_reset();
    fake.hollow = true;
    fake.card_count = 0;
    fake_add_card(*card);
}

/* A missing figure shows in a reason as "nan", or as the gap that NAN is printed as. */
static bool is_a_reason(const char *note)
{
    return !strstr(note, "nan") && !strstr(note, " inf") && !strstr(note, "  ");
}

static void expect_no_failure(const struct points *points)
{
    for (size_t row = 0; row < table_rows(&points->table); row++) {
        const char *note = table_text(&points->table, row, "note");
        if (text_equal(table_text(&points->table, row, "status"), "failed") || !is_a_reason(note)) {
            cr_expect_fail("%s: %s, row %zu: %s", fake.cards[0].name, points->experiment, row + 1,
                           note);
            return;
        }
    }
}

const struct run *hollow_run(struct request request)
{
    static unsigned serial;
    const char *folder = kept(text_format("run%u", ++serial));
    const struct run_options options = {.destination = {scratch_path(folder)},
                                        .sampling = {0.005, 1},
                                        .label = "",
                                        .choices = "",
                                        .counters = true};
    struct plan plan;
    struct error error = {0};
    cr_assert_leq(all_experiments().count, MOST_EXPERIMENTS);
    cr_assert(plan_make(all_experiments(), &request, &plan, &error), "%s", error.message);
    memset(grants, 0, sizeof grants);
    struct run run;
    cr_expect(runner_run(&plan, &options, &run, &error), "%s", error.message);
    for (size_t i = 0; i < run.points_count; i++)
        expect_no_failure(&run.points[i]);
    run_free(&run);
    plan_free(&plan);
    return written_run(folder);
}
