/* Memory that a point takes and gives back while the clock runs. */

#include "harness/suite/trial/trial_state.h"

void *trial_borrow(struct trial *trial, enum lender lender, size_t bytes)
{
    struct loan *loan = &trial->loan;
    trial_require(trial, !loan->data || fail(&trial->error, "a point may hold one loan at a time"));
    if (lender_pins(lender) && !trial->device->card.maps_host_memory)
        trial_skip(trial, "this card's kernels cannot reach host memory");
    /* So that a small machine does not swap, and a job is not killed. */
    const size_t pinnable_bytes = trial->buffers->host_bytes / 4;
    if (lender_pins(lender) && bytes > pinnable_bytes)
        trial_skip(trial, "a point pins at most a quarter of the host's memory, which is %s",
                   as_size((double)pinnable_bytes).text);
    if (lender != loan->lender || bytes != loan->bytes)
        *loan = (struct loan){lender, bytes,
                              lender == LENDER_HOST_REGISTER ? trial_pageable(trial, bytes) : NULL};
    trial_require(trial, gpu_borrow(loan, &trial->error));
    return loan->data;
}

/* The driver wipes device memory that comes back to it, and the next point must outlast that. */
static bool give_back(struct trial *trial, struct error *error)
{
    if (trial->loan.lender == LENDER_MALLOC || trial->loan.lender == LENDER_TRIMMED_POOL)
        trial->buffers->released_bytes += trial->loan.bytes;
    return gpu_give_back(&trial->loan, error);
}

void trial_give_back(struct trial *trial)
{
    trial_require(trial, trial->loan.data || fail(&trial->error, "the point holds no loan"));
    trial_require(trial, give_back(trial, &trial->error));
}

void trial_end_loans(struct trial *trial)
{
    /* The point already has its outcome, and a lost card shows at the next one. */
    struct error unheeded;
    if (trial->loan.data)
        give_back(trial, &unheeded);
    if (trial->loan.lender == LENDER_POOL)
        trial->buffers->released_bytes += trial->loan.bytes;
    gpu_drop_pools();
}
