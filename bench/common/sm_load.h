#pragma once

/* How a launch's blocks were spread over the SMs, from the records that they wrote. */

#include "harness/suite/experiment.h"
#include "kernels/common/block_record.h"

struct sm_load {
    unsigned sms_used, most_blocks_on_sm;
    /* The time for which the average SM had work, as a share of the busiest SM's time. */
    double utilisation_pct;
};

struct sm_load sm_load_of(struct trial *trial, const struct block_record *device_records,
                          size_t blocks);
