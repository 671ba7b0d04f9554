/* The four rules of thumb, and what each found. */

#include "harness/analysis/advise/advice_text.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text_table.h"

#include <stdlib.h>

static char *items_evidence(const struct advice *advice)
{
    const struct workload *workload = &advice->question.workload;
    if (workload->serial)
        return text_copy("each needs the one before");
    return text_copy(isnan(workload->items) ? "give --items" : as_rounded(workload->items).text);
}

static char *intensity_evidence(const struct advice *advice)
{
    if (isnan(advice->flop_per_byte))
        return text_copy("give --flop-per-item and --bytes-per-item");
    return text_copy(isinf(advice->flop_per_byte)
                         ? "no memory traffic"
                         : as_under(advice->flop_per_byte, LEAST_FLOP_PER_BYTE).text);
}

static char *transfers_evidence(const struct advice *advice)
{
    if (advice->checks[CHECK_TRANSFERS] == CHECK_UNKNOWN)
        return text_copy("give --upload and --download, or --resident");
    if (advice->too_large)
        return text_copy("too large for the card");
    if (advice->question.workload.resident)
        return text_copy("resident");
    return text_format("%s, to save %s", as_duration(advice->gpu.transfer_s).text,
                       advice->saved_s > 0 ? as_duration(advice->saved_s).text : "nothing");
}

static char *latency_evidence(const struct advice *advice)
{
    if (isnan(advice->question.budget_s))
        return text_copy("no budget");
    return text_format("%s, for %s with a tail of %s", as_duration(advice->question.budget_s).text,
                       as_duration(advice->latency_s).text, as_duration(advice->tail_s).text);
}

void advice_print_checks(const struct advice *advice, FILE *stream)
{
    static const struct {
        const char *demand;
        char *(*evidence)(const struct advice *advice);
    } checks[CHECK_COUNT] = {
        [CHECK_ITEMS] = {"at least 100000 independent items", items_evidence},
        [CHECK_INTENSITY] = {"at least 1 FLOP a byte", intensity_evidence},
        [CHECK_TRANSFERS] = {"resident, or transfers that pay", transfers_evidence},
        [CHECK_LATENCY] = {"a budget above 1 ms and the p99", latency_evidence},
    };
    struct text_table table = {"lll"};
    TEXT_TABLE_ADD(&table, "reason, by rule of thumb", "result", "found");
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        char *evidence = checks[i].evidence(advice);
        TEXT_TABLE_ADD(&table, checks[i].demand, check_result_names[advice->checks[i]], evidence);
        free(evidence);
    }
    text_table_print(&table, stream);
}
