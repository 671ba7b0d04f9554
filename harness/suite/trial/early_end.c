/* The ways in which a point is skipped, failed or interrupted. */

#include "harness/core/base/text.h"
#include "harness/suite/machine/interrupt.h"
#include "harness/suite/trial/trial_state.h"

#include <stdio.h>
#include <stdlib.h>

void trial_end(struct trial *trial, enum outcome outcome)
{
    trial->outcome = outcome;
    if (trial->unwind)
        trial->unwind();
    longjmp(trial->end, 1);
}

void trial_require(struct trial *trial, bool ok)
{
    if (ok)
        return;
    if (trial->error.kind == ERROR_NO_ROOM)
        trial_end(trial, OUTCOME_SKIPPED);
    trial_end(trial, trial->error.kind == ERROR_DEVICE_LOST ? OUTCOME_DEVICE_LOST : OUTCOME_FAILED);
}

void trial_stop_if_interrupted(struct trial *trial)
{
    if (interrupt_signal())
        trial_end(trial, OUTCOME_INTERRUPTED);
}

void trial_skip(struct trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->error.message, sizeof trial->error.message, format, arguments);
    va_end(arguments);
    trial_end(trial, OUTCOME_SKIPPED);
}

void trial_need_architecture(struct trial *trial, unsigned least, const char *feature)
{
    const struct card *card = &trial->device->card;
    if (card->architecture < least)
        trial_skip(trial, "%s needs compute capability %u.%u, and this card has %u.%u", feature,
                   least / 10, least % 10, card->architecture / 10, card->architecture % 10);
    if (card->code_architecture < least)
        trial_skip(trial,
                   "%s needs code for sm_%u, and this build runs code for sm_%u; rebuild with "
                   "`make ARCHS=%u`",
                   feature, least, card->code_architecture, card->architecture);
}

void trial_reject(struct trial *trial, const char *format, ...)
{
    if (trial->rejected)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_vformat(format, arguments);
    va_end(arguments);
    fail(&trial->error, "wrong result: %s", cause);
    free(cause);
    trial->rejected = true;
}

void trial_limit_launch(struct trial *trial, double time_us)
{
    /* Under a profiler or a sanitizer, times say nothing about the card. */
    if (time_us > LAUNCH_LIMIT_US && !trial->sampling.once)
        trial_skip(trial, "one launch would last %s on this card, and the limit is %s",
                   as_duration(time_us / 1e6).text, as_duration(LAUNCH_LIMIT_US / 1e6).text);
}

void trial_limit_traffic(struct trial *trial, double bytes)
{
    trial_limit_launch(trial, bytes / trial->device->fill_gb_per_s / 1e3);
}
