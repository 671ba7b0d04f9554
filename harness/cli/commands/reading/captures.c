#include "harness/cli/commands/reading/captures.h"

#include "harness/analysis/pages/diagnosis_page.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/reading/for_diagnose.h"
#include "harness/profiler/capture/capture_read.h"
#include "harness/profiler/diagnosis/before_after.h"

struct judged {
    struct capture capture;
    struct run prices;
    struct diagnosis diagnosis;
};

bool operands_are_captures(const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (!is_capture(arguments->operands.items[i]))
            return false;
    return true;
}

static bool judge(const char *folder, struct judged *judged, struct error *error)
{
    if (!read_capture(folder, &judged->capture, &judged->prices, error))
        return false;
    judged->diagnosis = diagnose(&judged->capture, &judged->prices, NULL);
    return judged->capture.program_s > 0 || fail(error, "the capture %s has no GPU work", folder);
}

static void judged_free(struct judged *judged)
{
    diagnosis_free(&judged->diagnosis);
    capture_free(&judged->capture);
    run_free(&judged->prices);
}

static bool takes_only(const struct arguments *arguments, const char *allowed, struct error *error)
{
    for (size_t i = 0; i < MAX_OPTIONS; i++)
        if (arguments->values[i].count > 0 &&
            !text_equal(arguments->command->options[i].name, allowed))
            return fail_as(error, ERROR_USAGE,
                           "--%s is for runs, and not for the captures of diagnose",
                           arguments->command->options[i].name);
    return true;
}

bool compare_captures(const struct arguments *arguments, struct error *error)
{
    unsigned format = DIAGNOSIS_TABLE;
    if (!takes_only(arguments, "format", error) ||
        !option_choice(arguments, "format", &format, error))
        return false;
    if (arguments->operands.count != 2 || format > DIAGNOSIS_MARKDOWN)
        return fail_as(
            error, ERROR_USAGE,
            "captures are compared two at a time, before and after, as a table, csv or markdown");
    struct judged before = {0}, after = {0};
    const bool ok = judge(arguments->operands.items[0], &before, error) &&
                    judge(arguments->operands.items[1], &after, error);
    if (ok)
        before_after_print(&before.diagnosis, &after.diagnosis, format, stdout);
    judged_free(&before);
    judged_free(&after);
    return ok;
}

bool report_capture(const struct arguments *arguments, const char *out, struct error *error)
{
    if (arguments->operands.count > 1)
        return fail_as(error, ERROR_USAGE,
                       "a report is of one capture; to set two side by side, use compare");
    struct judged judged = {0};
    const bool ok = takes_only(arguments, "out", error) &&
                    judge(arguments->operands.items[0], &judged, error) &&
                    diagnosis_page_write(&judged.diagnosis, out, error);
    judged_free(&judged);
    return ok;
}
