/* What `advise` predicts and advises, on the card of round figures. */

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "tests/analysis/advise/advised.h"
#include "tests/analysis/advise/round_card.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

/* What the quick end of the range has for a launch. */
static const double QUICK_LAUNCH_S = 8e-6;

Test(advise, a_faster_kernel_loses_to_the_bus)
{
    const char *csv = csv_of(BUS_BOUND);
    expect_word(csv, "transfer_s", "0.04");
    expect_word(csv, "kernel_s", "0.04");
    expect_near(csv, "gpu_s", 0.08);
    expect_near(csv, "speedup", 0.625);
    expect_word(csv, "answer", "not-worth-it");
    const char *text = advise_on(run_without(""), BUS_BOUND).out;
    expect_says(text, "Round GPU: not-worth-it");
    expect_says(text, "80.0 ms");
    expect_says(text, "500 MB / 25 GB/s = 20 ms");
}

Test(advise, the_whole_program_follows_amdahls_law)
{
    const char *csv = csv_of("--fraction 0.9 --cpu-time 10s --kernel-time 1s");
    expect_near(csv, "program_speedup", 5.263);
    expect_near(csv, "program_ceiling", 10);
    expect_near(csv_of("--fraction 0.9 --cpu-time 100s --kernel-time 1s"), "program_speedup",
                9.174);
    expect_near(csv_of("--fraction 0.6 --cpu-time 10s --kernel-time 1s"), "program_ceiling", 2.5);
    expect_word(csv_of("--fraction 1 --cpu-time 10s --kernel-time 1s"), "program_ceiling", "");

    const char *run = run_without("");
    expect_says(advise_on(run, "--fraction 0.9 --cpu-time 10s --kernel-time 1s").out,
                "5.3x = 1 / (0.1 + 0.9 / 10.0), with a ceiling of 10x");
    expect_says(advise_on(run, "--fraction 0.9 --cpu-time 100s --kernel-time 1s").out, "9.2x");
    expect_says(advise_on(run, "--fraction 0.6 --cpu-time 10s --kernel-time 1s").out, "of 2.5x");
}

Test(advise, a_tuned_kernel_runs_at_its_ceiling_and_an_ordinary_one_below_it)
{
    const char *csv = csv_of(COMPUTE_BOUND);
    expect_near(csv, "gpu_s_low", 2.56e-3 + QUICK_LAUNCH_S);
    expect_near(csv, "kernel_s", COMPUTE_S);
    expect_near(csv, "gpu_s_high", 2.2 * 2.56e-3 + 1.92e-6 + 12.5e-6);
    expect_near(csv, "cpu_s", 35.104e-3);
    expect_word(csv, "bottleneck", "compute");
    csv = csv_of(COMPUTE_BOUND " --type fp64");
    expect_near(csv, "gpu_s_low", 51.2e-3);
    expect_near(csv, "kernel_s", 1.1 * 51.2e-3);
    expect_near(csv, "cpu_s", 67.104e-3);
    expect_word(csv, "best_change", "fp32");
    csv = csv_of(MEMORY_BOUND);
    expect_near(csv, "gpu_s_low", 1.024e-3 + QUICK_LAUNCH_S);
    expect_near(csv, "kernel_s", MEMORY_S);
    expect_near(csv, "cpu_s", 20.8e-3);
    expect_word(csv, "bottleneck", "memory bandwidth");
    expect_word(csv, "best_change", "reuse");
}

Test(advise, more_items_a_thread_bring_a_kernel_near_the_ceiling_of_dram)
{
    expect_near(csv_of(MEMORY_BOUND " --items-per-thread 16"), "kernel_s", 1.045e-3 + 1.92e-6);
}

Test(advise, arithmetic_and_memory_do_not_overlap_fully_at_the_ridge)
{
    /* Each takes 1.045 ms, and the fourth root of 2 is 1.189. */
    expect_near(
        csv_of("--items 128e6 --flop-per-item 58.31 --bytes-per-item 8 --items-per-thread 50"),
        "kernel_s", 1.189 * 1.045e-3 + 1.92e-6);
}

Test(advise, rereads_are_bound_by_l1)
{
    /* 128e6 x (8 + 3992) bytes at 12.8 TB/s. A tenth of them come from the L2, in 13 ms. */
    const char *csv = csv_of(MEMORY_BOUND " --reread-per-item 3992");
    expect_between(csv, "kernel_s", 40e-3, 40.2e-3);
    expect_word(csv, "bottleneck", "memory bandwidth");
}

Test(advise, a_gather_costs_what_the_level_that_holds_its_table_charges)
{
    /* 99% miss the L2, at 100 bytes each. */
    expect_near(csv_of(GATHERS "2GB"), "kernel_s", 12.672e-3);
    /* 99% miss L1, at 64 bytes of L2 and a pass of L1 each: 2.028 and 1.267 ms. */
    expect_near(csv_of(GATHERS "10MB"), "kernel_s", 2.101e-3);
    /* 8 passes for a warp. */
    expect_near(csv_of(GATHERS "10kB"), "kernel_s", 0.32e-3);
}

Test(advise, a_wide_gather_streams_the_rest_of_its_row)
{
    cr_expect_str_eq(csv_of(GATHERS "2GB --gather-width 4"), csv_of(GATHERS "2GB"));
    expect_near(csv_of(GATHERS "2GB --gather-width 64"), "kernel_s", 12.672e-3);
    /* 100 bytes for the first 64, and 448 more at 98% of the rate. */
    const char *csv = csv_of(GATHERS "2GB --gather-width 512");
    expect_near(csv, "kernel_s", 128e6 * 0.99 * (100 + 448 / 0.98) / 1e12);
    expect_near(csv, "cpu_s", 128e6 * 512 / 50e9 + 128e6 / 16e9);
    expect_between(csv, "gpu_s_low", 128e6 * 0.99 * 512 / 1e12, 1);
}

Test(advise, halves_run_at_their_measured_rate_unless_they_go_one_at_a_time)
{
    const char *csv = csv_of(COMPUTE_BOUND " --type fp16");
    expect_near(csv, "gpu_s_low", 1.6e-3 + QUICK_LAUNCH_S);
    expect_near(csv, "kernel_s", 1.4 * 1.6e-3 + 1.92e-6);
    expect_near(csv, "gpu_s_high", 2 * 2.2 * 1.6e-3 + 1.92e-6 + 12.5e-6);
    cr_expect_str_eq(csv_of(COMPUTE_BOUND " --type bf16"), csv);
    const char *text = advise_on(run_without(""), COMPUTE_BOUND " --type fp16").out;
    expect_says(text, "25.6 GFLOP / 16 TFLOP/s / 71.4% efficiency = 2.24 ms");
    expect_says(text, "fp16 is priced at the measured rate of pairs");
}

Test(advise, atomics_wait_for_those_that_share_their_address)
{
    expect_near(csv_of(ATOMICS "1 --type int32"), "kernel_s", 0.1);
    expect_near(csv_of(ATOMICS "1"), "kernel_s", 0.2);
    expect_near(csv_of(ATOMICS "256"), "kernel_s", 0.1 / 2.8 + 1e-3);
    expect_near(csv_of(ATOMICS "2560"), "kernel_s", 0.01 / 2.8 + 1e-3);
}

Test(advise, the_cpu_runs_the_code_that_the_user_has)
{
#define ARITHMETIC "--items 1e6 --flop-per-item 800 --bytes-per-item 0 --cpu-code "
    expect_near(csv_of(ARITHMETIC "scalar"), "cpu_s", 0.2);
    expect_near(csv_of(ARITHMETIC "vector"), "cpu_s", 8e-3);
    expect_near(csv_of(ARITHMETIC "all"), "cpu_s", 1.002e-3);
    expect_near(csv_of(MEMORY_BOUND " --cpu-code vector"), "cpu_s", 2.56e-3 + 102.4e-3);
    expect_word(csv_of(ARITHMETIC "scalar"), "cpu_code", "scalar");
    expect_word(csv_of(COMPUTE_BOUND), "cpu_code", "all");
    const char *run = run_without("");
    expect_says(advise_on(run, ARITHMETIC "scalar").out, "assumes one scalar thread");
    expect_says(advise_on(run, ARITHMETIC "vector").out, "assumes vectorised code on one core");
    expect_says(advise_on(run, COMPUTE_BOUND).out, "assumes vectorised code on all 8 cores");
}

Test(advise, the_answer_follows_the_programs_gain_and_the_budget)
{
    static const char *const cases[][2] = {
        {"--kernel-time 1s --cpu-time 2.01s", "worth-it"},
        {"--kernel-time 1s --cpu-time 1.99s", "marginal"},
        {"--kernel-time 1s --cpu-time 1.26s", "marginal"},
        {"--kernel-time 1s --cpu-time 1.24s", "not-worth-it"},
        {"--kernel-time 1s --cpu-time 1000s --fraction 0.4", "marginal"},
        /* With the launch and the tail, 4.1 ms, and 6.1 for a plain kernel. */
        {COMPUTE_BOUND " --budget 4ms", "not-worth-it"},
        {COMPUTE_BOUND " --budget 6ms", "marginal"},
        {COMPUTE_BOUND " --budget 6.3ms", "worth-it"},
        {COMPUTE_BOUND " --footprint 16GB", "worth-it"},
        {COMPUTE_BOUND " --footprint 16.1GB", "does-not-fit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_word(csv_of(cases[i][0]), "answer", cases[i][1]);
}

Test(advise, small_data_is_served_by_the_caches)
{
    const char *csv = csv_of("--items 256000 --flop-per-item 0 --bytes-per-item 31.25");
    expect_near(csv, "gpu_s_low", 8e6 / 4000e9 + QUICK_LAUNCH_S);
    expect_near(csv, "cpu_s", 8e6 / 400e9);
    /* Halfway from 0.4 ms at 80 MB to 16 ms at 800. */
    expect_near(csv_of("--items 1e6 --bytes-per-item 440"), "cpu_s", 8.2e-3);
}

Test(advise, few_items_leave_the_chip_idle_and_the_cpu_on_one_core)
{
    /* Two SMs at best. One takes 3.584 ms, in which its threads wait for 1.05. */
    const char *csv = csv_of("--items 256 --flop-per-item 1e6 --bytes-per-item 4");
    expect_near(csv, "gpu_s_low", 256e6 / 200e9 + QUICK_LAUNCH_S);
    expect_near(csv, "kernel_s", 3.591e-3);
    expect_word(csv, "bottleneck", "occupancy");
    expect_word(csv, "best_change", "batch");
    expect_near(csv_of("--items 100 --flop-per-item 1000"), "cpu_s", 1e-6);
    expect_near(csv_of("--items 800 --flop-per-item 1000"), "cpu_s", 3e-6);
}

Test(advise, irregular_work_pays_its_penalty_and_is_offered_the_cure)
{
    const char *csv = csv_of(COMPUTE_BOUND " --branch-paths 8");
    expect_near(csv, "kernel_s", 8 * 3.584e-3);
    expect_word(csv, "bottleneck", "divergence");
    expect_word(csv, "best_change", "group-branches");
    expect_near(csv_of(MEMORY_BOUND " --stride 4"), "kernel_s", 4 * 1.045e-3);
    csv = csv_of(MEMORY_BOUND " --stride 1000");
    expect_near(csv, "kernel_s", 16 * 1.045e-3);
    expect_word(csv, "bottleneck", "coalescing");
    expect_word(csv, "best_change", "coalesce");
    expect_near(csv_of(MEMORY_BOUND " --stride 1000 --type fp64"), "kernel_s", 8 * 1.045e-3);
}

Test(advise, serial_work_runs_on_one_thread_and_fails_the_first_check)
{
    const char *csv =
        csv_of("--items 1e8 --flop-per-item 10 --bytes-per-item 8 --serial --resident");
    expect_near(csv, "kernel_s", 2 + 8e8 / 128 * 640e-9);
    expect_near(csv, "cpu_s", 0.5 + 0.08);
    expect_word(csv, "check_items", "fail");
    expect_word(csv, "bottleneck", "latency");
    expect_word(csv, "answer", "not-worth-it");
}

Test(advise, data_crosses_on_every_iteration_unless_it_is_resident)
{
#define SOLVER COMPUTE_BOUND " --upload 200MB --download 100MB --iterations 1000"
    const char *csv = csv_of(SOLVER);
    expect_near(csv, "transfer_s", 1000 * (10e-3 + 4e-3 + 14e-6));
    expect_near(csv, "launch_s", 1000 * 10e-6);
    expect_near(csv, "cpu_s", 35.104);
    expect_word(csv, "bottleneck", "transfers");
    expect_word(csv, "best_change", "resident");
    expect_near(csv, "best_change_gain", 17.61 / 3.601);
    csv = csv_of(SOLVER " --resident");
    expect_near(csv, "transfer_s", 14.014e-3);
    expect_near(csv, "launch_s", 10e-6 + 999 * 1e-6);
    expect_near(csv, "gpu_s", 3.601);
    expect_word(csv, "best_change", "");
    csv = csv_of(COMPUTE_BOUND " --upload 200MB --download 100MB --pageable");
    expect_near(csv, "transfer_s", 40e-3 + 10e-3 + 14e-6);
    expect_word(csv, "best_change", "pin");
    expect_word(csv_of(BUS_BOUND), "best_change", "overlap");
}

Test(advise, small_copies_are_all_latency)
{
    expect_near(csv_of(COMPUTE_BOUND " --upload 4B --download 4B"), "transfer_s", 20e-6 - 10e-6);
    expect_near(csv_of(COMPUTE_BOUND " --upload 4B --pageable"), "transfer_s", 7e-6);
    expect_near(csv_of(COMPUTE_BOUND " --upload 100kB"), "transfer_s", 7e-6 + 5e-6);
}

Test(advise, short_kernels_wait_for_their_launches)
{
    const char *csv = csv_of("--kernel-time 1us --cpu-time 9us --iterations 1e6 --resident");
    expect_near(csv, "launch_s", 3);
    expect_word(csv, "bottleneck", "launches");
    expect_word(csv, "best_change", "graph");
    expect_near(csv, "best_change_gain", 2);
}

Test(advise, failed_and_unknown_rules_of_thumb_are_counted)
{
#define FAST "--cpu-time 1s --kernel-time 10us "
#define SOUND FAST "--items 1e5 --flop-per-item 8 --bytes-per-item 8 "
    static const struct {
        const char *options, *failed, *unknown;
    } cases[] = {
        {SOUND "--resident", "0", "0"},
        {SOUND "--upload 0", "0", "0"},
        {SOUND "--upload 1GB", "0", "0"},
        {SOUND, "0", "1"},
        {FAST "--resident", "0", "2"},
        {SOUND "--resident --items 99999", "1", "0"},
        {SOUND "--resident --serial", "1", "0"},
        {SOUND "--resident --flop-per-item 7.9", "1", "0"},
        {SOUND "--resident --bytes-per-item 0", "0", "0"},
        {SOUND "--resident --items 99999 --flop-per-item 7.9", "2", "0"},
        {SOUND "--upload 21GB", "1", "0"},
        {SOUND "--upload 7GB --download 7GB --resident --cpu-time 0.5s", "0", "0"},
        {SOUND "--upload 15GB --download 15GB --resident", "1", "0"},
        {SOUND "--resident --budget 1ms", "1", "0"},
        {SOUND "--resident --budget 1.1ms", "0", "0"},
        /* 2.01 ms, and a tail of 0.5. */
        {SOUND "--resident --kernel-time 2ms --budget 2.5ms", "1", "0"},
        {SOUND "--resident --kernel-time 2ms --budget 2.6ms", "0", "0"},
        {SOUND "--upload 200MB --iterations 50 --budget 10ms", "1", "0"},
        {SOUND "--upload 200MB --iterations 50 --budget 11ms", "0", "0"},
        {SOUND "--upload 200MB --iterations 50 --budget 2ms --resident", "0", "0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *csv = csv_of(cases[i].options);
        cr_expect(text_equal(word_at(csv, "checks_failed"), cases[i].failed) &&
                      text_equal(word_at(csv, "checks_unknown"), cases[i].unknown),
                  "%s:\n%s", cases[i].options, csv);
    }
}

Test(advise, it_names_its_cpu_and_its_measured_error)
{
    const char *text = advise_on(run_without(""), COMPUTE_BOUND " --upload 17GB").out;
    expect_says(text, "Round CPU, revised");
    expect_says(text, "4.25%");
    expect_says(text, "On 18 programs");
    expect_says(text, "21.5%");
    expect_says(text, "37.5%");
    expect_says(text, "92.5%");
    expect_says(text, "does not fit");
    expect_word(csv_of(COMPUTE_BOUND), "cpu_name", "\"Round CPU, revised\"");
    expect_says(advise_on(run_without("prediction"), COMPUTE_BOUND).out, "is unknown");
    expect_word(csv_on(run_without("prediction"), COMPUTE_BOUND), "prediction_error_pct", "");
}

Test(advise, data_that_the_card_cannot_hold_is_not_resident)
{
    const char *work = "--items 1e9 --flop-per-item 1000 --bytes-per-item 16 --iterations 100";
    expect_word(csv_of(kept(text_format("%s --resident --upload 15GB", work))), "check_transfers",
                "pass");
    const char *csv = csv_of(kept(text_format("%s --resident --upload 17GB", work)));
    expect_word(csv, "check_transfers", "fail");
    expect_word(csv_of(kept(text_format("%s --upload 15GB", work))), "best_change", "resident");
    expect_word(csv_of(kept(text_format("%s --upload 17GB", work))), "best_change", "overlap");
}

Test(advise, a_cure_that_the_run_cannot_price_is_not_offered)
{
    expect_word(csv_of(COMPUTE_BOUND " --serial"), "best_change", "parallelise");
    expect_word(csv_on(run_without("roofline"), COMPUTE_BOUND " --serial"), "best_change", "");
}

Test(advise, the_largest_and_smallest_workloads_give_finite_figures)
{
    const char *csv = csv_of("--items 1e18 --flop-per-item 1e18 --bytes-per-item 1e18 --serial "
                             "--iterations 1e18 --stride 1e18 --upload 1e18 --bus-rate 1B/s");
    cr_expect_gt(parse_number(word_at(csv, "gpu_s")), 1e45);
    csv = csv_of("--items 1 --flop-per-item 1e-9 --bytes-per-item 0 --fraction 1e-300");
    expect_near(csv, "program_speedup", 1);
    expect_word(csv, "flop_per_byte", "");
}

Test(advise, a_price_restated_in_another_unit_gives_the_same_advice)
{
    static const char *const cases[][2] = {
        {"pinned_h2d_gb_per_s,20,,,", "pinned_h2d_gb_per_s,20000,,,MB/s"},
        {"dram_copy_gb_per_s,1000,,,", "dram_copy_gb_per_s,1,,,TB/s"},
        {"fp32_gflop_per_s,10000,,,", "fp32_gflop_per_s,10,,,TFLOP/s"},
        {"copy_latency_us,7,,,", "copy_latency_us,0.007,,,ms"},
    };
    const char *options = "--items 1e8 --flop-per-item 100 --bytes-per-item 8 --upload 1MB";
    const char *plain = csv_of(options);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(csv_on(run_with("summary.csv", cases[i][0], cases[i][1]), options), plain,
                         "%s", cases[i][1]);
}

Test(advise, cycles_become_time_at_the_measured_clock)
{
    const char *options = "--items 1e8 --flop-per-item 0 --bytes-per-item 8 --serial --resident";
    const char *faster = csv_on(run_with("run.csv", "sm_mhz,1000", "sm_mhz,1200"), options);
    cr_expect_str_neq(faster, csv_of(options));
    cr_expect_str_eq(
        csv_on(run_with("run.csv", "sm_mhz,1000", "sm_mhz,1000\nmeasured_sm_mhz,1200"), options),
        faster);
}
