/* Real captures of examples/ on an H100, against the times that the examples took alone. Those
 * of coalescing and sync are whole. The others were cut down, and borrow their prices. */

#include "harness/core/base/files.h"
#include "harness/core/base/stats.h"
#include "harness/profiler/capture/capture_read.h"
#include "harness/profiler/diagnosis/diagnosis.h"
#include "harness/profiler/rules/operations.h"
#include "tests/support/command.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>

#define SLOW captured("coalescing", "slow")
#define CURED captured("coalescing", "cured")

static const char *captured(const char *cause, const char *version)
{
    return source_path(kept(text_format("tests/data/captures/%s-%s", cause, version)));
}

static struct capture read_example(enum cause cause, const char *version)
{
    struct capture capture = {0};
    struct error error = {0};
    cr_assert(capture_read(captured(cause_words[cause].name, version), &capture, &error), "%s",
              error.message);
    return capture;
}

static const struct run *prices_for(const struct capture *capture)
{
    return loaded(captured(capture->is_python ? "sync" : "coalescing", "slow"));
}

/* A line of seconds.txt is a cause, its slow time and its cured time. */
static double real_share_saved(enum cause cause)
{
    FILE *file = fopen(source_path("tests/data/captures/seconds.txt"), "r");
    cr_assert(file);
    const char *start = kept(text_format("%s ", cause_words[cause].name));
    double share = NO_VALUE;
    for (char line[128]; fgets(line, sizeof line, file);) {
        if (strncmp(line, start, strlen(start)) == 0) {
            char *rest = NULL;
            const double slow_s = strtod(line + strlen(start), &rest);
            share = 1 - strtod(rest, NULL) / slow_s;
        }
    }
    fclose(file);
    return share;
}

Test(diagnose_examples, the_true_cause_is_first_and_its_saving_is_near_the_real_one)
{
    double errors[CAUSE_COUNT];
    size_t in_range = 0;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        struct capture capture = read_example(cause, "slow");
        struct diagnosis diagnosis = diagnose(&capture, prices_for(&capture), NULL);
        const char *name = cause_words[cause].name;
        cr_assert_gt(diagnosis_priced(&diagnosis), 0, "%s", name);
        cr_expect_eq(diagnosis.findings[0].cause, cause, "%s", name);
        const struct estimate share =
            estimate_scale(diagnosis.findings[0].saving_s, 1 / capture.program_s);
        const double real = real_share_saved(cause);
        errors[cause] = fabs(share.value - real);
        in_range += share.low <= real && real <= share.high;
        cr_expect_lt(errors[cause], 0.15, "%s: %g for %g", name, share.value, real);
        diagnosis_free(&diagnosis);
        capture_free(&capture);
    }
    cr_expect_leq(median_of(errors, CAUSE_COUNT).value, 0.03);
    cr_expect_geq((double)in_range, 0.8 * CAUSE_COUNT);
}

Test(diagnose_examples, a_cured_example_is_promised_no_more_than_5_percent)
{
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        /* These have a second fault: tiny launches, and TF32 where 16 bits would do. */
        if (cause == CAUSE_SYNC || cause == CAUSE_PRECISION)
            continue;
        struct capture capture = read_example(cause, "cured");
        struct diagnosis diagnosis = diagnose(&capture, prices_for(&capture), NULL);
        cr_expect_geq(diagnosis.cured_s.value, 0.95 * capture.program_s, "%s",
                      cause_words[cause].name);
        diagnosis_free(&diagnosis);
        capture_free(&capture);
    }
}

static const struct {
    enum cause cause;
    const char *caller, *cure;
} in_python[] = {{CAUSE_SYNC, "sync.py:17", "torch.where"},
                 {CAUSE_PRECISION, "precision.py:14", "allow_tf32"},
                 {CAUSE_FUSION, "fusion.py:16", "torch.compile"},
                 {CAUSE_LAYOUT, "layout.py:14", "channels_last"},
                 {CAUSE_ALIGNMENT, "alignment.py:12", "multiple of 64"},
                 {CAUSE_COMPILE, "compile.py:18", "enable_cudnn_sdp"}};

Test(diagnose_examples, a_fault_in_python_has_its_line_cure_and_saving_without_counters)
{
    for (size_t i = 0; i < COUNT_OF(in_python); i++) {
        struct capture capture = read_example(in_python[i].cause, "slow");
        for (size_t kernel = 0; kernel < capture.kernel_count; kernel++)
            for (enum kernel_counter counter = 0; counter < KERNEL_COUNTER_COUNT; counter++)
                capture.kernels[kernel].counters[counter] = NO_VALUE;
        struct diagnosis diagnosis = diagnose(&capture, prices_for(&capture), NULL);
        const struct finding *first = diagnosis.findings;
        cr_assert_gt(diagnosis_priced(&diagnosis), 0);
        cr_expect_eq(first->cause, in_python[i].cause, "%s", in_python[i].caller);
        cr_expect_str_eq(first->caller, in_python[i].caller);
        EXPECT_HAS(first->cure, in_python[i].cure);
        cr_expect_float_eq(first->saving_s.value / capture.program_s,
                           real_share_saved(in_python[i].cause), 0.1, "%s", first->caller);
        cr_expect_leq(first->saving_s.high, capture.program_s);
        diagnosis_free(&diagnosis);
        capture_free(&capture);
    }
}

Test(diagnose_examples, a_fused_kernel_is_priced_as_measured_where_the_prices_have_that)
{
    const char *newer = copied(SLOW, "newer");
    edit_file(newer, "summary.csv", "\nlaunch,launch_wait_us,",
              "\nlaunch,fused_kernel_slowdown,1,,,x,,,,,,,,,,,,\nlaunch,launch_wait_us,");
    struct capture capture = read_example(CAUSE_FUSION, "slow");
    struct diagnosis assumed = diagnose(&capture, loaded(SLOW), NULL),
                     measured = diagnose(&capture, loaded(newer), NULL);
    const double real_s = real_share_saved(CAUSE_FUSION) * capture.program_s;
    cr_expect_lt(fabs(measured.findings[0].saving_s.value - real_s),
                 fabs(assumed.findings[0].saving_s.value - real_s));
    diagnosis_free(&assumed);
    diagnosis_free(&measured);
    capture_free(&capture);
}

Test(diagnose_examples, a_program_that_launches_only_graphs_is_not_told_to_use_one)
{
    struct capture capture = read_example(CAUSE_LAUNCHES, "slow");
    capture.kernels[0].graph_launches = capture.kernels[0].launches;
    struct diagnosis diagnosis = diagnose(&capture, loaded(SLOW), NULL);
    EXPECT_HAS(diagnosis.findings[0].cure, "do not synchronise between graphs");
    diagnosis_free(&diagnosis);
    capture_free(&capture);
}

Test(diagnose_examples, a_gate_refuses_what_is_no_capture_of_the_same_program)
{
    const char *before = captured("sync", "slow"), *archive = scratch_path("capture.tar.gz");
    run_program((const char *const[]){"/bin/tar", "-czf", archive, "-C", before, ".", NULL});
    const char *renamed = copied(CURED, "another");
    edit_file(renamed, "capture.csv", "program,coalescing", "program,another");
    edit_file(renamed, "kernels.csv", "scatter(", "strew(");
    const char *const cases[][3] = {{SLOW, renamed, "too little in common"},
                                    {before, source_path("results/h100"), "is no capture"},
                                    {before, scratch_path("missing"), "missing is no capture"},
                                    {archive, archive, "unpack it"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome_of_program outcome =
            WARPGAUGE("compare", "--fail-above", "10", cases[i][0], cases[i][1]);
        ASSERT_STATUS(outcome, 1);
        EXPECT_HAS(outcome.err, cases[i][2]);
        cr_expect_eq(count_of(outcome.out, "Cured"), 0);
    }
    cr_expect_eq(count_of(WARPGAUGE("compare", captured("sync", "cured"), before).out, "Cured"), 0);
}

Test(diagnose_examples, no_graph_is_offered_while_a_step_waits_for_a_value)
{
    cr_expect_eq(count_of(WARPGAUGE("diagnose", captured("sync", "slow")).out, "graph"), 0);
    EXPECT_HAS(WARPGAUGE("diagnose", captured("sync", "cured")).out, "torch.cuda.graph");
}

Test(diagnose_examples, no_two_rows_of_kernels_look_alike_and_none_is_lost)
{
    for (size_t i = 0; i < COUNT_OF(in_python); i++) {
        struct capture capture = read_example(in_python[i].cause, "slow");
        struct operations rows = operations_of(&capture);
        double total_s = 0;
        for (const struct operation *row = rows.items; row < rows.items + rows.count; row++) {
            total_s += row->total_s;
            for (const struct operation *other = rows.items; other < row; other++)
                cr_expect(!text_equal(row->name, other->name) ||
                              !text_equal(row->caller, other->caller),
                          "%s", row->name);
        }
        cr_expect_float_eq(total_s / capture.totals.kernels_s, 1, 1e-6);
        operations_free(&rows);
        capture_free(&capture);
    }
}

Test(diagnose_examples, a_capture_is_judged_again_as_it_was_on_the_card)
{
    const struct outcome_of_program outcome = WARPGAUGE("diagnose", SLOW);
    ASSERT_STATUS(outcome, 0);
    EXPECT_HAS(outcome.out, "1  coalescing: sink_structs, coalescing.cu:");
    EXPECT_HAS(outcome.out, "its loads use 5 of every 32 bytes");
    EXPECT_HAS(WARPGAUGE("diagnose", CURED).out, "The program is at the roof");
    /* With events, the kernel that fills the arrays begins no chain with the loop's. */
    EXPECT_HAS(WARPGAUGE("diagnose", source_path("tests/data/tutorial/cured")).out,
               "The program is at the roof");
}

Test(diagnose_examples, a_capture_that_lost_a_cell_is_refused_with_the_reason)
{
    const char *folder = copied(SLOW, "capture");
    edit_file(folder, "kernels.csv", "\nsink_structs(Grain*),", "\n");
    const struct outcome_of_program cut = WARPGAUGE("diagnose", folder);
    ASSERT_STATUS(cut, 1);
    EXPECT_HAS(cut.err, "kernels.csv");
}

Test(diagnose_examples, a_capture_with_a_counter_or_key_more_or_less_opens_and_says_so)
{
    const char *folder = copied(SLOW, "capture");
    edit_file(folder, "kernels.csv", "bank_conflicts", "a_later_counter");
    edit_file(folder, "capture.csv", "reserved_shared_bytes", "a_later_key");
    const struct outcome_of_program outcome = WARPGAUGE("diagnose", folder);
    ASSERT_STATUS(outcome, 0);
    EXPECT_HAS(outcome.out, "1  coalescing");
    EXPECT_HAS(outcome.out, "lacks reserved_shared_bytes, bank_conflicts");
}

Test(diagnose_examples, a_dependent_launch_is_offered_in_a_stream_only_where_the_host_is_ahead)
{
    const struct {
        double gap_s, architecture;
        bool is_offered;
    } cases[] = {{1e-6, 90, true}, {3e-6, 90, false}, {1e-6, 89, false}};
    struct capture capture = read_example(CAUSE_LAUNCHES, "slow");
    capture.waited_gaps = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        capture.launch_gaps = capture.launch_gaps_s / cases[i].gap_s;
        capture.kernels[0].launches = capture.launch_gaps;
        capture.card.architecture = cases[i].architecture;
        struct diagnosis diagnosis = diagnose(&capture, loaded(SLOW), NULL);
        const struct finding *first = diagnosis.findings;
        cr_assert_eq(first->cause, CAUSE_LAUNCHES);
        cr_expect_eq(strstr(first->cure, "dependent") != NULL, cases[i].is_offered);
        cr_expect_eq(first->saving_s.value > 0.99 * capture.launch_gaps_s, cases[i].is_offered);
        diagnosis_free(&diagnosis);
    }
    capture_free(&capture);
}
