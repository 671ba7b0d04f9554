#include "harness/analysis/checks/checklist_print.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"

#include <stdio.h>
#include <time.h>

/* A checklist's texts have no line breaks. */
static void print_label(const char *before, const char *name, const char *value)
{
    printf("%s%s=\"", before, name);
    for (; *value; value++)
        printf("%s%c", *value == '"' || *value == '\\' ? "\\" : "", *value);
    putchar('"');
}

static void print_sample(const char *metric, const struct checklist *card, const char *label,
                         const char *word, double value)
{
    if (!isfinite(value))
        return;
    fputs(metric, stdout);
    print_label("{", "model", card->model);
    print_label(",", "host", card->host);
    print_label(",", "pci_address", card->pci_address);
    print_label(",", "uuid", card->uuid);
    if (label)
        print_label(",", label, word);
    printf("} %s\n", as_cell(value).text);
}

static const char *open_gauge(const char *metric, const char *help)
{
    printf("# HELP %s %s\n# TYPE %s gauge\n", metric, help, metric);
    return metric;
}

static double started_seconds(const struct checklist *card)
{
    struct tm time = {0};
    return strptime(card->started, "%Y-%m-%dT%H:%M:%SZ", &time) ? (double)timegm(&time) : NO_VALUE;
}

static double failed(const struct card_check *check)
{
    return check->result == RESULT_FAIL ? 1 : check->result == RESULT_PASS ? 0 : NO_VALUE;
}

static double measured_ratio(const struct card_check *check)
{
    return check->value / check->reference;
}

static double limit_ratio(const struct card_check *check)
{
    return check->limit / check->reference;
}

void checklists_print_prometheus(const struct checklist *cards, size_t count)
{
    static const struct {
        const char *metric, *help;
        double (*value)(const struct card_check *check);
    } gauges[] = {
        {"warpgauge_check_failed",
         "1 if the check failed and 0 if it passed; absent if it was not judged.", failed},
        {"warpgauge_check_measured_ratio",
         "What was measured, over the peak or other reference that it is held against.",
         measured_ratio},
        {"warpgauge_check_limit_ratio", "Where the check starts to fail, over the same reference.",
         limit_ratio},
    };
    static const enum card_verdict verdicts[] = {CARD_SOUND, CARD_BAD, CARD_UNSURE};
    const struct checklist *const end = cards + count;
    const char *metric =
        open_gauge("warpgauge_card_verdict", "1 for the card's verdict, and 0 for the other two.");
    for (const struct checklist *card = cards; card < end; card++)
        for (size_t i = 0; i < COUNT_OF(verdicts); i++)
            print_sample(metric, card, "verdict", check_verdict_name(verdicts[i]),
                         verdicts[i] == checklist_verdict(card));
    metric = open_gauge("warpgauge_card_doubt", "1 if the run has this doubt, and 0 if not.");
    for (const struct checklist *card = cards; card < end; card++)
        for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
            print_sample(metric, card, "doubt", doubt_words[doubt].name,
                         (card->doubts & DOUBT(doubt)) != 0);
    metric = open_gauge("warpgauge_card_measured_timestamp_seconds", "When the measuring began.");
    for (const struct checklist *card = cards; card < end; card++)
        print_sample(metric, card, NULL, NULL, started_seconds(card));
    for (size_t gauge = 0; gauge < COUNT_OF(gauges); gauge++) {
        metric = open_gauge(gauges[gauge].metric, gauges[gauge].help);
        for (const struct checklist *card = cards; card < end; card++)
            for (size_t i = 0; i < card->count; i++)
                print_sample(metric, card, "check", card->checks[i].name,
                             gauges[gauge].value(&card->checks[i]));
    }
}

void print_prometheus_up(const char *target, bool is_up)
{
    char phrase[PHRASE_BYTES];
    set_phrase(phrase, target);
    fputs(open_gauge("warpgauge_up", "1 if every card was measured and checked with no error, and "
                                     "0 if not, as when the driver is dead."),
          stdout);
    print_label("{", "target", phrase);
    printf("} %d\n", is_up);
}
