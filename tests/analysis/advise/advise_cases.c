/* Questions with a known answer, put to the prices of a real H100. */

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "tests/analysis/advise/advised.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static const char *csv_of(const char *options)
{
    return csv_on(H100_PRICES, options);
}

static const char *text_of(const char *options)
{
    return advise_on(H100_PRICES, options).out;
}

Test(advise_cases, data_that_does_not_fit_is_priced_in_pieces_over_the_bus)
{
    const char *options = "--items 1e11 --flop-per-item 200 --bytes-per-item 16 --resident";
    const char *csv = csv_of(options);
    expect_word(csv, "answer", "does-not-fit");
    expect_word(csv, "pieces", "19");
    expect_word(csv, "check_transfers", "fail");
    expect_word(csv, "bottleneck", "transfers");
    expect_near(csv, "transfer_s", 800 / 49.79 + 800 / 52.60);
    expect_between(csv, "speedup", 1, 1.3);
    expect_between(csv, "startup_s", 0.1, 2);
    expect_first_line(text_of(options), "does-not-fit (1.60 TB of data, and the card has 85.0 GB;");
}

Test(advise_cases, input_and_output_must_fit_together)
{
#define BOTH_WAYS                                                                                  \
    "--items 1e10 --flop-per-item 200 --bytes-per-item 8 --upload 80GB --download 40GB "           \
    "--resident --iterations 10"
    const char *csv = csv_of(BOTH_WAYS);
    expect_word(csv, "answer", "does-not-fit");
    expect_near(csv, "transfer_s", 10 * (80 / 49.79 + 40 / 52.60));
    csv = csv_of(BOTH_WAYS " --footprint 80GB");
    expect_word(csv, "answer", "worth-it");
    expect_near(csv, "transfer_s", 80 / 49.79 + 40 / 52.60);
}

Test(advise_cases, a_video_filter_overlaps_its_copies)
{
#define VIDEO                                                                                      \
    "--items 8.3e6 --flop-per-item 100 --bytes-per-item 6 --upload 25MB --download 25MB "          \
    "--iterations 1800"
    const char *csv = csv_of(VIDEO " --streaming");
    expect_word(csv, "best_change", "overlap");
    /* Both directions together move 64.18 GB/s, and the latencies stay. */
    expect_near(csv, "best_change_gain",
                number_at(csv, "gpu_s") / 1800 / (50e-3 / 64.18 + 22.4e-6));
    expect_says(text_of(VIDEO),
                "keep the data resident, if every iteration works on the same data");
    cr_expect(!strstr(text_of(VIDEO " --streaming"), "keep the data resident"));
}

Test(advise_cases, resident_memory_bound_work_is_worth_it_although_a_check_fails)
{
    const char *options =
        "--items 1e8 --flop-per-item 2 --bytes-per-item 12 --resident --cpu-time 1s";
    const char *csv = csv_of(options);
    expect_between(csv, "speedup", 2000, 2600);
    expect_word(csv, "answer", "worth-it");
    expect_word(csv, "check_intensity", "fail");
    expect_first_line(text_of(options), ": worth-it");
}

Test(advise_cases, a_thousandth_of_a_program_is_not_worth_it_although_every_check_passes)
{
    const char *options =
        "--items 1e8 --flop-per-item 200 --bytes-per-item 16 --resident --fraction 0.001";
    expect_word(csv_of(options), "answer", "not-worth-it");
    expect_word(csv_of(options), "checks_failed", "0");
    expect_silent_on(csv_of(options), "verdict");
    expect_silent_on(text_of(options), "Verdict");
    expect_first_line(text_of(options), "not-worth-it (the program gains nothing)");
}

#define COPY "--items 67108864 --flop-per-item 0 --bytes-per-item 8 --kernel-time "

Test(advise_cases, a_kernel_far_above_its_bound_is_sent_to_diagnose)
{
    const char *csv = csv_of(COPY "1.043ms");
    expect_near(csv, "kernel_bound_s", 536.87e6 / 3197.9e9);
    expect_word(csv, "best_change", "diagnose");
    expect_says(text_of(COPY "1.043ms"), "6.2x slower than its memory bound");
    expect_says(text_of(COPY "1.043ms"), "warpgauge diagnose");
    expect_word(csv_on(H100, COPY "1.043ms"), "best_change", "diagnose");
}

Test(advise_cases, a_kernel_time_that_beats_the_bound_is_questioned)
{
    expect_says(text_of(COPY "150us"), "Check --kernel-time");
    expect_says(advise_on(H100_PRICES, COPY "5us --format csv").err, "Check --kernel-time");
    const char *sound = text_of(COPY "180us");
    expect_says(sound, "Answer");
    cr_expect(!strstr(sound, "Check --kernel-time") && !strstr(sound, "diagnose"), "%s", sound);
}

Test(advise_cases, one_small_call_shows_the_start_and_when_it_is_paid_back)
{
#define SMALL_CALL                                                                                 \
    "--items 1000 --flop-per-item 60 --bytes-per-item 8 --upload 4kB --download 4kB --pageable "   \
    "--cpu-time 31us"
    const char *csv = csv_of(SMALL_CALL);
    expect_near(csv, "context_s", 117.65e-3);
    expect_near(csv, "first_launch_s", 131.84e-6);
    expect_near(csv, "allocation_s", 2 * 85.908e-6);
    expect_near(csv, "startup_s", 117.954e-3);
    expect_near(csv, "payback_calls", 117.954e-3 / (31e-6 - number_at(csv, "gpu_s")));
    const char *text = text_of(SMALL_CALL);
    expect_first_line(text, "calls to break even");
    expect_says(text, "a single one is 3806x slower than the CPU");
    expect_says(text, "keep the buffers");
    expect_word(csv_of(SMALL_CALL " --cpu-time 5us"), "payback_calls", "");
    expect_says(text_of(SMALL_CALL " --cpu-time 5us"), "never paid back");
}

Test(advise_cases, a_large_product_in_fp16_takes_a_fifth_of_a_millisecond)
{
    expect_between(csv_of("--gemm 4096x4096x4096 --type fp16"), "gpu_s", 0.18e-3, 0.22e-3);
    expect_between(
        csv_of("--items 16777216 --flop-per-item 8192 --bytes-per-item 6 --type fp16 --tensor"),
        "gpu_s", 0.18e-3, 0.25e-3);
    const char *csv = csv_of("--gemm 4096x4096x4096");
    expect_between(csv, "gpu_s", 2.3e-3, 3e-3);
    expect_word(csv, "best_change", "tf32");
}

Test(advise_cases, each_type_of_product_has_its_own_ceiling)
{
    static const struct {
        const char *type;
        double tera_per_s;
    } types[] = {{"fp16", 897.7}, {"bf16", 945.9},  {"tf32", 492.8},
                 {"fp8", 1831.6}, {"int8", 1974.5}, {"fp64", 68.41}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        expect_near(csv_of(kept(text_format("--gemm 1e5x1e5x1e4 --footprint 1GB --type %s",
                                            types[i].type))),
                    "kernel_s", 200 / types[i].tera_per_s / 0.8);
    /* A matrix times a vector only streams the matrix. */
    expect_word(csv_of("--gemm 1x16384x16384 --type fp16"), "bottleneck", "memory bandwidth");
}

/* Such a kernel has been timed at 36 ms, and `group-sum` at 22 ms for as many rows. */
Test(advise_cases, a_sum_by_key_waits_for_its_atomics_unless_they_are_private)
{
#define SUM_BY_KEY                                                                                 \
    "--items 1e8 --flop-per-item 1 --bytes-per-item 8 --atomics-per-item 1 --atomic-addresses "    \
    "100 --resident"
    const char *csv = csv_of(SUM_BY_KEY);
    expect_between(csv, "gpu_s", 22e-3, 36e-3);
    expect_between(csv, "gpu_s_low", 18e-3, 22e-3);
    expect_between(csv, "gpu_s_high", 36e-3, 44e-3);
    expect_word(csv, "bottleneck", "atomics");
    expect_word(csv, "best_change", "privatise");
    expect_between(csv_of(SUM_BY_KEY " --private-atomics --items-per-thread 32"), "gpu_s", 0.26e-3,
                   0.6e-3);
}

Test(advise_cases, pageable_rates_depend_on_the_size)
{
#define PAGEABLE "--kernel-time 1ms --cpu-time 1s --pageable --upload "
    expect_near(csv_of(PAGEABLE "4MiB"), "transfer_s", 4.194304e-3 / 9.9408);
    expect_near(csv_of(PAGEABLE "1GB"), "transfer_s", 1 / 7.6244);
}

Test(advise_cases, several_runs_give_a_row_each)
{
#define WORK "--items", "1e9", "--flop-per-item", "2", "--bytes-per-item", "100", "--resident"
    const struct outcome_of_program text = WARPGAUGE("advise", H100, H200, WORK);
    cr_assert_eq(text.status, 0, "%s", text.err);
    expect_says(text.out, "\nH100 80GB HBM3  does-not-fit");
    expect_says(text.out, "\nH200            worth-it");
    const char *csv = WARPGAUGE("advise", H100, H200, WORK, "--format", "csv").out;
    cr_expect_eq(count_of(csv, "\n"), 3, "%s", csv);
    expect_first_line(csv, "run,answer,answer_caveats,gpu_name,");
    expect_says(csv, "\nH200,worth-it,");
}

Test(advise_cases, a_run_of_the_first_release_names_what_to_measure_for_a_new_question)
{
    static const char *const cases[][2] = {
        {"--gemm 4096x4096x4096 --type fp16", "includes: tensor\n"},
        {SUM_BY_KEY " --cpu-time 1s", "includes: atomics\n"},
        {VIDEO " --cpu-code scalar", "includes: offload\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome_of_program outcome = advise_on(H100, cases[i][0]);
        cr_expect_eq(outcome.status, 1, "%s", cases[i][0]);
        expect_says(outcome.err, cases[i][1]);
    }
    const char *text = advise_on(H100, SMALL_CALL).out;
    expect_says(text, "not counted; measure a run that includes: allocation");
    expect_says(text, "the run has not tested this model");
}

Test(advise_cases, the_likeliest_time_lies_in_its_range)
{
    static const char *const cases[] = {
        VIDEO,
        VIDEO " --pageable",
        VIDEO " --resident",
        VIDEO " --serial",
        VIDEO " --type int8",
        VIDEO " --type bf16",
        VIDEO " --items-per-thread 1e9",
        VIDEO " --stride 9 --branch-paths 3",
        VIDEO " --reread-per-item 1kB --tensor --type fp8",
        VIDEO " --gathers-per-item 2 --gather-table 1GB",
        SUM_BY_KEY,
        SUM_BY_KEY " --private-atomics",
        SUM_BY_KEY " --serial",
        SMALL_CALL,
        "--gemm 1x1x1",
        "--gemm 64x64x1e6 --type int8",
        "--items 1 --bytes-per-item 1",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *csv = csv_of(cases[i]);
        expect_between(csv, "gpu_s", 1.01 * number_at(csv, "gpu_s_low"),
                       number_at(csv, "gpu_s_high") / 1.01);
    }
}

/* It took 222 us on an H100. */
Test(advise_cases, multiply_adds_in_fp64_run_near_their_ceiling)
{
    const char *options =
        "--items 16777216 --flop-per-item 400 --bytes-per-item 16 --type fp64 --upload 0";
    expect_between(csv_of(options), "gpu_s", 0.9 * 222e-6, 1.1 * 222e-6);
    expect_says(text_of(options), "priced as multiply-adds");
}
