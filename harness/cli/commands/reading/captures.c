#include "harness/cli/commands/reading/captures.h"

#include "harness/analysis/pages/diagnosis_page.h"
#include "harness/analysis/pages/trace_export.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/reading/for_diagnose.h"
#include "harness/profiler/capture/capture_read.h"
#include "harness/profiler/diagnosis/before_after.h"

struct judged {
    struct capture capture;
    struct run prices;
    struct diagnosis diagnosis;
};

size_t count_captures(struct words operands)
{
    size_t count = 0;
    for (size_t i = 0; i < operands.count; i++)
        count += is_capture(operands.items[i]);
    return count;
}

static bool judge(const char *folder, struct judged *judged, struct error *error)
{
    if (!is_capture(folder))
        return fail(error,
                    "%s is no capture of diagnose: there is no such folder with a capture.csv",
                    folder);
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

static bool takes_only(const struct arguments *arguments, struct words allowed, struct error *error)
{
    for (size_t i = 0; i < MAX_OPTIONS; i++)
        if (arguments->values[i].count > 0 &&
            !words_have(allowed, arguments->command->options[i].name))
            return fail_as(error, ERROR_USAGE,
                           "--%s is for runs, and not for the captures of diagnose",
                           arguments->command->options[i].name);
    return true;
}

static enum exit_status pass_gate(const struct pair *pair, double allowed_loss, struct error *error)
{
    const double loss = pair->seconds[AFTER] / pair->seconds[BEFORE] - 1;
    fflush(stdout);
    if (pair->obstacles.count > 0)
        return exit_status_of(
            fail(error, "--fail-above cannot judge these captures. %s", pair->obstacles.items[0]),
            error);
    if (loss <= allowed_loss)
        return EXIT_DONE;
    fail(error, "%s takes %s%% longer, and --fail-above allows %g%%",
         pair->by_step ? "a step" : "the program", as_rounded(100 * loss).text, 100 * allowed_loss);
    return EXIT_WORSE;
}

enum exit_status compare_captures(const struct arguments *arguments, double allowed_loss,
                                  struct error *error)
{
    unsigned format = DIAGNOSIS_TABLE;
    if (!takes_only(arguments, WORDS("format", "fail-above"), error) ||
        !option_choice(arguments, "format", &format, error))
        return EXIT_USAGE;
    if (arguments->operands.count != 2 || format > DIAGNOSIS_MARKDOWN) {
        fail_as(
            error, ERROR_USAGE,
            "captures are compared two at a time, before and after, as a table, csv or markdown");
        return EXIT_USAGE;
    }
    struct judged before = {0}, after = {0};
    enum exit_status status = exit_status_of(judge(arguments->operands.items[0], &before, error) &&
                                                 judge(arguments->operands.items[1], &after, error),
                                             error);
    if (status == EXIT_DONE) {
        struct pair pair = pair_of(&before.capture, &after.capture);
        before_after_print(&pair, &before.diagnosis, &after.diagnosis, format, stdout);
        status = isnan(allowed_loss) ? EXIT_DONE : pass_gate(&pair, allowed_loss, error);
        pair_free(&pair);
    }
    judged_free(&before);
    judged_free(&after);
    return status;
}

bool report_capture(const struct arguments *arguments, const char *out, struct error *error)
{
    if (arguments->operands.count > 1)
        return fail_as(error, ERROR_USAGE,
                       "a report is of one capture; to set two side by side, use compare");
    struct judged judged = {0};
    const bool ok =
        takes_only(arguments, WORDS("out"), error) &&
        judge(arguments->operands.items[0], &judged, error) &&
        (is_trace_name(out) ? trace_export_write(&judged.diagnosis, out, error)
                            : diagnosis_page_write(&judged.diagnosis, &judged.prices, out, error));
    judged_free(&judged);
    return ok;
}
