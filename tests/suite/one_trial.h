#pragma once

/* Single points on the fake GPU, measured by a function of the test's. */

#include "harness/suite/trial/trial_state.h"
#include "tests/support/fake/fake.h"

#include <criterion/criterion.h>
#include <string.h>

struct one_trial {
    enum outcome outcome;
    struct error why;
    struct row row;
};

/* Of the device, which opens at the first trial and stays open. */
extern struct sampling trial_sampling;

struct one_trial one_trial(enum unit unit, void (*measure)(struct trial *, struct point));

/* The same point in the counting pass, with no profiler. */
struct one_trial counted_trial(struct row timed, void (*measure)(struct trial *, struct point));

/* For a measurement whose test is not about verifying. */
void accept_anything(struct trial *trial, const void *context);

void open_fake(void);
void close_fake(void);

#define EXPECT_END(result, wanted, part)                                                           \
    do {                                                                                           \
        const struct one_trial ended = result;                                                     \
        cr_expect(ended.outcome == (wanted) && strstr(ended.why.message, part), "outcome %d: %s",  \
                  ended.outcome, ended.why.message);                                               \
    } while (0)
