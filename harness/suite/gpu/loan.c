#include "harness/suite/gpu/loan.h"

#include "harness/suite/gpu/runtime.h"

static bool create_pool(bool keeps, cudaMemPool_t *pool, struct error *error)
{
    const char *doing = "creating a memory pool";
    int has_pools = 0;
    if (!cuda_ok(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported,
                                        (int)open_card.index),
                 doing, error))
        return false;
    if (!has_pools)
        return fail_as(error, ERROR_NO_ROOM, "this card has no stream-ordered memory pools");
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = (int)open_card.index}};
    uint64_t kept_bytes = keeps ? UINT64_MAX : 0;
    return cuda_ok(cudaMemPoolCreate(pool, &properties), doing, error) &&
           cuda_ok(cudaMemPoolSetAttribute(*pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
                   doing, error);
}

static bool borrow_from_pool(const struct loan *loan, void **data, struct error *error)
{
    const bool keeps = loan->lender == LENDER_POOL;
    cudaMemPool_t *pool = keeps ? &open_card.keeping_pool : &open_card.trimmed_pool;
    return (*pool || create_pool(keeps, pool, error)) &&
           cuda_ok(cudaMallocFromPoolAsync(data, loan->bytes, *pool, open_card.streams[0]),
                   "allocating from a pool", error);
}

static bool register_pages(const struct loan *loan, void **data, struct error *error)
{
    const char *doing = "pinning host memory in place";
    if (!cuda_ok(cudaHostRegister(loan->pages, loan->bytes, cudaHostRegisterMapped), doing,
                 error)) {
        /* A refusal comes under several codes, according to who refused. */
        if (error->kind == ERROR_FAILED)
            error->kind = ERROR_NO_ROOM;
        return false;
    }
    if (cuda_ok(cudaHostGetDevicePointer(data, loan->pages, 0), doing, error))
        return true;
    cudaHostUnregister(loan->pages);
    return false;
}

bool gpu_borrow(struct loan *loan, struct error *error)
{
    void *data = NULL;
    const bool ok =
        lender_is_pool(loan->lender) ? borrow_from_pool(loan, &data, error)
        : loan->lender == LENDER_HOST_REGISTER
            ? register_pages(loan, &data, error)
            : gpu_allocate(lender_pins(loan->lender) ? GPU_PINNED_MEMORY : GPU_DEVICE_MEMORY,
                           loan->bytes, &data, error);
    loan->data = ok ? data : NULL;
    return ok;
}

bool gpu_give_back(struct loan *loan, struct error *error)
{
    const char *doing = "freeing memory";
    void *data = loan->data;
    loan->data = NULL;
    if (lender_is_pool(loan->lender))
        return cuda_ok(cudaFreeAsync(data, open_card.streams[0]), doing, error);
    if (loan->lender == LENDER_HOST_REGISTER)
        return cuda_ok(cudaHostUnregister(loan->pages), doing, error);
    return cuda_ok(loan->lender == LENDER_MALLOC ? cudaFree(data) : cudaFreeHost(data), doing,
                   error);
}

static void drop_pool(cudaMemPool_t *pool)
{
    if (!*pool)
        return;
    /* A pool outlives its destruction until what was freed in stream order has come back. */
    cudaStreamSynchronize(open_card.streams[0]);
    cudaMemPoolDestroy(*pool);
    *pool = NULL;
}

void gpu_drop_pools(void)
{
    drop_pool(&open_card.keeping_pool);
    drop_pool(&open_card.trimmed_pool);
}
