/* `check --soak` on the fake GPU, with planted faults. The experiments before the soak are hollow,
 * so only the checks that a soak feeds are asked for. */

#include "kernels/compute/soak.h"
#include "bench/experiments.h"
#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/suite/machine/interrupt.h"
#include "kernels/compute/tensor.h"
#include "tests/bench/emulated.h"
#include "tests/bench/hollow.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define SOAK "check --only results --only throttling --only soak --into kept --soak 12s"

/* It is called after each launch of the soak, with the seconds since the first. */
typedef void fault(const struct launch *launch, double seconds);

static fault *planted;
/* Shared by the cards' processes. */
static _Atomic unsigned *cards_under_load;

static double run_with_fault(const struct launch *launch)
{
    static double start_us;
    start_us = start_us > 0 ? start_us : fake.now_us;
    const double time_us = emulate_soak(launch);
    if (planted)
        planted(launch, (fake.now_us - start_us) / 1e6);
    return time_us;
}

static void set_up(const struct card *card, fault *its_fault)
{
    hollow_card(card);
    fake.emulate = run_with_fault;
    planted = its_fault;
    cards_under_load = mmap(NULL, sizeof *cards_under_load, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

static struct outcome_of_program soak(const struct card *card, fault *its_fault)
{
    set_up(card, its_fault);
    return command_run(all_experiments(), SOAK);
}

static const struct run *kept_run(void)
{
    return written_run(written_paths("kept/*").items[0]);
}

static void expect_failure(fault *its_fault, const char *cause)
{
    const struct outcome_of_program outcome = soak(&fake_h100, its_fault);
    ASSERT_STATUS(outcome, 4);
    EXPECT_HAS(outcome.out, cause);
}

Test(soak, a_sound_card_of_any_kind_passes_after_the_time_that_was_asked)
{
    const struct card *cards[] = {&fake_h100, &fake_t4, &fake_maxwell};
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        const struct outcome_of_program outcome = soak(cards[i], NULL);
        ASSERT_STATUS(outcome, 0);
        EXPECT_HAS(outcome.err, "GPU 0, 3 of 12 s: no wrong result");
        EXPECT_HAS(outcome.err, "MHz, 250 W, 40 °C\n");
        const struct run *run = kept_run();
        const struct table *points = run_points(run, "soak");
        cr_expect_eq(rows_with(points, "status", "ok"), 4);
        cr_expect_geq(table_number(points, 0, "memory_passes"), 2);
        cr_expect_gt(parse_number(run_metadata(run, "soak_memory_bytes")),
                     0.85 * (double)cards[i]->memory_bytes);
        const double seconds = parse_number(run_metadata(run, "seconds"));
        cr_expect(seconds > 12 && seconds < 22, "%g s", seconds);
        remove_tree(scratch_path("kept"));
    }
}

static bool first_time_after(double seconds, double when)
{
    static bool happened;
    return seconds > when && !happened && (happened = true);
}

static void flip_a_bit_in_the_last_part(const struct launch *launch, double seconds)
{
    const struct soak_memory_args *args = launch->args;
    if (launch->kernel == soak_memory_kernel() && args->first == 15 * (args->end - args->first) &&
        first_time_after(seconds, 7))
        args->memory[args->first + 5] ^= 0x4000;
}

Test(soak, one_flipped_bit_of_memory_fails_its_stretch_and_the_soak_goes_on)
{
    expect_failure(flip_a_bit_in_the_last_part,
                   "1 word of memory read back wrong, in bits 0x00004000");
    cr_expect_eq(rows_with(run_points(kept_run(), "soak"), "status", "ok"), 3);
}

static uint32_t stuck_at;

static void hold_a_bit(const struct launch *launch, double seconds)
{
    (void)seconds;
    const struct soak_memory_args *args = launch->args;
    if (launch->kernel == soak_memory_kernel() && args->first > 0)
        args->memory[args->first] = (args->memory[args->first] & ~1U) | stuck_at;
}

Test(soak, a_bit_that_is_stuck_either_way_fails_every_stretch)
{
    for (stuck_at = 0; stuck_at < 2; stuck_at++) {
        expect_failure(hold_a_bit, "in bits 0x00000001");
        cr_expect_eq(rows_with(run_points(kept_run(), "soak"), "status", "failed"), 4);
        remove_tree(scratch_path("kept"));
    }
}

static void see_nothing(const struct launch *launch, double seconds)
{
    (void)seconds;
    const struct soak_memory_args *args = launch->args;
    if (launch->kernel == soak_memory_kernel() && args->tally)
        *args->tally = (struct soak_tally){0};
}

Test(soak, a_test_of_memory_that_is_blind_does_not_pass)
{
    expect_failure(see_nothing, "found 0 of 1024 words");
}

static bool is_product(const struct launch *launch)
{
    return launch->kernel == tensor_wgmma_kernel(TENSOR_FP16, TENSOR_DIGESTED) ||
           launch->kernel == tensor_mma_kernel(TENSOR_FP16, TENSOR_DIGESTED);
}

static size_t wrong_warp;

static void miscompute_one_product(const struct launch *launch, double seconds)
{
    if (is_product(launch) && first_time_after(seconds, 10))
        ((const struct tensor_args *)launch->args)->equal_rounds[wrong_warp] ^= 1;
}

Test(soak, one_wrong_bit_in_one_product_is_found_on_any_sm)
{
    const size_t warps[] = {0, 9, 16, 132 * 8 - 1};
    for (size_t i = 0; i < COUNT_OF(warps); i++) {
        wrong_warp = warps[i];
        expect_failure(miscompute_one_product, ": 1 matrix product on");
    }
}

static void miscompute_all_alike(const struct launch *launch, double seconds)
{
    if (is_product(launch) && first_time_after(seconds, 1))
        for (size_t warp = 0; warp < launch->blocks * TENSOR_MOST_WARPS; warp++)
            ((const struct tensor_args *)launch->args)->sums[warp] += 0.01;
}

Test(soak, products_on_which_all_sms_agree_must_still_match_the_cpu)
{
    expect_failure(miscompute_all_alike, "1056 matrix products");
}

static void miscompute_fp32(const struct launch *launch, double seconds)
{
    if (launch->kernel == soak_fp32_kernel() && first_time_after(seconds, 4))
        ((const struct soak_fp32_args *)launch->args)->digests[77]++;
}

Test(soak, one_wrong_multiply_add_is_found)
{
    expect_failure(miscompute_fp32, "1 chain of FP32");
}

static void overheat_for_a_while(const struct launch *launch, double seconds)
{
    (void)launch;
    fake.throttled = seconds > 7 && seconds < 8;
    fake.temperature_c = fake.throttled ? 88 : 70;
}

Test(soak, heat_in_the_middle_of_a_stretch_fails)
{
    expect_failure(overheat_for_a_while, "throttled by heat");
    cr_expect_str_eq(run_metadata(kept_run(), "soak_temperature_c"), "88");
    cr_expect_str_eq(run_metadata(kept_run(), "throttled_soak"), "heat");
}

static void fade(const struct launch *launch, double seconds)
{
    (void)launch;
    fake.slowness = seconds > 6 ? 1.6 : 1;
}

Test(soak, a_card_that_fades_fails_though_it_gives_no_reason)
{
    expect_failure(fade, "fell by 3");
}

static void lower_the_limit(const struct launch *launch, double seconds)
{
    (void)launch;
    fake.power_limit_w = seconds > 0.5 ? 450 : 700;
}

Test(soak, a_host_that_lowers_the_power_limit_under_load_is_named)
{
    expect_failure(lower_the_limit, "from 700 W to 450");
}

static void slow_down_once(const struct launch *launch, double seconds)
{
    (void)launch;
    if (first_time_after(seconds, 5))
        fake.fleeting_reasons = THROTTLE(THROTTLE_HARDWARE);
}

static void slow_down_often(const struct launch *launch, double seconds)
{
    (void)launch;
    fake.reasons = fmod(seconds, 2) < 0.3 ? THROTTLE(THROTTLE_HARDWARE) : 0;
}

Test(soak, one_reading_of_a_hardware_slowdown_passes_and_many_fail)
{
    const struct outcome_of_program once = soak(&fake_h100, slow_down_once);
    ASSERT_STATUS(once, 0);
    cr_expect_str_eq(run_metadata(kept_run(), "throttled"), "hardware-slowdown");
    expect_failure(slow_down_often, "throttled by a hardware slowdown");
}

static void fall_off_the_bus(const struct launch *launch, double seconds)
{
    (void)launch;
    fake.lost = seconds > 4;
}

Test(soak, a_card_that_is_lost_fails_and_keeps_its_earlier_stretches)
{
    expect_failure(fall_off_the_bus, "fell off the bus");
    cr_expect_eq(rows_with(run_points(kept_run(), "soak"), "status", "ok"), 1);
}

static void interrupt(const struct launch *launch, double seconds)
{
    (void)launch;
    if (first_time_after(seconds, 4))
        raise(SIGINT);
}

Test(soak, an_interrupt_gives_no_verdict)
{
    ASSERT_STATUS(soak(&fake_h100, interrupt), 130);
    cr_expect_str_eq(run_metadata(kept_run(), "complete"), "false");
    cr_expect_str_eq(run_metadata(kept_run(), "soak_right_s"), "3");
}

/* No card gets past its first launch until three are at theirs. */
static void wait_for_three(const struct launch *launch, double seconds)
{
    (void)launch;
    if (!first_time_after(seconds, -1))
        return;
    ++*cards_under_load;
    for (unsigned tries = 0; *cards_under_load < 3 && !fake.lost; usleep(10000))
        fake.lost = ++tries > 6000;
}

Test(soak, all_cards_are_loaded_at_once_and_one_that_cannot_be_opened_holds_up_none)
{
    set_up(&fake_h100, wait_for_three);
    for (size_t i = 0; i < 3; i++)
        fake_add_card(fake_t4);
    fake.busy_cards = 1 << 1;
    const struct outcome_of_program outcome =
        command_run(all_experiments(), SOAK " --device all --format csv");
    ASSERT_STATUS(outcome, 1);
    put_file(scratch_path("out.csv"), outcome.out);
    const struct table *checks = written_table("out.csv");
    cr_assert_eq(rows_with(checks, "result", "pass"), 9, "%s", outcome.out);
    const struct words cards = WORDS("fake:0", "fake:2", "fake:3");
    for (size_t i = 0; i < cards.count; i++)
        cr_expect_str_eq(table_text(checks, 3 * i, "pci_address"), cards.items[i]);
    cr_expect_str_eq(run_metadata(kept_run(), "soak_cards"), "3");
}

/* As a scheduler does, and no card goes on until it has been told. */
static void signal_the_parent(const struct launch *launch, double seconds)
{
    (void)launch;
    if (!first_time_after(seconds, 4))
        return;
    if (++*cards_under_load == 2)
        kill(getppid(), SIGTERM);
    for (unsigned tries = 0; !interrupt_signal() && tries < 6000; tries++)
        usleep(10000);
}

Test(soak, a_signal_to_the_parent_alone_stops_every_card)
{
    set_up(&fake_h100, signal_the_parent);
    fake_add_card(fake_t4);
    ASSERT_STATUS(command_run(all_experiments(), SOAK " --device all"), 143);
    const struct words folders = written_paths("kept/*");
    cr_assert_eq(folders.count, 2);
    for (size_t i = 0; i < folders.count; i++)
        cr_expect_str_eq(run_metadata(written_run(folders.items[i]), "soak_right_s"), "3");
}

Test(soak, bad_times_are_refused_before_any_card_is_opened)
{
    hollow_card(&fake_h100);
    fake.card_count = 0;
    const struct words lines =
        WORDS("check --soak 120", "check --soak 2m", "check --soak 9s", "check --soak 25h",
              "check --soak 1min run", "check --cards 0");
    for (size_t i = 0; i < lines.count; i++)
        cr_expect_eq(command_run(all_experiments(), lines.items[i]).status, 2, "%s",
                     lines.items[i]);
}

Test(soak, a_host_that_lacks_a_card_fails)
{
    hollow_card(&fake_h100);
    fake_add_card(fake_h100);
    ASSERT_STATUS(command_run(all_experiments(), "check --only card_count --cards 2"), 0);
    const struct outcome_of_program outcome =
        command_run(all_experiments(), "check --only card_count --cards 3");
    ASSERT_STATUS(outcome, 4);
    EXPECT_HAS(outcome.out, "the host shows 2 of 3 GPUs");
}
