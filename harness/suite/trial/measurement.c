/* An experiment describes a point once. The first pass times it, and the second counts it. */

#include "harness/suite/trial/counting.h"
#include "harness/suite/trial/sampling.h"

struct estimate trial_measure(struct trial *trial, const struct measurement *measurement)
{
    if (measurement->launch)
        trial_resources(trial, measurement->launch);
    if (trial->reading)
        counting_read(trial, measurement);
    else
        sample_until_known(trial, measurement);
    trial->measured = true;
    return trial->row->result;
}
