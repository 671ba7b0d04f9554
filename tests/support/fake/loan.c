/* The fake's lenders. A pool holds one piece of memory. */

#include "harness/suite/gpu/loan.h"
#include "tests/support/fake/internal.h"

static const double DRIVER_CALL_US = 50;

static struct loan pooled;

static bool borrow_from_pool(struct loan *loan, struct error *error)
{
    if (fake_open_card()->architecture < 60)
        return fail_as(error, ERROR_NO_ROOM, "the fake has no pools");
    if (pooled.bytes != loan->bytes)
        gpu_drop_pools();
    if (!pooled.data) {
        if (!gpu_allocate(GPU_DEVICE_MEMORY, loan->bytes, &pooled.data, error))
            return false;
        pooled.bytes = loan->bytes;
        fake.now_us += DRIVER_CALL_US;
    }
    loan->data = pooled.data;
    return fake_alive(error);
}

bool gpu_borrow(struct loan *loan, struct error *error)
{
    if (lender_is_pool(loan->lender))
        return borrow_from_pool(loan, error);
    if (loan->lender == LENDER_HOST_REGISTER && !loan->pages)
        return fail(error, "there are no pages to pin");
    fake.now_us += DRIVER_CALL_US;
    return gpu_allocate(lender_pins(loan->lender) ? GPU_PINNED_MEMORY : GPU_DEVICE_MEMORY,
                        loan->bytes, &loan->data, error);
}

bool gpu_give_back(struct loan *loan, struct error *error)
{
    if (loan->lender == LENDER_TRIMMED_POOL)
        gpu_drop_pools();
    else if (loan->lender != LENDER_POOL)
        gpu_release(lender_pins(loan->lender) ? GPU_PINNED_MEMORY : GPU_DEVICE_MEMORY, loan->data);
    loan->data = NULL;
    return fake_alive(error);
}

void gpu_drop_pools(void)
{
    if (pooled.data)
        gpu_release(GPU_DEVICE_MEMORY, pooled.data);
    pooled = (struct loan){0};
}
