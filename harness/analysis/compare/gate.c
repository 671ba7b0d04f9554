#include "harness/analysis/compare/gate.h"

#include "harness/core/base/units.h"

#include <stdio.h>
#include <stdlib.h>

/* Enough to see what went wrong; the table has the rest. */
enum { MOST_NAMED = 10 };

bool gate_is_set(const struct gate *gate)
{
    return !isnan(gate->allowed_loss);
}

/* Counts a failure, and tells of it unless many have been told. */
PRINTF_LIKE(2) static void gate_stop(struct gate *gate, const char *format, ...)
{
    if (!gate_is_set(gate) || gate->failures++ >= MOST_NAMED)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    fflush(stdout);
    tell("%s", text);
    free(text);
}

void gate_fail_check(struct gate *gate, const char *run, const char *words)
{
    gate->failed_checks += gate_is_set(gate);
    gate_stop(gate, "%s: %s", run, words);
}

void gate_judge(struct gate *gate, const char *run, const char *experiment, const char *name,
                struct difference difference, doubt_set doubts)
{
    gate->doubted += doubts != 0;
    if (difference.verdict == VERDICT_UNCLEAR && difference.loss > gate->allowed_loss) {
        gate->unclear_losses++;
        gate->greatest_unclear_loss = fmax(gate->greatest_unclear_loss, difference.loss);
    }
    if (!difference_fails(difference, gate->allowed_loss))
        return;
    if (difference.verdict == VERDICT_WORSE)
        gate_stop(gate, "%s: %s %s is worse by %.1f%%%s%s%s%s", run, experiment, name,
                  100 * difference.loss, difference.behind.unit ? ", from " : "",
                  difference_behind_text(difference).text, doubts ? ", but is doubted: " : "",
                  doubts_text(doubts).text);
    else
        gate_stop(gate, "%s: %s %s %s", run, experiment, name,
                  difference.verdict == VERDICT_FAILED ? "failed" : "is missing");
}

static void judge_line(struct gate *gate, struct runs runs, const struct line_up *line,
                       bool losses_too)
{
    const bool is_judged = gate->judges_host || line_part(line) != PART_HOST;
    gate->judged += is_judged && !isnan(line->entries[0].value);
    for (size_t run = 1; run < runs.count; run++) {
        const struct difference difference = line->entries[run].difference;
        if (!line->entries[run].compared)
            continue;
        /* A wrong result counts whoever timed it. */
        if (difference.verdict == VERDICT_FAILED ||
            (is_judged && (losses_too || difference.verdict == VERDICT_MISSING)))
            gate_judge(gate, runs.items[run].name, line->experiment, line->name, difference,
                       line_doubts(line, run));
        else if (losses_too && gate_is_set(gate))
            gate->host_losses += difference_fails(difference, gate->allowed_loss);
    }
}

void gate_judge_all(struct gate *gate, const struct comparison *comparison, bool losses_too)
{
    for (size_t i = 0; i < comparison->line_count; i++)
        judge_line(gate, comparison->runs, &comparison->lines[i], losses_too);
}

bool gate_conclude(const struct gate *gate, struct error *error)
{
    fflush(stdout);
    if (gate->unclear_losses > 0)
        tell("%zu unclear figure%s lost up to %.1f%%, and passed because noise may explain it",
             gate->unclear_losses, gate->unclear_losses == 1 ? "" : "s",
             100 * gate->greatest_unclear_loss);
    if (gate->host_losses > 0)
        tell("%zu of the host's figures %s worse or missing; only --host makes that a failure",
             gate->host_losses, gate->host_losses == 1 ? "is" : "are");
    if (gate->doubted > 0 && gate_is_set(gate))
        tell("%zu of the figures %s doubted, so the gate may be wrong about %s; measure again",
             gate->doubted, gate->doubted == 1 ? "is" : "are", gate->doubted == 1 ? "it" : "them");
    if (gate->failures == 0)
        return true;
    const size_t checks = gate->failed_checks, figures = gate->failures - checks;
    char *text =
        checks > 0 ? text_format("%zu check%s failed", checks, checks == 1 ? "" : "s") : NULL;
    if (figures > 0)
        text_append(&text, ", and ", "%zu figure%s worse by more than %s%%, missing or failed",
                    figures, figures == 1 ? " is" : "s are",
                    as_cell(100 * gate->allowed_loss).text);
    fail(error, "%s", text);
    free(text);
    return false;
}
