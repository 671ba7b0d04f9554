#include "harness/analysis/checks/losses.h"

#include "harness/analysis/checks/physics.h"
#include "harness/core/model/title.h"

#include <fnmatch.h>
#include <stdlib.h>

/* What an administrator knows of a card, and the figures that speak for each. They give a loss its
 * words, and have no say in the verdict. The first that lost gives the advice. */
static const struct {
    const char *name, *glob, *advice;
} parts[PART_OF_CARD_COUNT] = {
    {"one SM", "slowest_sm_slowdown", SM_ADVICE},
    {"arithmetic", "@(loaded_sm_mhz|fp??_gflop_per_s|int32_gop_per_s)", CLOCK_ADVICE},
    {"memory", "dram_*", DRAM_ADVICE},
    {"the cache", "l[12]_@(read|latency)_*", CLOCK_ADVICE},
    {"tensor arithmetic", "tensor_*_per_s", CLOCK_ADVICE},
    {"atomic addition", "atomic_*_per_s",
     "Reset the card and measure again. If the loss stays, have the card replaced."},
    {"copying over the link", "pinned_?2?_gb_per_s", COPY_ADVICE},
    {"launching a kernel", "launch_*_us",
     "Compare the hosts' CPU governors, BIOS settings and drivers."},
};

static char *describe(const struct weighing *weighing)
{
    const struct constant *figure = &weighing->figure;
    const struct difference difference = weighing->difference;
    char *words = difference_is_of_case(difference)
                      ? text_format("the %s of %s %s", case_name(figure->kind), figure->experiment,
                                    figure->name)
                      : text_format("%s %s", figure->experiment, figure->name);
    if (difference.verdict == VERDICT_FAILED)
        text_append(&words, " ", "failed");
    else if (weighing->result == RESULT_NOT_MEASURED)
        text_append(&words, " ", "is missing%s",
                    difference.verdict == VERDICT_NEW ? " from the good run" : "");
    else if (difference.verdict != VERDICT_WORSE && weighing->result == RESULT_DOUBTED)
        text_append(&words, " ", "has no sound figure to be held against");
    else if (difference.behind.unit)
        text_append(&words, " ", "is %s by %.1f%%, from %s",
                    difference.loss > 0 ? "worse" : "better", 100 * fabs(difference.loss),
                    difference_behind_text(difference).text);
    else
        text_append(&words, " ", "is %s by %.1f%%, from %s to %s",
                    difference.loss > 0 ? "worse" : "better", 100 * fabs(difference.loss),
                    as_measure(weighing->reference, figure->unit).text,
                    as_measure(figure->estimate.value, figure->unit).text);
    if (weighing->result == RESULT_UNCLEAR)
        text_append(&words, ", ", "but too noisy to be sure");
    else if (figure->doubts && weighing->result != RESULT_NOT_MEASURED)
        text_append(&words, " ", "(doubted: %s)", doubts_text(figure->doubts).text);
    return words;
}

void losses_add(struct losses *losses, struct weighing weighing)
{
    const struct constant *figure = &weighing.figure;
    const int graver = gravity(weighing.result) - gravity(losses->worst.result);
    losses->like_worst = graver > 0 ? 1 : losses->like_worst + (graver == 0);
    /* A ceiling says more plainly what is wrong than a ratio that rests on it. */
    const int plainer =
        (figure->kind == KIND_CEILING) - (losses->worst.figure.kind == KIND_CEILING);
    if (losses->count++ == 0 ||
        (graver    ? graver > 0
         : plainer ? plainer > 0
                   : weighing.difference.loss > losses->worst.difference.loss))
        losses->worst = weighing;
    for (size_t i = 0; weighing.result == RESULT_FAIL && i < COUNT_OF(parts); i++)
        if (fnmatch(parts[i].glob, figure->name, FNM_EXTMATCH) == 0)
            losses->of_part[i] = fmax(losses->of_part[i], weighing.difference.loss);
    const enum verdict verdict = weighing.difference.verdict;
    if (!losses->deviations ||
        (weighing.result == RESULT_PASS &&
         (losses->of_points || (verdict != VERDICT_BETTER && verdict != VERDICT_WORSE))))
        return;
    char *words = describe(&weighing);
    deviations_add(losses->deviations,
                   (struct deviation){figure->experiment, figure->name, weighing.result,
                                      figure->estimate.value, weighing.reference, verdict,
                                      figure->subject, figure->doubts, words});
    free(words);
}

/* Such as "memory is 20% slower than on its peers, the cache 8%". */
static char *describe_failure(const struct losses *losses, const char *good, const char **advice)
{
    char *words = NULL;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!(losses->of_part[i] > 0))
            continue;
        if (words) {
            text_append(&words, ", ", "%s %.0f%%", parts[i].name, 100 * losses->of_part[i]);
            continue;
        }
        words = text_format("%s is %.0f%% slower than on %s", parts[i].name,
                            100 * losses->of_part[i], good);
        *advice = parts[i].advice;
    }
    if (words)
        return words;
    char *title = figure_title(losses->worst.figure.name, losses->worst.figure.unit);
    words = text_format("“%s” is %.0f%% worse than on %s", title,
                        100 * losses->worst.difference.loss, good);
    free(title);
    return words;
}

void losses_conclude(const struct losses *losses, const char *good, struct card_check *found)
{
    const struct weighing *worst = &losses->worst;
    const char *noun = losses->of_points ? "point" : "figure";
    if (!losses->of_points) {
        found->unit = unit_name(UNIT_RATIO);
        found->value = worst->difference.ratio;
        found->reference = 1;
    }
    char *words = NULL;
    if (worst->excuse)
        words = text_format("no clear loss: %s is %.0f%% worse, but %s", worst->figure.name,
                            100 * worst->difference.loss, worst->excuse);
    else if (worst->result == RESULT_PASS)
        words = text_format("%s %zu %s%s", losses->of_points ? "no gap in" : "no clear loss in",
                            losses->count, noun, losses->count == 1 ? "" : "s");
    else if (worst->result == RESULT_FAIL && !losses->of_points)
        words = describe_failure(losses, good, &found->advice);
    else if (worst->result == RESULT_NOT_MEASURED && losses->like_worst > 1)
        words = text_format("%zu %ss are missing%s, such as those of %s", losses->like_worst, noun,
                            worst->difference.verdict == VERDICT_NEW ? " from the good run" : "",
                            worst->figure.experiment);
    else
        words = describe(worst);
    conclude(found, worst->result, "%s", words);
    free(words);
}
