/* What CUDA's error codes mean for the person at the terminal. */

#include "harness/gpu/runtime.h"

#include <stdlib.h>

static bool fail_for_driver(struct error *error)
{
    const struct gpu_versions versions = gpu_versions();
    /* With no driver at all, the runtime also says that the driver is too old. */
    if (versions.driver == 0)
        return fail_as(error, ERROR_NO_GPU,
                       "this machine has no NVIDIA driver, so no GPU to measure");
    return fail(error,
                "the driver supports CUDA %d.%d, and this program was built with CUDA %d.%d; "
                "update the driver, or rebuild with a toolkit no newer than it",
                versions.driver / 1000, versions.driver % 1000 / 10, versions.runtime / 1000,
                versions.runtime % 1000 / 10);
}

static bool fail_for_no_device(struct error *error)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible)
        return fail_as(error, ERROR_NO_GPU,
                       "no NVIDIA GPU is visible with CUDA_VISIBLE_DEVICES='%s'", visible);
    return fail_as(error, ERROR_NO_GPU, "this machine has an NVIDIA driver but no GPU");
}

static bool fail_for_image(struct error *error)
{
    const unsigned architecture = open_card.card.architecture;
    const int runtime = gpu_versions().runtime;
    return fail(error,
                "this program, built with CUDA %d.%d for %s, has no kernel image for the card's "
                "sm_%u; rebuild with `make ARCHS=%u` and a toolkit that knows it",
                runtime / 1000, runtime % 1000 / 10, BUILT_ARCHITECTURES, architecture,
                architecture);
}

static bool fail_in_use(cudaError_t status, const char *doing, struct error *error)
{
    /* An error that comes back after it was cleared has ruined the context for good. */
    const bool lost = open_card.mailbox && cudaDeviceSynchronize() != cudaSuccess;
    return fail_as(error, lost ? ERROR_DEVICE_LOST : ERROR_FAILED, "%s: %s (%s)", doing,
                   cudaGetErrorString(status), cudaGetErrorName(status));
}

bool cuda_ok(cudaError_t status, const char *doing, struct error *error)
{
    if (status == cudaSuccess)
        return true;
    cudaGetLastError();
    switch (status) {
    case cudaErrorStubLibrary:
        return fail_as(error, ERROR_NO_GPU,
                       "the only NVIDIA driver found is the toolkit's stub; if this machine has a "
                       "GPU, take the stubs folder off LD_LIBRARY_PATH");
    case cudaErrorNoDevice:
        return fail_for_no_device(error);
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorCallRequiresNewerDriver:
        return fail_for_driver(error);
    case cudaErrorSystemDriverMismatch:
        return fail(error, "the NVIDIA kernel module and its libraries differ in version; reboot, "
                           "or reload the module");
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return fail_for_image(error);
    case cudaErrorDevicesUnavailable:
        return fail(error, "the GPU is held by another process, or its compute mode forbids use; "
                           "see nvidia-smi, and wait or choose another with --device");
    case cudaErrorMemoryAllocation:
        return fail_as(error, ERROR_NO_ROOM, "%s: out of memory", doing);
    default:
        return fail_in_use(status, doing, error);
    }
}
