#pragma once

/* Memory that is taken and given back while the clock runs, in each of the ways that CUDA has. */

#include "harness/core/base/error.h"

#include <stddef.h>

enum lender {
    /* cudaMalloc and cudaFree. */
    LENDER_MALLOC,
    /* A stream-ordered pool, on stream 0. It keeps what is freed, or else it is trimmed at every
     * wait, as CUDA's default pool is. */
    LENDER_POOL,
    LENDER_TRIMMED_POOL,
    /* cudaHostAlloc and cudaFreeHost. */
    LENDER_HOST_ALLOC,
    /* cudaHostRegister and cudaHostUnregister, of the loan's `pages`. */
    LENDER_HOST_REGISTER,
};

struct loan {
    enum lender lender;
    size_t bytes;
    void *pages;
    /* Where kernels find the memory. NULL unless it is lent. */
    void *data;
};

static inline bool lender_is_pool(enum lender lender)
{
    return lender == LENDER_POOL || lender == LENDER_TRIMMED_POOL;
}

static inline bool lender_pins(enum lender lender)
{
    return lender == LENDER_HOST_ALLOC || lender == LENDER_HOST_REGISTER;
}

/* Fails with ERROR_NO_ROOM also where the card or its driver lacks that lender. */
bool gpu_borrow(struct loan *loan, struct error *error);
/* A pool takes the memory back in stream order. For the others, its users must have finished. */
bool gpu_give_back(struct loan *loan, struct error *error);
/* The first loan from a pool creates that pool, and this frees it with all that it kept. */
void gpu_drop_pools(void);
