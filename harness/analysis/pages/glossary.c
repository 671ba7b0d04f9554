#include "harness/analysis/pages/glossary.h"

#include "harness/analysis/compare/verdict.h"
#include "harness/analysis/pages/html.h"
#include "harness/core/base/memory.h"

static const char *const terms[][2] = {
    {"point", "One setting of an experiment, timed several times. A figure shows its median and "
              "its 95% interval. A solid line is a model."},
    {"constant", "A number that an experiment works out from its points."},
    {"ceiling", "The best rate that was reached. Its peak is the theoretical rate, from the card's "
                "clocks and units."},
    {"cost, cure", "How many times slower a bottleneck makes the work, and how many times faster "
                   "its remedy makes it."},
    {"card, link, host", "What a number describes: the GPU; its bus and driver; or the CPU and its "
                         "memory. The host's numbers say nothing of the card."},
    {"doubt", "A known reason why a number may be wrong, such as another process on the card. A ? "
              "marks a doubted point."},
    {"failed, skipped",
     "A point fails on a wrong result or a CUDA error. It is skipped if it does not fit the card."},
    {"counter", "The hardware's own count of what a kernel did, read after the timing. A mismatch "
                "is a reading outside what the experiment expects."},
    {"SM, warp, lane", "An SM is one of the card's multiprocessors. A warp is 32 threads, its "
                       "lanes, that execute together."},
    {"units", "GB is 10⁹ bytes; KiB, MiB and GiB are powers of 1024. A multiply-add counts as two "
              "operations. A cycle is one of the SM's clock."},
};

static const char *const verdict_meanings[VERDICT_COUNT] = {
    [VERDICT_SAME] = "The change and both intervals are within 3%.",
    [VERDICT_BETTER] = "A gain that is larger than the noise. The number after it is this run's "
                       "value over the first run's.",
    [VERDICT_WORSE] =
        "A loss that is larger than the noise. A cost or a cure is judged by its slow "
        "or its cured case, which then has a row of its own.",
    [VERDICT_DIFFERS] = "A clear change that is not judged: in a size, in a model's error, or in a "
                        "ratio that its control may have moved.",
    [VERDICT_UNCLEAR] = "The noise is too large to say.",
    [VERDICT_MISSING] = "The first run has the constant, and this one does not.",
    [VERDICT_NEW] = "This run has the constant, and the first does not.",
};

void glossary_print(FILE *page, bool with_verdicts)
{
    html_open_section(page, "terms", "Terms");
    fputs("<dl>\n", page);
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        HTML(page, "<dt>@<dd>@\n", terms[i][0], terms[i][1]);
    fputs("</dl>\n", page);
    if (with_verdicts) {
        fputs("<h3 id=verdicts>Verdicts, each against the first run</h3>\n<dl>\n", page);
        for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            if (verdict_meanings[verdict])
                HTML(page, "<dt class=@>@<dd>@\n", verdict_names[verdict], verdict_names[verdict],
                     verdict_meanings[verdict]);
        fputs("</dl>\n", page);
    }
    html_close_section(page);
}
