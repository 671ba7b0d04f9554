/* Every reader repeats a run's doubts, also those that it derives for a run of release 1.0. */

#include "harness/core/store/caveats.h"
#include "tests/support/command.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

static const char *spoiled(const char *name)
{
    return source_path(kept(text_format("tests/data/spoiled/%s", name)));
}

static const char *doubts_on(const char *folder, enum run_depth depth, const char *name)
{
    struct run run;
    struct error error;
    cr_assert(run_read(folder, depth, &run, &error), "%s", error.message);
    struct constants constants = run_constants(&run);
    const char *text = kept(text_copy(doubts_text(constants_find(&constants, name)->doubts).text));
    constants_free(&constants);
    run_free(&run);
    return text;
}

Test(doubts, spoiled_runs_of_1_0_name_their_cause)
{
    static const struct {
        const char *run, *doubt, *touched, *spared;
    } cases[] = {
        {"busy-cpus", "busy-host", "cpu_fork_us", "dram_read_gb_per_s"},
        {"omp-proc-bind", "one-core", "cpu_fp32_gflop_per_s", "gpu_serial_gflop_per_s"},
        {"launch-blocking", "launch-blocking", "overlap_speedup", "cpu_gb_per_s"},
        {"debug-build", "debug-build", "reuse_speedup", "cpu_fp32_gflop_per_s"},
        {"debug-build", "debug-build", "gpu_serial_gflop_per_s", "prediction_cpu_error_pct"},
        {"launch-blocking", "launch-blocking", "offload_break_even_items", "cpu_fork_us"},
        {"second-process", "other-process", "launch_wait_us", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *run = spoiled(cases[i].run);
        for (enum run_depth depth = RUN_WITHOUT_POINTS; depth <= RUN_WITH_POINTS; depth++) {
            cr_expect_str_eq(doubts_on(run, depth, cases[i].touched), cases[i].doubt);
            cr_expect(!cases[i].spared || !*doubts_on(run, depth, cases[i].spared));
        }
        EXPECT_HAS(WARPGAUGE("show", run).out, cases[i].doubt);
    }
}

Test(doubts, the_cards_doubts_spare_the_cpus_points_of_1_0)
{
    const char *run = copied(H100, "shared");
    edit_file(run, "run.csv", "mps,false", "mps,true");
    const struct table *points = run_points(loaded(run), "offload");
    for (size_t row = 0; row < table_rows(points); row++)
        cr_expect_str_eq(table_text(points, row, "doubts"),
                         strstr(table_text(points, row, "variant"), "cpu") ? "" : "mps");
}

Test(doubts, sound_runs_have_none)
{
    const char *runs[] = {H100, H200, LATEST_H100, LATEST_H200,
                          source_path("tests/data/h100-quick")};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        EXPECT_HAS(WARPGAUGE("show", runs[i]).out, "This run has no doubts.");
    EXPECT_HAS(WARPGAUGE("compare", H100, H200).out, "These runs have no doubts.");
}

Test(doubts, a_run_of_1_0_says_what_it_does_not_record)
{
    EXPECT_HAS(WARPGAUGE("show", H100).out, "It does not record the host's load");
    EXPECT_LACKS(WARPGAUGE("show", H100_OF_1_1).out, "does not record");
    const char *lost =
        WARPGAUGE("compare", "--fleet", H100, source_path("tests/data/h100-first")).err;
    EXPECT_HAS(lost, "lacks files that its experiments.csv lists");
}

static const char *throttled_copy(void)
{
    const char *run = copied(H100, "hot");
    edit_file(run, "launch.csv", ",1980,0", ",1980,1");
    return run;
}

Test(doubts, a_throttled_point_of_1_0_reaches_every_reader)
{
    const char *hot = throttled_copy();
    cr_expect_str_eq(doubts_on(hot, RUN_WITHOUT_POINTS, "launch_wait_us"), "throttled");
    cr_expect_str_eq(doubts_on(hot, RUN_WITHOUT_POINTS, "fp32_gflop_per_s"), "");

    const struct outcome_of_program gated = WARPGAUGE("compare", H100, hot, "--fail-above", "5");
    EXPECT_HAS(gated.out, "same, doubted (throttled)");
    EXPECT_HAS(gated.out, "It touches 1 point, in launch (1)");
    EXPECT_HAS(gated.err, "throttled, for an unknown reason");
    EXPECT_HAS(WARPGAUGE("compare", hot, H100, "--format", "csv").out, ",1,same,throttled,link,");
    cr_expect_eq(count_of(WARPGAUGE("compare", H100, hot, "--points", "--format", "csv").out,
                          ",throttled,link,"),
                 1);
    EXPECT_HAS(WARPGAUGE("compare", "--fleet", H100, H100, hot).out, "hot): throttled:");
    EXPECT_HAS(WARPGAUGE("advise", hot, "--items", "1e6", "--flop-per-item", "9").out,
               "may be wrong, because it rests on launch_wait_us");
}

Test(doubts, advice_is_doubted_only_where_it_uses_a_doubted_price)
{
    const char *run = copied(H100, "bound");
    edit_file(run, "run.csv", "cpu_cores,16", "cpu_cores,1");
    EXPECT_HAS(
        WARPGAUGE("advise", run, "--items", "1e6", "--flop-per-item", "9", "--format", "csv").out,
        "\ndoubts,one-core\n");
    EXPECT_HAS(
        WARPGAUGE("advise", run, "--items", "1e6", "--flop-per-item", "9", "--cpu-time", "1ms").out,
        "did not record enough");
}

Test(doubts, counters_of_1_0_get_their_metrics)
{
    const struct table *columns = &loaded(H100)->columns;
    size_t found = 0;
    for (size_t row = 0; row < table_rows(columns); row++)
        found += text_equal(table_text(columns, row, "metric"),
                            "smsp__thread_inst_executed.sum / smsp__inst_executed.sum");
    cr_expect_gt(found, 0);
}

Test(doubts, a_key_that_an_older_run_lacks_is_no_difference)
{
    struct run *run = loaded(H100);
    run_set_metadata(run, "build_flags", "-O3");
    const char *plain = saved(run, "plain");
    run_set_metadata(run, "build_flags", "-O3 -G");
    EXPECT_LACKS(WARPGAUGE("compare", H100, plain).out, "build_flags");
    EXPECT_HAS(WARPGAUGE("compare", H100, plain, saved(run, "debug")).out, "-O3 -G");
}
