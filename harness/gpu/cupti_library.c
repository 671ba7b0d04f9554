/* CUPTI, opened at run time so that the program starts where it is missing. */

#include "harness/gpu/cupti_library.h"

#include "harness/base/text.h"

#include <cuda_runtime_api.h>
#include <cupti_result.h>
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

static void *library;

union function {
    void *address;
    CUptiResult (*call)(void *parameters);
    CUptiResult (*describe)(CUptiResult result, const char **text);
};

static void *open_in(const char *folder, const char *name)
{
    char *path = text_format("%s/%s", folder, name);
    void *opened = dlopen(path, RTLD_NOW);
    free(path);
    return opened;
}

bool cupti_load(struct error *error)
{
    if (library)
        return true;
    char *name = text_format("libcupti.so.%d", CUDART_VERSION / 1000);
    const char *chosen = getenv("WARPGAUGE_CUPTI_DIR");
    library = chosen ? open_in(chosen, name) : dlopen(name, RTLD_NOW);
    if (!library && !chosen)
        library = open_in(TOOLKIT_CUPTI_FOLDER, name);
    if (!library)
        fail(error,
             "%s was not found; set WARPGAUGE_CUPTI_DIR to the toolkit's folder that holds it",
             name);
    free(name);
    /* CUPTI opens these two by bare name, which works only once they are loaded. */
    char folder[4096];
    if (library && dlinfo(library, RTLD_DI_ORIGIN, folder) == 0) {
        open_in(folder, "libnvperf_host.so");
        open_in(folder, "libnvperf_target.so");
    }
    return library != NULL;
}

static const char *cause_and_remedy(CUptiResult result)
{
    switch (result) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
        return "the driver keeps them for administrators (ERR_NVGPUCTRPERM); run as root, or load "
               "the nvidia module with NVreg_RestrictProfilingToAdminUsers=0";
    case CUPTI_ERROR_HARDWARE_BUSY:
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
    case CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED:
        return "another profiler holds them; close Nsight, or run `dcgmi profile --pause`";
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
        return "this virtual GPU does not offer them; have profiling enabled for the virtual "
               "machine";
    case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
    case CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED:
        return "CUPTI does not profile a card that is set up like this one; count on another, or "
               "pass --no-counters";
    case CUPTI_ERROR_NOT_SUPPORTED:
    case CUPTI_ERROR_INVALID_DEVICE:
#if CUDART_VERSION >= 13000
    case CUPTI_ERROR_INVALID_CHIP_NAME:
#endif
        return "CUPTI does not support this chip or its mode; build with a toolkit that knows it";
    default:
        return "CUPTI cannot profile here; check that no other profiler or DCGM runs, that the "
               "driver allows profiling, and that it is no older than the toolkit";
    }
}

bool cupti_call(const char *function_name, void *parameters, struct error *error)
{
    const union function function = {dlsym(library, function_name)};
    if (!function.call)
        return fail(error, "this CUPTI lacks %s; use that of CUDA 12.6 or later", function_name);
    const CUptiResult result = function.call(parameters);
    if (result == CUPTI_SUCCESS)
        return true;
    const char *code = "an unknown error";
    const union function name_of = {dlsym(library, "cuptiGetResultString")};
    if (name_of.describe)
        name_of.describe(result, &code);
    return fail(error, "%s (%s from %s)", cause_and_remedy(result), code, function_name);
}
