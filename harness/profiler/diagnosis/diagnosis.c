#include "harness/profiler/diagnosis/diagnosis.h"

#include "harness/core/store/caveats.h"
#include "harness/profiler/diagnosis/elsewhere.h"
#include "harness/profiler/diagnosis/remarks.h"
#include "harness/profiler/rules/rules.h"

#include <stdlib.h>
#include <string.h>

static int by_saving(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    const double first = finding_weight_s(a), second = finding_weight_s(b);
    if (first != second)
        return first > second ? -1 : 1;
    if (a->time_s != b->time_s)
        return a->time_s > b->time_s ? -1 : 1;
    return a->cause != b->cause ? (int)a->cause - (int)b->cause : strcmp(a->where, b->where);
}

static struct estimate judge_calls(struct diagnosis *diagnosis, const struct rates *rates)
{
    struct replay replay = replay_open(diagnosis, rates);
    judge_libraries(&replay);
    judge_fusion(&replay);
    if (diagnosis->capture->is_python)
        judge_host(&replay);
    judge_graphs(&replay);
    return replay_close(&replay);
}

/* The second saves its share of what the first leaves. */
static struct estimate one_upon_other(struct estimate first, struct estimate second,
                                      double program_s)
{
    return (struct estimate){first.value + second.value * fmax(0, 1 - first.value / program_s),
                             first.low + second.low * fmax(0, 1 - first.low / program_s),
                             first.high + second.high * fmax(0, 1 - first.high / program_s)};
}

static void judge(struct diagnosis *diagnosis, const struct rates *rates)
{
    const struct capture *capture = diagnosis->capture;
    const struct estimate in_calls_s = judge_calls(diagnosis, rates);
    const struct estimate in_kernels_s = judge_kernels(diagnosis, rates);
    const struct estimate on_card_s = estimate_sum(in_kernels_s, judge_copies(diagnosis, rates));
    const double busy_s = fmax(0, capture->seconds[ACCOUNT_KERNELS] +
                                      capture->seconds[ACCOUNT_COPIES] - on_card_s.value);
    const struct estimate saved_s =
        one_upon_other(in_calls_s, estimate_sum(on_card_s, judge_gaps(diagnosis, rates, busy_s)),
                       capture->program_s);
    /* However short the kernels become, the host still has to launch them. */
    double least_s = 0;
    for (size_t i = 0; i < capture->kernel_count; i++)
        least_s += capture->kernels[i].launches * fmax(0, rates->graph_launch_s);
    least_s = fmin(least_s, capture->program_s / 2);
    diagnosis->cured_s = (struct estimate){fmax(least_s, capture->program_s - saved_s.value),
                                           fmax(least_s, capture->program_s - saved_s.high),
                                           fmax(least_s, capture->program_s - saved_s.low)};
    diagnosis->unexplained_s += capture->seconds[ACCOUNT_UNEXPLAINED];
    if (diagnosis->finding_count > 1)
        qsort(diagnosis->findings, diagnosis->finding_count, sizeof *diagnosis->findings,
              by_saving);
}

struct diagnosis diagnose(const struct capture *capture, const struct run *prices,
                          const struct run *other)
{
    struct diagnosis diagnosis = {.capture = capture,
                                  .ceilings =
                                      allocate(capture->kernel_count, sizeof *diagnosis.ceilings),
                                  .framework = framework_of(capture),
                                  .is_cured = allocate(capture->kernel_count, sizeof(bool)),
                                  .elsewhere_s = NO_ESTIMATE};
    if (other && (is_same_model(&capture->card, other) || table_rows(&prices->summary) == 0))
        prices = other;
    const struct rates rates = rates_for(&capture->card, prices);
    judge(&diagnosis, &rates);
    diagnosis.is_fragment = capture_is_fragment(capture);
    if (diagnosis.is_fragment)
        diagnosis.finding_count = 0;
    other = other ? other : prices;
    if (capture->program_s > 0 && !diagnosis.is_fragment && table_rows(&other->summary) > 0 &&
        !is_same_model(&capture->card, other)) {
        const struct rates there = rates_of(other);
        diagnosis.other_card =
            pool_adopt(&diagnosis.pool, text_copy(run_metadata(other, "gpu_name")));
        if (there.work_per_s[RESOURCE_DRAM] > 0 && there.work_per_s[RESOURCE_FP32] > 0)
            diagnosis.elsewhere_s = estimate_elsewhere(capture, &rates, &there);
        /* The two cards' tensor rates are compared. */
        const struct run *const runs[] = {prices, other};
        for (size_t i = 0; i < (prices == other ? 1 : COUNT_OF(runs)); i++) {
            char *caveat = run_describe_mma_only(runs[i], run_metadata(runs[i], "gpu_name"));
            if (caveat)
                words_add(&diagnosis.remarks, pool_adopt(&diagnosis.pool, caveat));
        }
    }
    add_remarks(&diagnosis, prices, &rates);
    return diagnosis;
}

size_t diagnosis_priced(const struct diagnosis *diagnosis)
{
    size_t count = 0;
    while (count < diagnosis->finding_count && !isnan(diagnosis->findings[count].saving_s.value))
        count++;
    return count;
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    free(diagnosis->findings);
    free(diagnosis->ceilings);
    free(diagnosis->is_cured);
    words_free(&diagnosis->remarks);
    pool_free(&diagnosis->pool);
}
