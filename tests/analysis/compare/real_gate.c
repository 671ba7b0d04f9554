/* The gate on real runs: sound cards pass, and what an administrator fears is caught. */

#include "harness/analysis/compare/comparison.h"
#include "harness/analysis/compare/noise.h"
#include "tests/analysis/checks/faults.h"
#include "tests/support/command.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

/* Release 1.0's runs of H100s on several hosts, and one of 1.1 on an idle host. */
static struct words sittings(void)
{
    static const char *names[] = {"h100-first", "h100-second", "sound/h100-1", "release-1.1/h200"};
    return (struct words){names, COUNT_OF(names)};
}

Test(real_gate, the_host_is_shown_apart_and_judged_only_on_request)
{
    const char *first = stored(slim(test_data("h100-first"))),
               *second = stored(slim(test_data("h100-second")));
    const struct outcome_of_program plain =
        WARPGAUGE("compare", "--fail-above", "5", first, second);
    cr_expect_gt(strstr(plain.out, "cpu_80mb_gb_per_s"), strstr(plain.out, "constant of the host"));
    cr_expect_lt(strstr(plain.out, "pinned_h2d_gb_per_s"),
                 strstr(plain.out, "constant of the host"));
    EXPECT_HAS(plain.err, "only --host makes that count");
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "5", "--host", first, second), 4);
}

Test(real_gate, a_faster_card_is_worse_in_nothing)
{
    const struct outcome_of_program faster =
        WARPGAUGE("compare", "--fail-above", "1", H100_OF_1_1, H200_OF_1_1);
    ASSERT_STATUS(faster, 0);
    EXPECT_HAS(
        WARPGAUGE("compare", "--fail-above", "5", "--only", "gather*", H200_OF_1_1, H100_OF_1_1)
            .err,
        "the slow case of stride gather_slowdown is worse by 18.5%, from 155 GB/s to 126 GB/s");
}

Test(real_gate, without_its_control_a_ratio_is_judged_by_itself_and_that_is_said)
{
    const struct outcome_of_program gated =
        WARPGAUGE("compare", "--fail-above", "5", "--only", "gather*", H100, H200_OF_1_1);
    ASSERT_STATUS(gated, 4);
    EXPECT_HAS(gated.out, "H100 80GB HBM3 does not record");
}

static struct outcome_of_program gate_after(const char *folder, const char *glob, double factor)
{
    struct run *run = slim(folder);
    const char *before = stored(run);
    plant(run, &(struct fault){.glob = glob, factor});
    return WARPGAUGE("compare", "--fail-above", "5", before, stored(run));
}

Test(real_gate, memcpy_may_take_the_drivers_other_speed_but_a_larger_change_is_judged)
{
    const struct words runs = WORDS(H100, H200_OF_1_1, LATEST_H200);
    for (size_t i = 0; i < runs.count; i++) {
        ASSERT_STATUS(gate_after(runs.items[i], "memcpy_gb_per_s", 0.85), 0);
        EXPECT_HAS(gate_after(runs.items[i], "memcpy_gb_per_s", 0.7).err,
                   "memcpy_gb_per_s is worse");
    }
    EXPECT_HAS(WARPGAUGE("compare", "--only", "memcpy*", H100_OF_1_1, H200_OF_1_1).out,
               "1.419  better");
}

Test(real_gate, a_halved_link_slow_launches_and_a_dead_cure_are_caught_on_every_host)
{
    static const struct {
        const char *name;
        double factor;
    } losses[] = {{"pinned_h2d_gb_per_s", 0.5},    {"pinned_d2h_gb_per_s", 0.5},
                  {"launch_wait_us", 2},           {"launch_queued_us", 2},
                  {"overlap_speedup", 0.1},        {"graph_speedup", 0.3},
                  {"soa_all_fields_speedup", 0.35}};
    const struct words runs = sittings();
    for (size_t i = 0; i < COUNT_OF(losses) * runs.count; i++) {
        const char *name = losses[i / runs.count].name,
                   *run = test_data(runs.items[i % runs.count]);
        const struct outcome_of_program gated =
            gate_after(run, name, losses[i / runs.count].factor);
        cr_expect(gated.status == 4 && strstr(gated.err, kept(text_format("%s is worse", name))),
                  "%s in %s", name, run);
    }
}

Test(real_gate, a_host_that_is_slow_to_pin_memory_does_not_fail_its_card)
{
    const struct outcome_of_program gated = gate_after(LATEST_H200, "host_alloc_free_us", 2.5);
    ASSERT_STATUS(gated, 0);
    EXPECT_HAS(gated.err, "only --host makes that count");
}

Test(real_gate, a_figure_that_states_a_wider_spread_is_allowed_it_whatever_its_subject)
{
    for (enum subject subject = SUBJECT_CARD; subject <= SUBJECT_HOST; subject++) {
        struct constant figure = {.bottleneck = "",
                                  .name = "later_us",
                                  .unit = "us",
                                  .subject = subject,
                                  .spread_pct = 100};
        cr_expect_eq(noise_between_runs(&figure), 1);
        figure.spread_pct = 1;
        cr_expect(noise_between_runs(&figure) >= 0.03 && noise_between_runs(&figure) < 1);
    }
}

Test(real_gate, what_sound_cards_have_read_is_no_verdict)
{
    static const struct {
        const char *name;
        double first, second;
    } readings[] = {{"kernel_boundary_cycles", 3957.7, 4354.3},
                    {"launch_queued_us", 2.99, 5.22},
                    {"cluster_sync_cycles", 1031, 1079},
                    {"async_copy_speedup", 3.96, 3.78},
                    {"bulk_copy_speedup", 2.757, 2.656},
                    {"register_prefetch_speedup", 2.676, 2.574},
                    {"dram_latency_ns", 340, 353.3},
                    {"gather_slowdown", 26, 28.6},
                    {"atomic_scattered_gop_per_s", 87, 79.1},
                    {"tensor_fp64_gflop_per_s", 68410, 65210}};
    struct constants constants = run_constants(loaded(LATEST_H100));
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        const struct constant *constant = constants_find(&constants, readings[i].name);
        const double noise = noise_between_runs(constant),
                     change = readings[i].second / readings[i].first;
        const struct estimate first = estimate_exact(readings[i].first);
        cr_expect_eq(
            difference_of(first, estimate_scale(first, change), constant->better, noise).verdict,
            VERDICT_UNCLEAR, "%s", constant->name);
    }
    constants_free(&constants);
}

Test(real_gate, the_sustained_tensor_rate_and_its_slowdown_have_one_allowance)
{
    struct constants constants = run_figures(loaded(H100_OF_1_1));
    cr_expect_float_eq(
        noise_between_runs(constants_find(&constants, "tensor_sustained_slowdown")),
        noise_between_runs(constants_find(&constants, "tensor_fp16_sustained_gflop_per_s")), 1e-9);
    constants_free(&constants);
}

Test(real_gate, a_figures_noise_does_not_depend_on_its_name)
{
    struct constants constants = run_figures(loaded(LATEST_H100));
    for (size_t i = 0; i < constants.count; i++) {
        struct constant renamed = constants.items[i];
        renamed.name = renamed.experiment = "of_your_own";
        cr_expect_eq(noise_between_runs(&renamed), noise_between_runs(&constants.items[i]));
    }
    constants_free(&constants);
}

Test(real_gate, a_ratio_is_no_loss_where_only_its_control_got_faster)
{
    const struct constant cure = {.unit = "x",
                                  .estimate = estimate_exact(4),
                                  .kind = KIND_CURE,
                                  .control = 4,
                                  .control_unit = "us"};
    struct constant later = cure;
    later.estimate = estimate_exact(1.1);
    cr_expect_eq(difference_between(&cure, &later, 0.45).verdict, VERDICT_WORSE);
    later.control = 1.1;
    cr_expect_eq(difference_between(&cure, &later, 0.45).verdict, VERDICT_DIFFERS);
}

Test(real_gate, only_and_ignore_take_globs_of_figures_and_experiments)
{
    struct run *run = loaded(H100);
    scale_constant(run, "dram_read_gb_per_s", 0.9);
    const char *slow = saved(run, "slow");
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "5", "--only", "dram_*", H100, slow), 4);
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "5", "--ignore", "band*", H100, slow), 0);
    const struct outcome_of_program narrow = WARPGAUGE(
        "compare", "--fail-above", "5", "--only", "divergence-*", "--only", "fp32*", H100, slow);
    ASSERT_STATUS(narrow, 0);
    EXPECT_HAS(narrow.out, "fp32_gflop_per_s");
    EXPECT_LACKS(narrow.out, "dram_read");
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "5", "--only", "darm_*", H100, slow), 2);
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "5", "--ignore", "*", H100, slow), 1);
    ASSERT_STATUS(WARPGAUGE("compare", "--fail-above", "5", "--only", "cpu_*", H100, slow), 1);
}
