/* An answer must carry what it assumes, and advice must fit the question. On real H100 prices. */

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "tests/analysis/advise/advised.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

#define WORK "--items 1e7 --flop-per-item 200 --bytes-per-item 16"
#define TINY                                                                                       \
    "--items 1000 --flop-per-item 2 --bytes-per-item 8 --upload 4kB --download 4kB --cpu-time "    \
    "31us"
#define PRODUCT "--gemm 4096x4096x4096 --type fp16"
#define BUSY source_path("tests/data/spoiled/busy-cpus")

static const double UP_BYTES_PER_S = 49.79e9, DOWN_BYTES_PER_S = 52.60e9;

static const char *csv_of(const char *options)
{
    return csv_on(H100_PRICES, options);
}

static const char *text_of(const char *options)
{
    return advise_on(H100_PRICES, options).out;
}

Test(advise_caveats, an_answer_without_transfers_says_so)
{
    expect_first_line(text_of(WORK), "47x faster, if nothing crosses the bus");
    expect_word(csv_of(WORK " --cpu-time 1s"), "answer_caveats", "no-transfers");
    expect_word(csv_of(WORK " --cpu-time 1s --resident"), "answer_caveats", "");
    expect_word(csv_of(WORK " --cpu-time 1s --upload 0"), "answer_caveats", "");
}

Test(advise_caveats, a_doubted_answer_is_marked_wherever_it_stands)
{
#define SMALL "--items 1e5 --flop-per-item 20 --bytes-per-item 16 --upload 1MB"
    const char *text = advise_on(BUSY, SMALL).out;
    expect_first_line(text, ": worth-it? (");
    expect_first_line(text, "the run is doubted: busy-host)");
    expect_says(text, "Speed-up:      25x? = ");
    const char *csv = csv_on(BUSY, SMALL);
    expect_word(csv, "answer", "worth-it");
    expect_word(csv, "answer_caveats", "doubted start-unknown");
    text = advise_on(H100, kept(text_format("%s " SMALL, BUSY))).out;
    expect_says(text, " worth-it? ");
    expect_says(text, " 25x? ");
    cr_expect_eq(count_of(text, "?"), 3, "two marks and their legend in:\n%s", text);
    expect_silent_on(text_of(SMALL), "?");
}

Test(advise_caveats, a_table_says_whose_cpu_each_card_meets)
{
    expect_says(advise_on(H100, kept(text_format("%s " WORK, H200))).out,
                "the CPU of its own host");
    expect_silent_on(advise_on(H100, kept(text_format("%s --cpu-time 1s " WORK, H200))).out,
                     "its own host");
}

Test(advise_caveats, a_run_that_cannot_answer_does_not_hide_those_that_can)
{
    const char *options = kept(text_format("%s " PRODUCT, H100_PRICES));
    struct outcome_of_program outcome = advise_on(H200, options);
    cr_expect_eq(outcome.status, 0, "%s", outcome.err);
    expect_says(outcome.out, "  no answer");
    expect_says(outcome.out, "tensor_fp16_gflop_per_s");
    expect_says(outcome.out, "  worth-it");
    const char *csv = csv_on(H200, options);
    expect_says(csv, "\nH200,,,,");
    expect_says(csv, "\nH100 80GB HBM3,worth-it,");
    outcome = advise_on(H200, kept(text_format("%s " PRODUCT, H100)));
    cr_expect(outcome.status == 1 && !*outcome.out);
    cr_expect_eq(count_of(outcome.err, "includes: tensor"), 2, "%s", outcome.err);
}

Test(advise_caveats, rows_of_an_embedding_table_cost_about_their_bytes)
{
#define LOOKUPS                                                                                    \
    "--items 1e6 --bytes-per-item 512 --gather-table 10GB --resident --gathers-per-item "
    expect_between(csv_of(LOOKUPS "1 --gather-width 512"), "gpu_s", 0.33e-3, 0.38e-3);
    expect_says(text_of(LOOKUPS "128"), "--gather-width");
    expect_silent_on(text_of(LOOKUPS "128 --gather-width 4"), "--gather-width");
}

Test(advise_caveats, data_that_does_not_fit_is_also_answered_in_pieces)
{
#define LARGE "--items 1e10 --bytes-per-item 16 --upload 80GB --download 80GB --flop-per-item "
    expect_first_line(text_of(LARGE "1e5"),
                      "in pieces it is worth-it: the program would run 30x faster");
    expect_word(csv_of(LARGE "1e5"), "answer", "does-not-fit");
    expect_word(csv_of(LARGE "1e5"), "answer_in_pieces", "worth-it");
    expect_word(csv_of(LARGE "1"), "answer_in_pieces", "not-worth-it");
    expect_word(csv_of(WORK), "answer_in_pieces", "");
}

Test(advise_caveats, in_pieces_what_is_only_read_goes_only_up)
{
#define TABLE "--items 1e8 --gathers-per-item 1 --gather-table "
    static const struct {
        const char *options;
        double up_bytes, down_bytes;
    } cases[] = {
        {TABLE "200GB --resident", 200e9, 0},
        {TABLE "200GB --resident --bytes-per-item 100", 205e9, 5e9},
        {TABLE "200GB --upload 4GB --download 4GB", 204e9, 4e9},
        {TABLE "200GB --upload 200GB", 200e9, 0},
        {TABLE "10GB --resident --bytes-per-item 1000", 50e9, 50e9},
        {"--items 1e8 --atomics-per-item 1 --atomic-addresses 5e10", 0, 200e9},
        {"--gemm 1e4x1e4x2e6", 160e9, 0.4e9},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_near(csv_of(cases[i].options), "transfer_s",
                    cases[i].up_bytes / UP_BYTES_PER_S + cases[i].down_bytes / DOWN_BYTES_PER_S);
}

Test(advise_caveats, the_start_counts_over_the_calls_that_are_given)
{
    static const struct {
        double calls;
        const char *answer;
    } cases[] = {{1, "not-worth-it"}, {1e4, "not-worth-it"}, {1e5, "marginal"}, {1e7, "worth-it"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double calls = cases[i].calls;
        const char *csv = csv_of(kept(text_format(TINY " --calls %g", calls)));
        expect_word(csv, "answer", cases[i].answer);
        expect_word(csv, "answer_caveats", "");
        expect_near(csv, "answer_gain",
                    calls * 31e-6 / (calls * number_at(csv, "gpu_s") + 117.96e-3));
        expect_near(csv, "program_speedup", 31e-6 / number_at(csv, "gpu_s"));
    }
    /* Of 2 s, one stays on the CPU and the other becomes 0.1 s and the start. */
    expect_near(csv_of("--cpu-time 0.5s --kernel-time 50ms --calls 2 --fraction 0.5"),
                "answer_gain", 2 / 1.2179);
    const struct outcome_of_program old = advise_on(H100, TINY " --calls 5");
    cr_expect_eq(old.status, 1);
    expect_says(old.err, "includes: allocation\n");
    expect_first_line(advise_on(H100, TINY " --cpu-time 1ms").out, "not counting its start");
}

Test(advise_caveats, without_calls_only_work_too_small_for_its_own_buffers_is_judged_alone)
{
    const char *csv = csv_of(TINY);
    expect_word(csv, "answer", "not-worth-it");
    expect_word(csv, "answer_caveats", "one-call");
    expect_word(csv, "calls", "1");
    expect_first_line(text_of(TINY),
                      "3806x slower, with its start and one call; it takes 7341 calls");
    static const char *const worth_it[] = {PRODUCT " --resident", WORK " --resident",
                                           TINY " --iterations 100", TINY " --budget 1s"};
    for (size_t i = 0; i < COUNT_OF(worth_it); i++) {
        csv = csv_of(worth_it[i]);
        expect_word(csv, "answer", "worth-it");
        expect_word(csv, "answer_caveats", "start-unpaid");
        expect_word(csv, "calls", "");
    }
}

Test(advise_caveats, an_impossible_kernel_time_is_answered_at_the_bound)
{
#define IMPOSSIBLE WORK " --resident --kernel-time 1us"
    const char *text = text_of(IMPOSSIBLE), *csv = csv_of(IMPOSSIBLE);
    expect_first_line(text, "at most 57x faster");
    expect_first_line(text, "--kernel-time is impossible");
    expect_says(text, "329x = 3.36 ms / 10.2 us, from an impossible --kernel-time");
    expect_word(csv, "kernel_s", "1e-06");
    expect_word(csv, "best_change", "");
    expect_word(csv, "answer_caveats", "impossible-kernel-time start-unpaid");
    expect_near(csv, "answer_gain",
                number_at(csv, "cpu_s") / (160e6 / 3197.9e9 + number_at(csv, "launch_s")));
    expect_word(csv_of(IMPOSSIBLE " --cpu-time 40us --calls 1e9"), "answer", "not-worth-it");
    expect_word(csv_of(IMPOSSIBLE " --items 1e9 --budget 2ms"), "answer", "not-worth-it");
}

Test(advise_caveats, a_bus_far_faster_than_the_cards_is_a_condition)
{
    expect_first_line(text_of(WORK " --upload 1GB --bus-rate 500GB/s"), "on a bus 10x faster");
    expect_silent_on(text_of(WORK " --upload 1GB --bus-rate 60GB/s"), "on a bus");
}

Test(advise_caveats, a_size_that_is_no_slip_is_taken)
{
    static const char *const sound[] = {
        WORK " --upload 120B", WORK " --upload 1.2e8", WORK " --upload 0",
        "--items 1000 --bytes-per-item 8 --upload 4000", WORK " --upload 200GB --footprint 1GB"};
    for (size_t i = 0; i < COUNT_OF(sound); i++)
        cr_expect_str_empty(advise_on(H100, sound[i]).err, "%s", sound[i]);
}

Test(advise_caveats, it_does_not_advise_what_was_given_or_is_not_needed)
{
#define SUM                                                                                        \
    "--items 1e8 --flop-per-item 1 --bytes-per-item 8 --atomics-per-item 1 --atomic-addresses "    \
    "100 --resident"
    expect_says(text_of(SUM), "(--private-atomics --items-per-thread 32)");
    const char *text = text_of(SUM " --private-atomics"), *csv = csv_of(SUM " --private-atomics");
    expect_says(text, "(--items-per-thread 32)");
    expect_silent_on(text, "private counters");
    expect_near(csv_of(SUM " --private-atomics --items-per-thread 32"), "gpu_s",
                number_at(csv, "gpu_s") / number_at(csv, "best_change_gain"));
    expect_word(csv_of(PRODUCT), "best_change", "");
    expect_word(csv_of("--gemm 256x256x256 --type fp16"), "best_change", "batch");
    expect_silent_on(text_of(TINY " --calls 3"), "batch ten");
    expect_says(text_of(WORK), "--cpu-code or");
    expect_silent_on(text_of(WORK " --cpu-code all"), "--cpu-code");
    expect_silent_on(text_of(WORK " --serial"), "--cpu-code");
    expect_silent_on(text_of(WORK " --footprint 1TB"), "--footprint");
}

Test(advise_caveats, the_arithmetic_shows_the_users_own_count_and_names_the_efficiency)
{
    expect_says(text_of("--gemm 8192x8192x8192 --type fp16"),
                "1.10 TFLOP / 898 TFLOP/s / 79.4% efficiency = 1.54 ms");
    expect_says(text_of("--gemm 8192x8192x8192 --type int8"), "1.10 TOP / 1.97 POP/s / 79.4%");
    expect_says(text_of(WORK), "2 GFLOP / 66.6 TFLOP/s / 71.4% efficiency");
}

Test(advise_caveats, no_figure_is_rounded_up_to_the_limit_that_it_misses)
{
    expect_says(text_of("--gemm 1x8192x8192 --type fp16"), " 0.9998\n");
    expect_first_line(text_of("--kernel-time 1s --cpu-time 1.999s"),
                      "marginal (the program would run 1.99x");
    expect_first_line(text_of("--kernel-time 1s --cpu-time 1.249s"),
                      "not-worth-it (the program would run 1.24x");
    expect_first_line(text_of(WORK " --footprint 85.03GB"), "85.0 GB, which is just too little");
}

Test(advise_caveats, an_error_is_stated_only_for_what_it_was_measured_on)
{
    const char *recorded = "h100";
    expect_says(advise_on(recorded, WORK).out, "it was off by");
    expect_silent_on(advise_on(recorded, WORK " --cpu-code vector").out, "it was off by");
    expect_says(advise_on(recorded, WORK).out, "programs that did not shape");
    expect_silent_on(advise_on(recorded, "--kernel-time 1ms --cpu-time 1s").out, "programs that");
}
