/* Which tensor instruction each card and build gets, and what its constants then say. */

#include "kernels/compute/tensor.h"
#include "harness/core/base/text.h"
#include "harness/suite/trial/trial.h"
#include "tests/bench/hollow.h"
#include "tests/support/wrap.h"
#include "tests/support/written.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <string.h>

TestSuite(tensor, .init = cr_redirect_stderr);

static const struct run *run_on(struct card card, unsigned code_architecture, const char *setting)
{
    card.code_architecture = code_architecture;
    card.code_is_jit = code_architecture / 10 != card.architecture / 10;
    hollow_card(&card);
    struct request request = {0};
    words_add(&request.experiments, "tensor");
    if (setting)
        words_add(&request.settings, setting);
    const struct run *run = hollow_run(request);
    words_free(&request.experiments);
    words_free(&request.settings);
    return run;
}

static void expect_skipped(const struct run *run, const char *column, const char *key,
                           const char *reason)
{
    const struct table *points = run_points(run, "tensor");
    size_t with_reason = 0;
    for (size_t row = 0; row < table_rows(points); row++) {
        if (!text_equal(table_text(points, row, column), key))
            continue;
        cr_expect_str_eq(table_text(points, row, "status"), "skipped", "%s, row %zu", key, row);
        with_reason += strstr(table_text(points, row, "note"), reason) != NULL;
    }
    cr_expect_gt(with_reason, 0, "no %s point says '%s'", key, reason);
}

static bool is_called_mma_only(const struct run *run, const char *name)
{
    struct constants constants = run_constants(run);
    const struct constant *constant = constants_find(&constants, name);
    cr_assert(constant, "%s", name);
    const bool described = strstr(constant->description, "not the card's");
    cr_expect_eq(strstr(constant->headline, "mma.sync only") != NULL, described, "%s", name);
    constants_free(&constants);
    return described;
}

Test(tensor, blackwell_is_told_that_the_rate_is_not_the_cards)
{
    const struct run *run = run_on(fake_b200, 100, NULL);
    expect_skipped(run, "instruction", "wgmma", "only on compute capability 9.0");
    cr_expect(is_called_mma_only(run, "tensor_fp16_gflop_per_s"));
    cr_expect(is_called_mma_only(run, "tensor_fp16_sustained_gflop_per_s"));
    cr_expect(!is_called_mma_only(run, "tensor_fp64_gflop_per_s"));
}

Test(tensor, hoppers_code_on_a_later_card_skips_wgmma_and_fp8)
{
    const struct run *run = run_on(fake_b200, 90, NULL);
    expect_skipped(run, "instruction", "wgmma", "only on compute capability 9.0");
    expect_skipped(run, "format", "fp8",
                   tensor_mma_kernel(TENSOR_FP8, TENSOR_INDEPENDENT) ? "ARCHS=100" : "12.4");
    cr_expect(is_called_mma_only(run, "tensor_bf16_gflop_per_s"));
}

Test(tensor, hopper_without_its_own_code_is_told_how_to_get_it)
{
    const struct run *run = run_on(fake_h100, 80, NULL);
    expect_skipped(run, "instruction", "wgmma", "make ARCHS=90");
    cr_expect(is_called_mma_only(run, "tensor_fp16_gflop_per_s"));
    cr_expect(is_called_mma_only(run, "tensor_fp64_gflop_per_s"));
}

Test(tensor, hoppers_ceiling_never_comes_from_mma_sync_unannounced)
{
    const struct run *run = run_on(fake_h100, 90, "instruction=mma");
    cr_expect_gt(written_constant(run, "tensor_fp16_mma_gflop_per_s"), 0);
    if (tensor_wgmma_kernel(TENSOR_FP16, TENSOR_INDEPENDENT)) {
        cr_expect(isnan(written_constant(run, "tensor_fp16_gflop_per_s")));
        cr_expect(!is_called_mma_only(run_on(fake_h100, 90, NULL), "tensor_fp16_gflop_per_s"));
    } else {
        cr_expect(is_called_mma_only(run, "tensor_fp16_gflop_per_s"));
    }
}

Test(tensor, turing_has_two_formats_and_no_faster_instruction)
{
    const struct run *run = run_on(fake_t4, 75, NULL);
    expect_skipped(run, "format", "bf16", "needs compute capability 8.0");
    expect_skipped(run, "format", "fp8", "needs compute capability 8.9");
    expect_skipped(run, "variant", "sparse", "a sparse product needs compute capability 8.0");
    cr_expect(!is_called_mma_only(run, "tensor_fp16_gflop_per_s"));
    cr_expect(!is_called_mma_only(run, "tensor_int8_gop_per_s"));
}

Test(tensor, sparse_fp8_by_mma_sync_is_measured_only_where_the_card_has_it)
{
    const bool built = tensor_mma_kernel(TENSOR_FP8, TENSOR_SPARSE);
    expect_skipped(run_on(fake_b200, 100, "format=fp8"), "variant", "sparse",
                   built ? "no sparse FP8 in mma.sync" : "needs a build with CUDA 12");
    const struct table *points = run_points(run_on(fake_rtx_4090, 89, "format=fp8"), "tensor");
    size_t measured = 0;
    for (size_t row = 0; row < table_rows(points); row++)
        measured += text_equal(table_text(points, row, "variant"), "sparse") &&
                    text_equal(table_text(points, row, "status"), "ok");
    cr_expect_eq(measured, built);
}

Test(tensor, volta_may_take_four_instructions_for_one_mma_sync_and_turing_two)
{
    const unsigned cases[][2] = {{70, 4}, {75, 2}};
    for (size_t i = 0; i < 2; i++) {
        struct card card = fake_t4;
        card.architecture = cases[i][0];
        const struct table *points = run_points(run_on(card, cases[i][0], NULL), "tensor");
        double most = 0;
        for (size_t row = 0; row < table_rows(points); row++)
            most = fmax(most, table_number(points, row, "tensor_instructions_most") /
                                  table_number(points, row, "tensor_instructions_least"));
        cr_expect_float_eq(most, cases[i][1], 1e-5);
    }
}

Test(tensor, half_a_second_is_not_sampled_seven_times)
{
    hollow_card(&fake_t4);
    /* The fake's launches of 200 us then last as long as a sustained one is meant to. */
    fake.slowness = 52.5;
    struct request request = {0};
    words_add(&request.experiments, "tensor");
    const struct table *points = run_points(hollow_run(request), "tensor");
    words_free(&request.experiments);
    size_t last = table_rows(points) - 1;
    while (text_equal(table_text(points, last, "variant"), "sparse"))
        last--;
    cr_assert_lt(last, table_rows(points) - 1, "the sparse points must come after all others");
    cr_assert_str_eq(table_text(points, last, "variant"), "sustained");
    const double runs = 2 + table_number(points, last, "samples");
    cr_expect_float_eq(runs * table_number(points, last, "sample_us"), 500e3, 100e3);
    cr_expect_eq(table_number(points, last, "power_w"), FAKE_POWER_W);
}

static const struct run *run_with(const char *variant, const char *formats)
{
    struct request request = {0};
    words_add(&request.experiments, "tensor");
    words_add(&request.variants, variant);
    words_add(&request.variants, "sparse");
    words_add(&request.settings, formats);
    const struct run *run = hollow_run(request);
    words_free(&request.experiments);
    words_free(&request.variants);
    words_free(&request.settings);
    return run;
}

Test(tensor, the_throttling_that_a_sustained_load_leaves_is_waited_out)
{
    hollow_card(&fake_h100);
    fake.throttled_until_us = fake.now_us + 1e6;
    cr_expect_null(
        strstr(run_metadata(run_with("sustained", "format=fp16"), "doubts"), "throttled"));
}

static double sparse_launches(const char *formats)
{
    hollow_card(&fake_h100);
    run_with("sparse", formats);
    return (double)fake.launches;
}

Test(tensor, hopper_gets_its_tenth_of_a_second_of_sparse_products_once)
{
    const bool built = tensor_wgmma_kernel(TENSOR_FP16, TENSOR_SPARSE);
    const double one = sparse_launches("format=fp16"), two = sparse_launches("format=fp16,bf16");
    cr_expect_eq(2 * one - two > 100, built);
}

Test(tensor, the_control_of_a_floating_point_ratio_is_in_flop)
{
    struct constants constants = run_constants(run_on(fake_t4, 75, NULL));
    const struct constant *slowdown = constants_find(&constants, "tensor_sustained_slowdown");
    cr_assert(slowdown);
    cr_expect_str_eq(slowdown->control_unit, "GFLOP/s");
    cr_expect_float_eq(slowdown->control / constants_value(&constants, "tensor_fp16_gflop_per_s"),
                       1, 1e-5);
    constants_free(&constants);
}

/* What the last launch counted. A hollow card counts nothing. */
static struct tensor_span *last_span;

REAL_AND_WRAPPED(const void *, trial_download,
                 (struct trial * trial, const void *device, size_t bytes))
{
    return last_span && bytes == sizeof *last_span ? last_span
                                                   : real_trial_download(trial, device, bytes);
}

Test(tensor, the_effective_clock_multiplies_back_to_the_rate_whatever_the_last_launch_ran_at)
{
    static struct tensor_span span = {.cycles = 1700000, .nanoseconds = 800000};
    last_span = &span;
    const struct table *points = run_points(run_on(fake_t4, 75, "format=fp16"), "tensor");
    size_t checked = 0;
    for (size_t row = 0; row < table_rows(points); row++) {
        if (!text_equal(table_text(points, row, "status"), "ok"))
            continue;
        const double gop_per_s = table_number(points, row, "op_per_sm_cycle") * fake_t4.sm_count *
                                 table_number(points, row, "effective_sm_mhz") / 1e3;
        cr_expect_float_eq(gop_per_s / table_number(points, row, "gop_per_s"), 1, 2e-6);
        cr_expect_eq(table_number(points, row, "loaded_sm_mhz"), 2125);
        checked++;
    }
    cr_expect_gt(checked, 0);
}
