#pragma once

/* The real experiments on a fake card whose kernels do nothing. Their results are then all wrong,
 * so the linker routes trial_reject, and a few calls that would cost real time, through hollow.c.
 */

#include "harness/core/store/run.h"
#include "harness/suite/points/plan.h"
#include "tests/support/fake/fake.h"

/* Makes this the fake's one card. */
void hollow_card(const struct card *card);

/* Fails the test for any point that fails. */
const struct run *hollow_run(struct request request);

/* The most that an experiment was given in the last run; 0 if it never asked. */
struct grants {
    size_t dram_bytes;
    uint32_t rounds;
    double calibrated_us;
};

struct grants hollow_grants(const struct experiment *experiment);
