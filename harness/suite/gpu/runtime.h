#pragma once

#include "harness/suite/gpu/gpu.h"

#include <cuda_runtime_api.h>

/* What this folder's files share of the open card. Calls go one way, from open.c through timer.c
 * and service.c to launch.c and queue.c, and from all of them to faults.c. */
struct open_card {
    unsigned index;
    struct card card;
    cudaStream_t streams[GPU_STREAMS];
    cudaEvent_t start, stop, order;
    cudaGraphExec_t graph;
    bool recording;
    cudaMemPool_t keeping_pool, trimmed_pool;
    /* Device memory for the questions and answers of the service kernels. */
    void *mailbox;
};

enum { MAILBOX_BYTES = GPU_GATHER_LIMIT * (sizeof(size_t) + sizeof(uint64_t)) };

extern struct open_card open_card;

/* Turns a status into an error with its cause and remedy. */
bool cuda_ok(cudaError_t status, const char *doing, struct error *error);
