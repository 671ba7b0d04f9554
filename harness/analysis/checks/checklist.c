#include "harness/analysis/checks/checklist.h"

#include "harness/core/store/caveats.h"

#include <stdlib.h>
#include <string.h>

const char *const card_check_result_names[] = {"pass",         "fail",    "not judged",
                                               "not measured", "doubted", "unclear"};

void set_phrase(char phrase[PHRASE_BYTES], const char *text)
{
    const size_t length = text_utf8_length(text, strnlen(text, PHRASE_BYTES - 1));
    memcpy(phrase, text, length);
    phrase[length] = '\0';
    text_flatten(phrase);
}

void checklist_start(struct checklist *checklist, const struct run *run)
{
    set_phrase(checklist->model, run_metadata(run, "gpu_name"));
    set_phrase(checklist->host, run_metadata(run, "host"));
    set_phrase(checklist->pci_address, run_metadata(run, "pci_address"));
    set_phrase(checklist->uuid, run_metadata(run, "uuid"));
    set_phrase(checklist->started, run_metadata(run, "started"));
    checklist->doubts = run_doubts(run);
    checklist->count = checklist->left_out = 0;
}

void conclude(struct card_check *check, enum card_check_result result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *words = text_vformat(format, arguments);
    va_end(arguments);
    set_phrase(check->words, words);
    free(words);
    check->result = result;
}

void conclude_without_key(struct card_check *check, const struct run *run, const char *whose,
                          const char *key)
{
    if (run_has_metadata(run, key))
        conclude(check, RESULT_NOT_MEASURED, "%s could not find out the value of %s", whose, key);
    else
        conclude(check, RESULT_NOT_MEASURED, "%s is not whole: its run.csv lacks the row %s", whose,
                 key);
}

struct card_check check_named(const char *name, const char *advice)
{
    return (struct card_check){
        name, "", advice, .value = NO_VALUE, .reference = NO_VALUE, .limit = NO_VALUE};
}

int gravity(enum card_check_result result)
{
    static const int ranks[RESULT_LEFT_OUT + 1] = {
        [RESULT_NOT_MEASURED] = 1, [RESULT_UNCLEAR] = 2, [RESULT_DOUBTED] = 3, [RESULT_FAIL] = 4};
    return ranks[result];
}

bool checklist_repeats(const struct checklist *checklist, const struct card_check *check)
{
    const char *plain = text_after(check->name, "same_");
    for (size_t i = 0; plain != check->name && i < checklist->count; i++)
        if (checklist->checks[i].result == RESULT_FAIL &&
            text_equal(checklist->checks[i].name, plain))
            return true;
    return false;
}

size_t checklist_count(const struct checklist *checklist, enum card_check_result result)
{
    size_t count = 0;
    for (size_t i = 0; i < checklist->count; i++)
        count += checklist->checks[i].result == result;
    return count;
}

enum card_verdict checklist_verdict(const struct checklist *checklist)
{
    if (checklist_count(checklist, RESULT_FAIL) > 0)
        return CARD_BAD;
    const size_t passed = checklist_count(checklist, RESULT_PASS);
    return passed > 0 && passed + checklist_count(checklist, RESULT_NOT_JUDGED) == checklist->count
               ? CARD_SOUND
               : CARD_UNSURE;
}

doubt_set excuses_among(doubt_set doubts)
{
    return doubts & ~(DOUBT(DOUBT_THROTTLED) | DOUBT(DOUBT_BUSY_LINK) | DOUBT(DOUBT_UNVERIFIED));
}
