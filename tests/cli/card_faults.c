/* What goes wrong on the card, or comes from outside, in mid-run. */

#include "harness/core/base/memory.h"
#include "tests/cli/toy_command.h"

#include <signal.h>
#include <time.h>

TestSuite(faults, .init = toys_reset);

static void miscompute(uint32_t *out)
{
    out[RAMP_WORDS - 1]++;
}

Test(faults, a_wrong_result_fails_its_point_and_the_sweep_goes_on)
{
    toy_mishap = (struct mishap){miscompute, 3};
    const struct outcome_of_program outcome = toy_command("run --raw --out r");
    ASSERT_STATUS(outcome, 1);
    EXPECT_HAS(outcome.err, "ramp plain steps=3: wrong result: element 19999");
    EXPECT_HAS(outcome.err, "1 point failed");
    EXPECT_HAS(outcome.out, "1 point failed: ramp (1)");
    const struct run *run = written_run("r");
    cr_expect_str_eq(table_text(run_points(run, "ramp"), 2, "status"), "failed");
    cr_expect_eq(ok_rows(run, "ramp"), RAMP_ROWS - 1);
    cr_expect_eq(ok_rows(run, "flat"), 1);
    cr_expect_str_eq(run_metadata(run, "complete"), "true");
    cr_expect(isnan(written_constant(run, "ramp_step_us")));
    cr_expect(!isnan(written_constant(run, "ramp_slowdown")));
}

Test(faults, a_point_too_large_for_the_card_is_skipped)
{
    const struct outcome_of_program outcome =
        toy_command("run --set size_bytes=4KiB,100GiB --out r");
    ASSERT_STATUS(outcome, 0);
    const struct run *run = written_run("r");
    cr_expect_eq(
        rows_with(run_points(run, "copy"), "note", "no room for 100 GiB more in device memory"), 2);
    cr_expect_eq(ok_rows(run, "copy"), 2);
    cr_expect_eq(ok_rows(run, "ramp"), RAMP_ROWS);
    EXPECT_HAS(outcome.out, "2 points skipped");
}

Test(faults, with_most_of_the_memory_taken_it_warns_and_measures_what_fits)
{
    fake.taken_bytes = fake_h100.memory_bytes - 200 * KIB;
    const struct outcome_of_program outcome = toy_command("run --out r");
    ASSERT_STATUS(outcome, 0);
    EXPECT_HAS(outcome.err, "only 200 KiB of the card's 80 GiB is free");
    EXPECT_HAS(outcome.err, "see nvidia-smi");
    const struct run *run = written_run("r");
    cr_expect_eq(ok_rows(run, "copy"), COPY_ROWS - 2);
    cr_expect_eq(ok_rows(run, "ramp"), RAMP_ROWS);
    cr_expect(isnan(written_constant(run, "copy_gb_per_s")));
}

Test(faults, with_all_of_the_memory_taken_it_does_not_start)
{
    fake.taken_bytes = fake_h100.memory_bytes;
    const struct outcome_of_program outcome = toy_command("run --out r");
    ASSERT_STATUS(outcome, 1);
    EXPECT_HAS(outcome.err, "too little free memory to be opened; see nvidia-smi");
    cr_expect_eq(written_paths("*").count, 0);
}

Test(faults, refused_pinning_skips_the_pinned_points)
{
    fake.pinnable_bytes = 0;
    ASSERT_STATUS(toy_command("run --out r"), 0);
    const struct run *run = written_run("r");
    const char *note = table_text(run_points(run, "copy"), COPY_ROWS - 1, "note");
    cr_expect_eq(ok_rows(run, "copy"), COPY_ROWS / 2);
    EXPECT_HAS(note, "pinning was refused");
    EXPECT_HAS(note, "ulimit -l");
}

Test(faults, limited_pinning_is_used_as_far_as_it_goes)
{
    fake.pinnable_bytes = 8 * MIB;
    ASSERT_STATUS(toy_command("run copy --set memory=pinned --set size_bytes=4KiB,16MiB --out r"),
                  0);
    const struct table *copy = run_points(written_run("r"), "copy");
    cr_expect_str_eq(table_text(copy, 0, "status"), "ok");
    EXPECT_HAS(table_text(copy, 1, "note"), "needs 16 MiB of pinned host memory");
}

static void expect_company_recorded(void)
{
    const struct outcome_of_program outcome = toy_command("run --out r");
    ASSERT_STATUS(outcome, 0);
    const char *warning = strstr(outcome.err, "Another process was using the card");
    cr_assert(warning);
    EXPECT_HAS(warning, "when nvidia-smi shows the card idle");
    EXPECT_LACKS(warning + 1, "Another process");
    EXPECT_HAS(outcome.out, "Another process");
    cr_expect_str_eq(run_metadata(written_run("r"), "other_processes"), "1");
}

Test(faults, another_process_on_the_card_is_told_and_recorded)
{
    fake.other_processes = 1;
    expect_company_recorded();
}

static void admit_a_process(uint32_t *out)
{
    (void)out;
    fake.other_processes = 1;
}

Test(faults, so_is_one_that_arrives_in_mid_run)
{
    toy_mishap = (struct mishap){admit_a_process, 5};
    expect_company_recorded();
}

Test(faults, mig_mps_and_throttling_are_flagged_and_drop_no_point)
{
    fake.cards[0].mig = fake.cards[0].mps = fake.throttled = true;
    const struct outcome_of_program outcome = toy_command("run --out r");
    ASSERT_STATUS(outcome, 0);
    EXPECT_HAS(outcome.err, "MIG slice");
    EXPECT_HAS(outcome.err, "Stop MPS");
    EXPECT_HAS(outcome.out, "The card was throttled");
    cr_expect_eq(rows_with(run_points(written_run("r"), "ramp"), "throttled", "1"), RAMP_ROWS);
}

static void lose_the_device(uint32_t *out)
{
    (void)out;
    fake.lost = true;
}

Test(faults, a_lost_device_keeps_what_was_measured_and_gives_the_command_for_the_rest)
{
    fake_add_card(fake_t4);
    toy_mishap = (struct mishap){lose_the_device, 4};
    const struct outcome_of_program outcome = toy_command("run --seed 3 --device 1 --out r");
    ASSERT_STATUS(outcome, 1);
    EXPECT_HAS(outcome.err, "the GPU was lost during ramp (the fake fell off the bus)");
    EXPECT_HAS(outcome.err, "with: warpgauge run ramp flat --seed 3 --device 1\n");
    const struct run *run = written_run("r");
    cr_expect_str_eq(run_metadata(run, "complete"), "false");
    cr_expect_eq(ok_rows(run, "copy"), COPY_ROWS);
    cr_expect_eq(ok_rows(run, "ramp"), 3);
    cr_expect_eq(table_rows(run_points(run, "ramp")), 4);
    cr_expect_eq(table_rows(&run->summary), 1);
}

Test(faults, the_command_for_the_rest_runs)
{
    toy_mishap = (struct mishap){lose_the_device, 4};
    const struct outcome_of_program outcome =
        toy_command("run --variant up --variant plain --set size_bytes=4KiB --set steps=3,4");
    char *line = strstr(outcome.err, "with: warpgauge ");
    cr_assert(line, "%s", outcome.err);
    toys_reset();
    const struct outcome_of_program rest = toy_command(
        kept(text_format("%s --dry-run", text_trim(line + strlen("with: warpgauge ")))));
    ASSERT_STATUS(rest, 0);
    cr_expect_str_eq(rest.out, "ramp plain steps=3\nramp plain steps=4\n");
}

Test(faults, a_device_lost_while_counting_keeps_every_time)
{
    toy_mishap = (struct mishap){lose_the_device, 4, .while_counting = true};
    const struct outcome_of_program outcome = toy_command("run --out r");
    ASSERT_STATUS(outcome, 1);
    EXPECT_HAS(outcome.err, "--no-counters avoids this pass");
    const struct run *run = written_run("r");
    cr_expect_eq(ok_rows(run, "ramp"), RAMP_ROWS);
    cr_expect_eq(table_rows(&run->summary), 3);
    cr_expect_str_eq(run_metadata(run, "counters"), "the fake fell off the bus");
}

static int signal_number;

static void signal_twice(uint32_t *out)
{
    (void)out;
    raise(signal_number);
    raise(signal_number);
}

Test(faults, a_signal_keeps_the_finished_points)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    toy_mishap = (struct mishap){signal_twice, 6};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal_number = signals[i];
        const char *folder = kept(text_format("r%zu", i));
        const struct outcome_of_program outcome =
            toy_command(kept(text_format("run --out %s", folder)));
        ASSERT_STATUS(outcome, 128 + signal_number);
        EXPECT_HAS(outcome.err, "interrupted; the finished points are in r");
        const struct run *run = written_run(folder);
        cr_expect_str_eq(run_metadata(run, "complete"), "false");
        cr_expect_str_neq(run_metadata(run, "counters"), "on");
        cr_expect_eq(ok_rows(run, "copy"), COPY_ROWS);
        cr_expect_eq(ok_rows(run, "ramp"), 5);
        cr_expect_eq(table_rows(run_points(run, "ramp")), 5);
        cr_expect_null(run_points(run, "flat"));
        cr_expect(isnan(written_constant(run, "ramp_step_us")));
    }
}

Test(faults, a_signal_while_counting_keeps_the_counts_so_far)
{
    signal_number = SIGTERM;
    toy_mishap = (struct mishap){signal_twice, 4, .while_counting = true};
    ASSERT_STATUS(toy_command("run --out r"), 143);
    const struct run *run = written_run("r");
    cr_expect_eq(ok_rows(run, "ramp"), RAMP_ROWS);
    cr_expect_eq(rows_with(run_points(run, "ramp"), "active_lanes", "24"), 1);
    cr_expect_str_eq(run_metadata(run, "complete"), "false");
}

static void as_nohup_does(void)
{
    signal(SIGHUP, SIG_IGN);
}

Test(faults, under_nohup_a_hang_up_changes_nothing)
{
    signal_number = SIGHUP;
    toy_mishap = (struct mishap){signal_twice, 4};
    ASSERT_STATUS(toy_command_after(as_nohup_does, "run --out r"), 0);
}

static void hang(uint32_t *out)
{
    (void)out;
    for (;;) {
        raise(SIGINT);
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
}

Test(faults, a_later_signal_ends_a_run_whose_gpu_hangs, .timeout = 60)
{
    toy_mishap = (struct mishap){hang, 4};
    ASSERT_STATUS(toy_command("run --out r"), 130);
    cr_expect_eq(ok_rows(written_run("r"), "copy"), COPY_ROWS);
}
