/* What CUDA's error codes mean for the person at the terminal. */

#include "harness/suite/gpu/runtime.h"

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
    /* An error that comes back after it was cleared has ruined the context for good. While a graph
     * is being recorded, waiting is itself an error. */
    const bool lost = !open_card.recording && cudaDeviceSynchronize() != cudaSuccess;
    return fail_as(error, lost ? ERROR_DEVICE_LOST : ERROR_FAILED, "%s: %s (%s)%s", doing,
                   cudaGetErrorString(status), cudaGetErrorName(status),
                   status == cudaErrorLaunchTimeout
                       ? "; the display's watchdog ended it, so use a GPU that drives no display"
                       : "");
}

static const char *remedy_before_use(cudaError_t status)
{
    switch (status) {
    case cudaErrorSystemNotReady:
        return "on a machine with NVSwitch, start the nvidia-fabricmanager service";
    case cudaErrorCompatNotSupportedOnDevice:
        return "take the cuda-compat folder off the library path, and update the driver";
    case cudaErrorMpsConnectionFailed:
    case cudaErrorMpsRpcFailure:
    case cudaErrorMpsServerNotReady:
    case cudaErrorMpsMaxClientsReached:
    case cudaErrorMpsMaxConnectionsReached:
        return "stop MPS, which would also spoil the figures";
    case cudaErrorECCUncorrectable:
        return "the card's memory has a fault; see `nvidia-smi -q -d ECC`, and have it reset";
    default:
        return "check that nvidia-smi works, that the nvidia_uvm module is loaded, and that you "
               "may use /dev/nvidia*";
    }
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
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
        fail_for_image(error);
        return fail_within(error,
                           status == cudaErrorJitCompilerNotFound
                               ? "the driver lacks its PTX compiler, libnvidia-ptxjitcompiler"
                               : "CUDA_DISABLE_PTX_JIT or CUDA_DISABLE_JIT forbids compiling PTX");
    case cudaErrorDevicesUnavailable:
        return fail(error, "the GPU is held by another process, or its compute mode forbids use; "
                           "see nvidia-smi, and wait or choose another with --device");
    case cudaErrorMemoryAllocation:
        return fail_as(error, ERROR_NO_ROOM, "%s: out of memory", doing);
    default:
        return open_card.mailbox ? fail_in_use(status, doing, error)
                                 : fail(error, "%s: %s (%s); %s", doing, cudaGetErrorString(status),
                                        cudaGetErrorName(status), remedy_before_use(status));
    }
}
