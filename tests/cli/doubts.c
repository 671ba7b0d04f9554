/* What a run notices, and where each doubt ends up. */

#include "harness/suite/machine/build_flags.h"
#include "tests/cli/toy_command.h"

#include <stdlib.h>

TestSuite(doubts, .init = toys_reset);

static const struct run *measured(const char *line)
{
    ASSERT_STATUS(toy_command(line), 0);
    return written_run("r");
}

static const char *doubts_of(const struct run *run, const char *constant)
{
    for (size_t row = 0; row < table_rows(&run->summary); row++)
        if (text_equal(table_text(&run->summary, row, "name"), constant))
            return table_text(&run->summary, row, "doubts");
    return "no such constant";
}

static size_t rows_doubted(const struct run *run, const char *experiment, const char *doubts)
{
    return rows_with(run_points(run, experiment), "doubts", doubts);
}

Test(doubts, quick_is_a_remark)
{
    const struct outcome_of_program outcome = toy_command("run --quick --out r");
    EXPECT_HAS(outcome.out, "This run has no doubts.\n\nremarks\n  Its mode is quick");
    cr_expect_str_eq(run_metadata(written_run("r"), "doubts"), "");
    cr_expect_str_eq(run_metadata(written_run("r"), "host_load_pct"), "0");
    cr_expect_str_eq(run_metadata(written_run("r"), "kernel_code"), "native");
}

Test(doubts, a_busy_host_touches_only_what_the_host_times)
{
    fake.host_load = 1;
    const struct run *run = measured("run --out r");
    cr_expect_eq(rows_doubted(run, "copy", "busy-host"), COPY_ROWS);
    cr_expect_eq(rows_doubted(run, "ramp", ""), RAMP_ROWS);
    cr_expect_str_eq(doubts_of(run, "copy_gb_per_s"), "busy-host");
    cr_expect_str_eq(doubts_of(run, "ramp_slowdown"), "");
    cr_expect_str_eq(run_metadata(run, "host_load_pct"), "100");
    cr_expect_str_eq(run_metadata(run, "doubts"), "busy-host");
}

static void throttle(uint32_t *out)
{
    (void)out;
    fake.throttled_until_us = fake.now_us + 10e3;
}

Test(doubts, a_constant_takes_the_doubts_of_its_own_points_alone)
{
    /* So that the sensors are read afresh at every point. */
    fake.slowness = 200;
    toy_mishap = (struct mishap){throttle, 5};
    const struct run *run = measured("run ramp --set steps=1,2,4,5,8 --no-counters --out r");
    cr_expect_str_eq(table_text(run_points(run, "ramp"), 3, "doubts"), "throttled");
    cr_expect_str_eq(table_text(run_points(run, "ramp"), 0, "doubts"), "");
    cr_expect_str_eq(doubts_of(run, "ramp_step_us"), "throttled");
    cr_expect_str_eq(doubts_of(run, "ramp_slowdown"), "");
}

/* Another job takes the card for the length of one point. */
static void visit(uint32_t *out)
{
    (void)out;
    static unsigned launches;
    if (++launches > 4)
        return;
    fake.now_us += 60e3;
    fake.other_processes = 1;
    fake.others_leave_us = fake.now_us + 100;
}

Test(doubts, a_point_that_a_passing_job_disturbed_is_measured_again)
{
    toy_mishap = (struct mishap){visit, 8};
    const struct run *run = measured("run --out r");
    cr_expect_eq(table_number(run_points(run, "ramp"), 7, "time_us"), 52);
    cr_expect_eq(table_number(run_points(run, "ramp"), 7, "divergent_branches"), 8);
    cr_expect_float_eq(written_constant(run, "ramp_step_us"), 5, 1e-6);
    cr_expect_str_eq(run_metadata(run, "other_processes"), "1");
    cr_expect_str_eq(run_metadata(run, "doubts"), "");
}

Test(doubts, a_job_that_stays_leaves_its_doubt)
{
    fake.other_processes = 1;
    const struct run *run = measured("run --out r");
    cr_expect_eq(rows_doubted(run, "ramp", "other-process"), RAMP_ROWS);
    cr_expect_eq(rows_with(&run->summary, "doubts", "other-process"), 3);
}

Test(doubts, code_that_the_driver_compiled_is_recorded)
{
    fake.cards[0].code_is_jit = true;
    const struct run *run = measured("run --out r");
    cr_expect_str_eq(run_metadata(run, "kernel_code"), "jit");
    cr_expect_str_eq(doubts_of(run, "ramp_slowdown"), "jit");
}

Test(doubts, a_slow_clock_gives_away_a_debug_build)
{
    fake.clock_overhead_cycles = 323;
    EXPECT_HAS(toy_command("run --out r").err, "Take -G out of");
    cr_expect_str_eq(doubts_of(written_run("r"), "ramp_slowdown"), "debug-build");
}

static void attach_a_profiler(void)
{
    setenv("CUDA_INJECTION64_PATH", "/home/someone/libprofiler.so", 1);
    setenv("CUDA_AUTO_BOOST", "0", 1);
    setenv("CUDA_TOKEN", "secret", 1);
}

Test(doubts, variables_that_matter_are_recorded_without_their_paths)
{
    unsetenv("LD_PRELOAD");
    ASSERT_STATUS(toy_command_after(attach_a_profiler, "run --out r"), 0);
    cr_expect_str_eq(run_metadata(written_run("r"), "environment"),
                     "CUDA_AUTO_BOOST=0 CUDA_INJECTION64_PATH");
    cr_expect_str_eq(doubts_of(written_run("r"), "ramp_slowdown"), "profiler");
}

Test(doubts, only_options_that_change_the_code_are_doubted)
{
    cr_expect_eq(build_flag_doubts(
                     "-O3 -DNDEBUG -g -lineinfo -Xptxas -v -Xptxas=-warn-spills -Xcompiler -O0"),
                 0);
    cr_expect_eq(build_flag_doubts("-O3 -G"), DOUBT(DOUBT_DEBUG_BUILD));
    cr_expect_eq(build_flag_doubts("--device-debug"), DOUBT(DOUBT_DEBUG_BUILD));
    const struct words changing = WORDS("-Xptxas -O0", "-Xptxas=-v,-dlcm=cg", "--use_fast_math",
                                        "-maxrregcount=32", "-fmad false");
    for (size_t i = 0; i < changing.count; i++)
        cr_expect_eq(build_flag_doubts(changing.items[i]), DOUBT(DOUBT_BUILD_FLAGS), "%s",
                     changing.items[i]);
}

Test(doubts, names_survive_their_cell)
{
    for (doubt_set doubts = 0; doubts < DOUBT(DOUBT_COUNT); doubts++)
        cr_assert_eq(doubts_parse(doubts_text(doubts).text), doubts);
    cr_expect_eq(doubts_parse(" Throttled  cosmic-rays mp"),
                 DOUBT(DOUBT_THROTTLED) | DOUBT(DOUBT_UNKNOWN));
}

Test(doubts, one_experiment_prints_its_constants_and_points)
{
    const char *flat = toy_command("run flat").out, *ramp = toy_command("run ramp").out;
    EXPECT_HAS(flat, "1000 cycles");
    EXPECT_HAS(ramp, "ramp_step_us");
    EXPECT_HAS(ramp, "doubled steps=8");
    EXPECT_LACKS(toy_command("run ramp --set steps=1:100").out, "steps=8");
}
