#include "harness/profiler/diagnosis/remarks.h"

static PRINTF_LIKE(2) void remark(struct diagnosis *diagnosis, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    words_add(&diagnosis->remarks, pool_adopt(&diagnosis->pool, text_vformat(format, arguments)));
    va_end(arguments);
}

static const char *why_uncounted(const struct kernel_record *kernel)
{
    if (*kernel->uncounted)
        return kernel->uncounted;
    if (kernel->graph_launches == kernel->launches)
        return "it runs only inside graphs";
    return kernel->launches < 20
               ? "it needs about 20 launches of one shape, unless the program is "
                 "small enough to replay it"
               : "the time for counting went to other kernels; choose it with --kernel";
}

static void remark_on_counters(struct diagnosis *diagnosis)
{
    const struct capture *capture = diagnosis->capture;
    const double share = diagnosis->uncounted_s / capture->program_s;
    if (*capture->no_counters && diagnosis->uncounted_s > 0) {
        remark(diagnosis, "No counters, so only the grid is judged inside a kernel: %s.",
               capture->no_counters);
        return;
    }
    const struct kernel_record *longest = NULL;
    for (const struct kernel_record *kernel = capture->kernels;
         kernel < capture->kernels + capture->kernel_count; kernel++)
        if (!kernel_is_counted(kernel) && (!longest || kernel->total_s > longest->total_s))
            longest = kernel;
    if (longest && share >= 2 * LEAST_SHARE)
        remark(diagnosis,
               "Counters cover %.0f%% of the kernels' time. The longest kernel without them is %s: "
               "%s.",
               100 * fmax(0, 1 - diagnosis->uncounted_s / capture->seconds[ACCOUNT_KERNELS]),
               (const char *)pool_adopt(&diagnosis->pool, kernel_short_name(longest)),
               why_uncounted(longest));
}

static void remark_on_dram(struct diagnosis *diagnosis)
{
    const struct capture *capture = diagnosis->capture;
    for (const struct kernel_record *kernel = capture->kernels;
         kernel < capture->kernels + capture->kernel_count; kernel++) {
        if (kernel_is_counted(kernel) && isnan(kernel->counters[COUNTED_DRAM_READ_BYTES])) {
            remark(diagnosis, "DRAM's bytes were not counted, so no kernel is judged against "
                              "DRAM's ceiling, and savings may be too low.");
            return;
        }
    }
}

static void remark_on_prices(struct diagnosis *diagnosis, const struct run *prices,
                             const struct rates *rates)
{
    if (*rates->missing)
        remark(diagnosis,
               "The prices lack the experiments %s, so some ceilings are theoretical or left out; "
               "give --prices a run that has them.",
               rates->missing);
    if (table_rows(&prices->summary) > 0 && !is_same_model(&diagnosis->capture->card, prices))
        remark(
            diagnosis,
            "The prices are those of %s, scaled to this card by the two cards' theoretical peaks.",
            run_metadata(prices, "gpu_name"));
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (rates->doubts & DOUBT(doubt))
            remark(diagnosis, "The prices are doubted (%s). %s. %s.", doubt_words[doubt].name,
                   doubt_words[doubt].cause, doubt_words[doubt].remedy);
}

void add_remarks(struct diagnosis *diagnosis, const struct run *prices, const struct rates *rates)
{
    const struct capture *capture = diagnosis->capture;
    if (*capture->failure)
        remark(diagnosis, "The program %s. This is what it had done until then.", capture->failure);
    if (*capture->no_trace)
        remark(diagnosis, "A process could not be traced: %s.", capture->no_trace);
    if (capture->lost_kernels > 0)
        remark(diagnosis,
               "%.0f launch%s left no record. Either a kernel faulted, or a signal ended the "
               "process, or it uses CUPTI itself, as torch.profiler does: only one profiler can "
               "work at a time, so turn its "
               "own off.",
               capture->lost_kernels, capture->lost_kernels == 1 ? "" : "es");
    if (diagnosis->finding_count > 0 && !*diagnosis->findings[0].caller && capture->no_callers &&
        *capture->no_callers)
        remark(diagnosis, "The calling line is unknown: %s.", capture->no_callers);
    if (capture->lacks)
        remark(diagnosis, "The capture lacks %s, so a cause that only those show is missed.",
               capture->lacks);
    if (capture->cards > 1)
        remark(diagnosis,
               "It used %.0f cards. They are judged as one, at the first one's prices, and time "
               "counts as idle only when all are idle.",
               capture->cards);
    if (capture->program_s > 0) {
        remark_on_counters(diagnosis);
        remark_on_dram(diagnosis);
        remark_on_prices(diagnosis, prices, rates);
    }
}
