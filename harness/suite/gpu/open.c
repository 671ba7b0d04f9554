/* Opening and closing a card. */

#include "harness/suite/gpu/runtime.h"
#include "harness/suite/gpu/service_kernels.h"

#include <dlfcn.h>

static bool create_queues(struct error *error)
{
    const char *doing = "opening the GPU";
    for (size_t i = 0; i < GPU_STREAMS; i++)
        if (!cuda_ok(cudaStreamCreateWithFlags(&open_card.streams[i], cudaStreamNonBlocking), doing,
                     error))
            return false;
    return cuda_ok(cudaEventCreate(&open_card.start), doing, error) &&
           cuda_ok(cudaEventCreate(&open_card.stop), doing, error) &&
           cuda_ok(cudaEventCreateWithFlags(&open_card.order, cudaEventDisableTiming), doing,
                   error) &&
           cuda_ok(cudaMalloc(&open_card.mailbox, MAILBOX_BYTES), doing, error);
}

static bool describe_code(struct card *card, struct error *error)
{
    struct cudaFuncAttributes attributes;
    if (!cuda_ok(cudaFuncGetAttributes(&attributes, spin_kernel()), "loading a kernel", error))
        return false;
    *card = open_card.card;
    card->code_architecture = (unsigned)attributes.ptxVersion;
    card->code_is_jit = attributes.binaryVersion != attributes.ptxVersion;
    return true;
}

bool gpu_open(unsigned index, struct card *card, struct error *error)
{
    open_card = (struct open_card){.index = index};
    /* Spinning, because a host thread that sleeps while it waits adds its wake-up to every time.
     * The first launch finds a missing kernel image here, once, and not at every point. */
    return gpu_describe(index, &open_card.card, error) &&
           cuda_ok(cudaSetDevice((int)index), "opening the GPU", error) &&
           cuda_ok(cudaSetDeviceFlags(cudaDeviceScheduleSpin), "opening the GPU", error) &&
           create_queues(error) && gpu_spin(0, error) && gpu_wait(0, error) &&
           describe_code(card, error);
}

void gpu_close(void)
{
    cudaDeviceReset();
    open_card = (struct open_card){0};
}

/* The runtime has no call that gives its context, and has already loaded the driver's library. */
void *gpu_context(void)
{
    const union {
        void *address;
        int (*call)(void **context);
    } function = {dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent")};
    void *context = NULL;
    if (function.call)
        function.call(&context);
    return context;
}
