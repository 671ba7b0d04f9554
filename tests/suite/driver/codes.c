/* The real harness/suite/gpu, with the linker putting planted answers in place of the CUDA
 * runtime's. */

#include "bench/experiments.h"
#include "harness/core/base/memory.h"
#include "harness/suite/gpu/runtime.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/wrap.h"
#include "tests/support/written.h"

#include <stdlib.h>

static struct driver {
    int version;
    cudaError_t counting, opening, waiting;
} driver;

REAL_AND_WRAPPED(cudaError_t, cudaDriverGetVersion, (int *version))
{
    *version = driver.version;
    return cudaSuccess;
}

REAL_AND_WRAPPED(cudaError_t, cudaGetDeviceCount, (int *count))
{
    *count = 1;
    return driver.counting;
}

REAL_AND_WRAPPED(cudaError_t, cudaGetDeviceProperties,
                 (struct cudaDeviceProp * properties, int device))
{
    (void)device;
    *properties = (struct cudaDeviceProp){.name = "Planted", .major = 3, .minor = 7};
    return cudaSuccess;
}

REAL_AND_WRAPPED(cudaError_t, cudaSetDevice, (int device))
{
    (void)device;
    return driver.opening;
}

REAL_AND_WRAPPED(cudaError_t, cudaDeviceSynchronize, (void))
{
    return driver.waiting;
}

static void expect_told(struct driver planted, int status, const char *cause, const char *remedy)
{
    driver = planted;
    const struct outcome_of_program outcome = command_run(all_experiments(), "run --quick");
    ASSERT_STATUS(outcome, status);
    EXPECT_HAS(outcome.err, cause);
    EXPECT_HAS(outcome.err, remedy);
    cr_expect_str_eq(strchr(outcome.err, '\n'), "\n");
    cr_expect_eq(written_paths("*").count, 0);
}

static const char *toolkit(void)
{
    return kept(
        text_format("built with CUDA %d.%d", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
}

Test(codes, no_driver_is_not_an_old_driver)
{
    expect_told((struct driver){0, cudaErrorInsufficientDriver}, 3, "no NVIDIA driver", "no GPU");
}

Test(codes, an_old_driver_is_told_with_both_versions)
{
    expect_told((struct driver){11040, cudaErrorInsufficientDriver}, 1, "supports CUDA 11.4",
                "update the driver");
    expect_told((struct driver){11080, .opening = cudaErrorUnsupportedPtxVersion}, 1,
                "supports CUDA 11.8", toolkit());
}

Test(codes, the_toolkits_stub_is_no_gpu)
{
    expect_told((struct driver){0, cudaErrorStubLibrary}, 3, "stub", "LD_LIBRARY_PATH");
}

Test(codes, a_hidden_gpu_is_told_from_none)
{
    const struct driver empty = {CUDART_VERSION, cudaErrorNoDevice};
    unsetenv("CUDA_VISIBLE_DEVICES");
    expect_told(empty, 3, "an NVIDIA driver", "no GPU");
    setenv("CUDA_VISIBLE_DEVICES", "7", 1);
    expect_told(empty, 3, "no NVIDIA GPU is visible", "CUDA_VISIBLE_DEVICES='7'");
}

Test(codes, no_kernel_image_names_the_card_the_build_and_the_way_out)
{
    const struct driver lacking = {CUDART_VERSION, .opening = cudaErrorNoKernelImageForDevice};
    expect_told(lacking, 1, "no kernel image for the card's sm_37", "make ARCHS=37");
    expect_told(lacking, 1, toolkit(), "for sm_");
}

Test(codes, a_gpu_that_is_there_but_unusable_is_status_1)
{
    static const struct {
        cudaError_t code;
        const char *cause, *remedy;
    } cases[] = {
        {cudaErrorDevicesUnavailable, "held by another process", "--device"},
        {cudaErrorMemoryAllocation, "too little free memory", "nvidia-smi"},
        {cudaErrorSystemDriverMismatch, "differ in version", "reboot"},
        {cudaErrorSystemNotReady, "cudaErrorSystemNotReady", "nvidia-fabricmanager"},
        {cudaErrorCompatNotSupportedOnDevice, "cudaErrorCompatNotSupported", "cuda-compat"},
        {cudaErrorMpsConnectionFailed, "cudaErrorMpsConnectionFailed", "stop MPS"},
        {cudaErrorECCUncorrectable, "cudaErrorECCUncorrectable", "-d ECC"},
        {cudaErrorUnknown, "cudaErrorUnknown", "nvidia_uvm"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_told((struct driver){CUDART_VERSION, .opening = cases[i].code}, 1, cases[i].cause,
                    cases[i].remedy);
}

static struct error in_use(cudaError_t code, cudaError_t then)
{
    struct error error;
    open_card.mailbox = &driver;
    driver.waiting = then;
    cr_assert(!cuda_ok(code, "working", &error));
    return error;
}

Test(codes, a_device_is_lost_only_if_its_error_comes_back)
{
    cr_expect_eq(in_use(cudaErrorInvalidValue, cudaSuccess).kind, ERROR_FAILED);
    cr_expect_eq(in_use(cudaErrorMemoryAllocation, cudaSuccess).kind, ERROR_NO_ROOM);
    const struct error timeout = in_use(cudaErrorLaunchTimeout, cudaErrorLaunchTimeout);
    cr_expect_eq(timeout.kind, ERROR_DEVICE_LOST);
    EXPECT_HAS(timeout.message, "watchdog");
    open_card.recording = true;
    cr_expect_eq(in_use(cudaErrorInvalidValue, cudaErrorStreamCaptureUnsupported).kind,
                 ERROR_FAILED);
}
